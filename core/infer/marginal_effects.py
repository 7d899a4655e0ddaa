"""Average marginal effects: what a predictor does to the probability, averaged over the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, centre_and_scale
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.uncertainty.pooling import stacked
from ..model.uncertainty.wald import errors_of, wald_inference
from .averages import Average, Averages, Slopes, fitted_linear, population_shares
from .predictor import Predictor, predictors_of
from .scales import reported_classes

_Effect = tuple[Floats, Floats]  # one a class reported, and their gradients

_NUDGE = 1e-4  # of a typical distance from the median. A central difference errs by about the square of this.


@dataclass(frozen=True, eq=False)
class Margin:
    """In probability: per unit of a number, or for a level against the reference."""

    predictor: Predictor
    level: str  # empty for a number
    outcome: str  # the class whose probability it is, where there are several
    estimate: float  # NaN where none exists
    se: float
    low: float
    high: float
    p: float

    @property
    def unit(self) -> float:
        """How many units a table shows it for."""
        return 1.0 if self.level else self.predictor.unit

    @property
    def name(self) -> str:
        """As R spells a coefficient."""
        term = self.predictor.name + (self.level if self.predictor.is_factor else "")
        return f"{self.outcome}: {term}" if self.outcome else term


def marginal_effects(model: Model, progress: Progress = unwatched) -> list[Margin]:
    model.method.require("margins")
    if count := len(model.estimate.fits):
        each = [dict(_effects(one, stage(progress, at, count))) for at, one in enumerate(model.imputations())]
        effects = {key: _pooled([one.get(key) for one in each]) for key in each[0]}
    else:
        effects = dict(_effects(model, progress))
    predictors = predictors_of(model)
    return [
        one for (name, level), effect in effects.items() for one in _margins(predictors[name], level, effect)
    ]


def _pooled(each: list[_Effect | None]) -> _Effect | None:
    return stacked(found) if len(found := [one for one in each if one]) == len(each) else None


def _effects(model: Model, progress: Progress) -> Iterator[tuple[tuple[str, str], _Effect | None]]:
    """By predictor and level. None where the data cannot tell."""
    predictors, weight = predictors_of(model).values(), population_shares(model)
    slopes = Slopes(model, fitted_linear(model), weight)
    for at, predictor in enumerate(predictors):
        for level, change in _changes(predictor, slopes, stage(progress, at, len(predictors))):
            known = change and predictor.estimable(change.columns[None])[0]
            yield (predictor.name, level), (change.probability, change.gradient) if change and known else None


def _changes(
    predictor: Predictor, slopes: Slopes, progress: Progress
) -> Iterator[tuple[str, Average | None]]:
    averages, weight = Averages(predictor, slopes.linear), slopes.weight
    if not predictor.levels:
        progress(0)
        is_straight = not (predictor.curved or predictor.modifiers)
        yield "", slopes.of(predictor) if is_straight else _slope(predictor, averages, weight)
        return

    def everyone_at(level: str) -> Average:
        progress(predictor.levels.index(level) / len(predictor.levels))
        return averages.at({predictor.name: pd.Series(level, predictor.frame.index, "category")}, weight)

    reference = everyone_at(predictor.levels[0])
    for level in predictor.levels[1:]:
        yield level, everyone_at(level) - reference


def _slope(predictor: Predictor, averages: Averages, weight: Floats) -> Average | None:
    """None where some row has no slope, as a square root has none at 0, or a step at its edge."""
    if not predictor.links.is_smooth(predictor.name, predictor.followers):
        return None
    values = predictor.numbers
    # Not of the SD, which one far-out value can make larger than the range of all the others.
    centre, typical = centre_and_scale(values)
    nudge = _NUDGE * np.maximum(np.abs(values - centre), typical)
    variables = [coding.variable for coding in predictor.codings]
    if any(v.transform in ("log", "sqrt") or v.order < 0 or v.order % 1 for v in variables):
        nudge = np.minimum(nudge, _NUDGE * np.abs(values))
    elif predictor.followers:  # such as log(x + 1), which bends most where x is small
        nudge = np.minimum(nudge, _NUDGE * np.maximum(np.abs(values), nudge))
    below, above = values - nudge, values + nudge
    if not (above > below).all():
        return None
    per_unit = weight / (above - below)
    higher, lower = (
        averages.at({predictor.name: pd.Series(at, predictor.frame.index)}, per_unit) for at in (above, below)
    )
    return higher - lower


def _margins(predictor: Predictor, level: str, effect: _Effect | None) -> Iterator[Margin]:
    model, classes = predictor.model, reported_classes(predictor.model)
    figures = np.full((len(classes), 5), np.nan)
    if effect:
        values, gradients = effect
        errors = errors_of(model.estimate, gradients)
        wald = wald_inference(model.estimate, gradients, values, model.spec.confidence)
        figures = np.column_stack([values, errors, wald.low, wald.high, wald.p])
    return (Margin(predictor, level, name, *row) for name, row in zip(classes, figures.tolist(), strict=True))
