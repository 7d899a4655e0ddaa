"""Probabilities by group: which values to set, and the risk ratios and differences between them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..jobs import Progress, unwatched
from ..table.rounding import Rounding, is_small
from .changes import Choices, Pair, Setting, pairs_of
from .comparable import values_at
from .predictor import Predictor, Value
from .probabilities import AdjustedProbability, Contrast, crossed_probabilities, risk_difference, risk_ratio

MOST_LINES = 8
_CURVE_POINTS = 21
_SHORT_TAIL = 0.2  # of the middle 98%

RoundingOf = Callable[[str], Rounding]
Line = tuple[Setting, str]  # where the other predictors are set, and the class


class Risk(NamedTuple):
    pair: Pair
    base: AdjustedProbability
    other: AdjustedProbability
    ratio: Contrast
    difference: Contrast

    @property
    def line(self) -> Line:
        return self.base.setting, self.base.outcome


@dataclass(frozen=True, eq=False)
class ByGroup:
    predictor: Predictor
    by: tuple[Predictor, ...]
    rows: list[AdjustedProbability]  # the baseline's first
    curve: list[AdjustedProbability]  # across a number's range, where it is to be drawn
    withheld: bool = False  # whether some are blank because they are of too few individuals

    @property
    def risks(self) -> list[Risk]:
        """Each value against the baseline, line by line."""
        model = self.predictor.model
        return [
            Risk(
                Pair(base.value, other.value),
                base,
                other,
                risk_ratio(model, base, other),
                risk_difference(model, base, other),
            )
            for base, *others in lines_of(self.rows).values()
            for other in others
        ]

    @property
    def extrapolated(self) -> list[str]:
        """The predictors that are given a value outside the rows fitted."""
        cells = [{self.predictor.name: row.value, **dict(row.setting)} for row in self.rows]
        return [
            one.name
            for one in (self.predictor, *self.by)
            if not one.levels
            if (values := [float(cell[one.name]) for cell in cells])
            if min(values) < one.numbers.min() or max(values) > one.numbers.max()
        ]

    def without_small_groups(self) -> "ByGroup":
        """The probability in a group of a few can be their own outcome."""
        factors = [one for one in (self.predictor, *self.by) if one.levels]
        if not factors:
            return self
        shape = [len(one.levels) for one in factors]
        cell_of_row = np.ravel_multi_index([one.codes for one in factors], shape)
        cells, back = np.unique(cell_of_row, return_inverse=True)
        sizes = self.predictor.model.cases.people_in(back)
        small = {cell for cell, size in zip(cells.tolist(), sizes, strict=True) if is_small(size)}

        def screened(row: AdjustedProbability) -> AdjustedProbability:
            values = {self.predictor.name: row.value, **dict(row.setting)}
            cell = np.ravel_multi_index([one.levels.index(str(values[one.name])) for one in factors], shape)
            if cell not in small:
                return row
            return replace(row, estimate=math.nan, se=math.nan, low=math.nan, high=math.nan)

        rows, curve = list(map(screened, self.rows)), list(map(screened, self.curve))
        return replace(self, rows=rows, curve=curve, withheld=rows != self.rows)


def lines_of(rows: Sequence[AdjustedProbability]) -> dict[Line, list[AdjustedProbability]]:
    lines: dict[Line, list[AdjustedProbability]] = {}
    for row in rows:
        lines.setdefault((row.setting, row.outcome), []).append(row)
    return lines


def by_group(
    predictor: Predictor,
    by: Sequence[Predictor],
    choices: Choices,
    rounding: RoundingOf,
    drawn: bool = False,
    progress: Progress = unwatched,
) -> ByGroup:
    values = values_of(predictor, choices, rounding, crossed=bool(by))
    held = {other: line_values(other, choices, rounding) for other in by}
    grid = _grid(predictor, values, rounding) if drawn and not predictor.levels else []
    found = crossed_probabilities(predictor, list(dict.fromkeys([*values, *grid])), held, progress)
    curve = sorted(found, key=lambda row: row.value) if grid else []
    return ByGroup(predictor, tuple(by), [row for row in found if row.value in values], curve)


def values_of(predictor: Predictor, choices: Choices, rounding: RoundingOf, crossed: bool) -> list[Value]:
    """The baseline first. Crossed with another predictor they lie wider apart, to show how lines part."""
    change = choices.change(predictor.name)
    if change.way == "values":
        return list(dict.fromkeys(change.values))
    if predictor.levels:
        return list(predictor.levels)
    if change.way in ("unit", "sd"):
        (pair,), start = pairs_of(predictor, change), _round_values(predictor, rounding, 0.5)[0]
        return [start, float(start) + float(pair.value) - float(pair.base)]
    if change.way == "quartiles":
        return _round_values(predictor, rounding, 0.25, 0.75)
    return _round_values(predictor, rounding, *((0.1, 0.5, 0.9) if crossed else (0.25, 0.5, 0.75)))


def line_values(predictor: Predictor, choices: Choices, rounding: RoundingOf) -> Sequence[Value]:
    chosen = dict(choices.held).get(predictor.name) or predictor.levels[:MOST_LINES]
    return list(dict.fromkeys(chosen)) or _round_values(predictor, rounding, 0.1, 0.5, 0.9)


def _round_values(predictor: Predictor, rounding: RoundingOf, *shares: float) -> list[Value]:
    """Near these quantiles, or near ones further out where they all tie. None is one individual's own."""
    own = rounding(predictor.name)

    def tries() -> Iterator[Sequence[float]]:
        for wanted in (shares, (0.1, 0.9), (0.01, 0.99)):
            yield values_at(predictor, wanted, rounding)
        yield own.range

    distinct = (sorted(set(values)) for values in tries())
    return list(next((values for values in distinct if len(values) >= min(len(shares), 2)), own.range[:1]))


def _grid(predictor: Predictor, values: Sequence[Value], rounding: RoundingOf) -> list[Value]:
    """Across the range, less any long tail, and out to any value chosen beyond."""
    middle = [float(value) for value in _round_values(predictor, rounding, 0.01, 0.99)]
    reach = _SHORT_TAIL * (middle[-1] - middle[0])
    own = rounding(predictor.name)
    # An end that was rounded outward lies where nobody was observed.
    near = (
        end for end in own.range if end in own.extremes and middle[0] - reach <= end <= middle[-1] + reach
    )
    ends = [*middle, *near, *map(float, values)]
    grid = np.linspace(min(ends), max(ends), _CURVE_POINTS)
    return list(grid[predictor.usable(grid)].tolist())
