"""Odds ratios between chosen values of a predictor, through every term that holds it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError, quoted
from ..model.fitted import Model
from .changes import Choices, Pair, Setting, pairs_of, settings_of
from .predictor import Predictor, predictors_of
from .scales import contrast_maps

MOST_RATIOS = 2_000  # for one predictor
_CURVE_POINTS = 30


@dataclass(frozen=True)
class Ratio:
    """A difference in the linear predictor: in a logistic model, the log of an odds ratio."""

    pair: Pair
    setting: Setting
    outcome: str  # the class set against the base one, in a multinomial model
    estimate: float  # NaN where the data cannot tell
    low: float
    high: float
    p: float


@dataclass(frozen=True, eq=False)
class Ratios:
    """All the odds ratios of one predictor."""

    predictor: Predictor
    rows: list[Ratio]
    description: str  # of the intervals and tests

    @property
    def extrapolated(self) -> bool:
        """Whether a value compared or held lies outside the rows fitted."""
        own = {v for row in self.rows if np.isnan(row.pair.unit) for v in (row.pair.base, row.pair.value)}
        used = [(self.predictor, own)] + [
            (other, {dict(row.setting)[other.name] for row in self.rows})
            for other in self.predictor.modifiers
        ]
        return any(
            not predictor.numbers.min() <= float(value) <= predictor.numbers.max()
            for predictor, values in used
            for value in values
            if not predictor.levels
        )


def odds_ratios(model: Model, choices: Choices) -> list[Ratios]:
    return [ratios_of(predictor, choices) for predictor in predictors_of(model).values()]


def ratios_of(predictor: Predictor, choices: Choices) -> Ratios:
    pairs = pairs_of(predictor, choices.change(predictor.name))
    return compared(predictor, pairs, settings_of(predictor, choices))


def effect_curve(predictor: Predictor, choices: Choices) -> Ratios:
    """Values across the middle 98% of a numeric predictor, each against the baseline or the median."""
    pair = pairs_of(predictor, choices.change(predictor.name))[0]
    least, low, median, high, most = predictor.quantiles(0, 0.01, 0.5, 0.99, 1)
    base = float(pair.base) if np.isnan(pair.unit) else median
    ends = (low, high) if low < high else (least, most)
    grid = sorted({base, *np.linspace(*ends, _CURVE_POINTS).tolist()})
    return compared(predictor, [Pair(base, value) for value in grid], settings_of(predictor, choices))


def compared(predictor: Predictor, pairs: Sequence[Pair], settings: Sequence[Setting]) -> Ratios:
    """The odds ratio of each pair, at each setting of the predictors that interact with this one."""
    model, maps = predictor.model, contrast_maps(predictor.model)
    if len(pairs) * len(settings) * len(maps) > MOST_RATIOS:
        raise InputError(
            f"{quoted(predictor.name)} would need more than {MOST_RATIOS:,} odds ratios. "
            "Pool some levels, or choose the values to compare."
        )
    wanted = [(pair, setting) for setting in settings for pair in pairs]
    if not wanted:
        return Ratios(predictor, [], "")
    working = working_changes(predictor, wanted)
    figures, description = _inferred(model, np.vstack([working @ own for own in maps.values()]))
    cells = [(pair, setting, outcome) for outcome in maps for pair, setting in wanted]
    rows = [Ratio(*cell, *found) for cell, found in zip(cells, figures.tolist(), strict=True)]
    return Ratios(predictor, rows, description)


def working_changes(predictor: Predictor, wanted: Sequence[tuple[Pair, Setting]]) -> Floats:
    """What each step adds to a row of the working matrix; NaN where the data cannot tell."""
    held = {
        other.name: other.column_of([dict(setting)[other.name] for _, setting in wanted])
        for other in predictor.modifiers
    }
    base, value = (
        predictor.columns(pd.DataFrame(held | {predictor.name: predictor.column_of(values)}))
        for values in ([pair.base for pair, _ in wanted], [pair.value for pair, _ in wanted])
    )
    working = (value - base) @ predictor.to_working
    working[~predictor.estimable(value - base)] = np.nan
    return np.asarray(working)


def _inferred(model: Model, combinations: Floats) -> tuple[Floats, str]:
    """Estimate, limits and p of each row, by the model's own kind of interval."""
    figures = np.full((len(combinations), 4), np.nan)
    figures[:, 0] = combinations @ model.estimate.params
    if model.why_no_errors:
        return figures, ""
    figures[~combinations.any(axis=1), 1:3] = 0  # a value against itself
    moving = combinations.any(axis=1) & ~np.isnan(figures[:, 0])
    if not moving.any():
        return figures, ""
    # Along a straight line every row is a multiple of one, and a profile is costly.
    rows = combinations[moving]
    scale = rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)]
    directions = rows / scale[:, None]
    _, first, back = np.unique(directions.round(11) + 0.0, axis=0, return_index=True, return_inverse=True)
    tests = model.infer(directions[first])
    limits = np.column_stack([tests.low, tests.high])[back] * scale[:, None]
    figures[moving, 1:3] = np.where(scale[:, None] > 0, limits, limits[:, ::-1])
    figures[moving, 3] = tests.p[back]
    return figures, tests.description
