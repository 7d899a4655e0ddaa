"""Adjusted probabilities, or predictive margins: the mean probability with every row set to a value."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..arrays import Floats
from ..errors import InputError, quoted
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.uncertainty.pooling import stacked
from ..model.uncertainty.wald import errors_of, wald_inference
from .averages import averaged_at
from .changes import Setting
from .collinear import is_too_collinear
from .linked_columns import rows_fitted
from .predictor import Predictor, Value, Varied
from .scales import reported_classes

MOST_PROBABILITIES = 2_000  # for one predictor


@dataclass(frozen=True, eq=False)
class AdjustedProbability:
    """Every figure is NaN where the data cannot tell, and all but the estimate without errors."""

    value: Value
    setting: Setting  # the other predictors that are set, if any
    outcome: str  # the class whose probability it is, where there are several
    estimate: float
    se: float
    low: float
    high: float
    gradient: Floats  # by `Model.params`; of a pooled model, a row from `pooling.stacked`

    @property
    def is_too_collinear(self) -> bool:
        """It has no interval, since other predictors follow this one too closely."""
        return not math.isnan(self.estimate) and bool(np.isnan(self.gradient).any())


class Contrast(NamedTuple):
    estimate: float
    low: float
    high: float
    p: float


def adjusted_probabilities(
    predictor: Predictor,
    values: Sequence[Value],
    by: Predictor | None = None,
    by_values: Sequence[Value] = (),
    progress: Progress = unwatched,
) -> list[AdjustedProbability]:
    """In the order of `values`, then `by_values`, then the classes. Other predictors stay as they are."""
    return crossed_probabilities(predictor, values, {by: by_values} if by else {}, progress)


def crossed_probabilities(
    predictor: Predictor,
    values: Sequence[Value],
    held: Mapping[Predictor, Sequence[Value]],
    progress: Progress = unwatched,
) -> list[AdjustedProbability]:
    """The same, crossed with the values of any number of other predictors."""
    model, names = predictor.model, [other.name for other in held]
    model.method.require("margins")
    if len(values) * math.prod(map(len, held.values())) > MOST_PROBABILITIES:
        raise InputError(
            f"{quoted(predictor.name)} would need more than {MOST_PROBABILITIES:,} probabilities. "
            "Pool some levels, or choose the values."
        )
    settings = [tuple(zip(names, one, strict=True)) for one in itertools.product(*held.values())]
    wanted = [(value, setting) for value in values for setting in settings]
    if not wanted:
        return []
    grid = {predictor.name: predictor.column_of([value for value, _ in wanted])}
    for at, other in enumerate(held):
        grid[other.name] = other.column_of([setting[at][1] for _, setting in wanted])
    means, gradients = _pooled(
        Varied(model, tuple(grid), predictor.frame, predictor.links), pd.DataFrame(grid), progress
    )
    errors = errors_of(model.estimate, gradients)
    figures = np.column_stack([means, errors, *_limits(model, means, gradients)]).tolist()
    cells = [(*cell, outcome) for cell in wanted for outcome in reported_classes(model)]
    return [
        AdjustedProbability(*cell, mean, se, low, high, gradient)
        for cell, (mean, se, low, high), gradient in zip(cells, figures, gradients, strict=True)
    ]


def risk_difference(model: Model, base: AdjustedProbability, other: AdjustedProbability) -> Contrast:
    return _contrast(model, other.estimate - base.estimate, other.gradient - base.gradient)


def change_difference(
    model: Model,
    one: tuple[AdjustedProbability, AdjustedProbability],
    other: tuple[AdjustedProbability, AdjustedProbability],
) -> Contrast:
    """How much larger one risk difference is than another. Each pair has its baseline first."""
    rows, signs = (*one, *other), np.array([-1.0, 1.0, 1.0, -1.0])
    estimate = float(signs @ [row.estimate for row in rows])
    return _contrast(model, estimate, signs @ np.array([row.gradient for row in rows]))


def risk_ratio(model: Model, base: AdjustedProbability, other: AdjustedProbability) -> Contrast:
    """Its interval and test are on the log scale. A linear model's risk of 0 or less has no ratio."""
    if not (base.estimate > 0 and other.estimate > 0):
        return Contrast(*[math.nan] * 4)
    gradient = other.gradient / other.estimate - base.gradient / base.estimate
    *logs, p = _contrast(model, math.log(other.estimate) - math.log(base.estimate), gradient)
    with np.errstate(over="ignore"):
        estimate, low, high = np.exp(logs).tolist()
    return Contrast(estimate, low, high, p)


def _contrast(model: Model, estimate: float, gradient: Floats) -> Contrast:
    wald = wald_inference(model.estimate, gradient[None], np.array([estimate]), model.spec.confidence)
    return Contrast(estimate, float(wald.low[0]), float(wald.high[0]), float(wald.p[0]))


def _limits(model: Model, means: Floats, gradients: Floats) -> tuple[Floats, Floats]:
    """On the log-odds scale, which keeps them between 0 and 1 where the model's own probabilities are."""
    if not model.method.scale.bounded:
        wald = wald_inference(model.estimate, gradients, means, model.spec.confidence)
        return wald.low, wald.high
    inside = means.clip(1e-300, 1 - 1e-15)
    slopes = gradients / (inside * (1 - inside))[:, None]
    wald = wald_inference(model.estimate, slopes, logit(inside), model.spec.confidence)
    return expit(wald.low), expit(wald.high)


def _averaged(varied: Varied, grid: pd.DataFrame, progress: Progress) -> tuple[Floats, Floats]:
    means, gradients = averaged_at(varied, grid, progress)
    return means, np.full_like(gradients, np.nan) if is_too_collinear(varied, grid) else gradients


def _pooled(varied: Varied, grid: pd.DataFrame, progress: Progress) -> tuple[Floats, Floats]:
    """`_averaged`, in each imputation where there are several."""
    if not (count := len(varied.model.estimate.fits)):
        return _averaged(varied, grid, progress)
    return stacked(
        [
            _averaged(
                Varied(one, varied.names, rows_fitted(one), varied.links), grid, stage(progress, at, count)
            )
            for at, one in enumerate(varied.model.imputations())
        ]
    )
