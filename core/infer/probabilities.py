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
from ..design.matrix import Design, DesignColumn, Part
from ..errors import InputError, quoted
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.pooling import stacked
from ..model.wald import errors_of, wald_inference
from ..numerics.blockwise import blocks, column_sums
from .averages import Averages, fitted_linear
from .changes import Setting
from .links import rows_fitted
from .predictor import Predictor, Value, Varied
from .scales import class_response, reported_classes, sd_slopes, with_sd_gradient, working_maps

MOST_PROBABILITIES = 2_000  # for one predictor
_CELLS_AT_ONCE = 500_000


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


def population_shares(model: Model) -> Floats:
    """With a prevalence given, the rows are weighted to make the population that it describes."""
    cases, prevalence = model.cases, model.spec.prevalence
    if prevalence is None:
        return np.asarray(cases.weight / cases.weight.sum())
    return np.asarray(cases.weight * ([1 - prevalence, prevalence] / cases.class_totals)[cases.outcome])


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


def _averaged(varied: Varied, grid: pd.DataFrame, progress: Progress) -> tuple[Floats, Floats]:
    """The mean probability for each row of `grid` and each class, and its gradient, in one pass.

    A design column is a product. Its parts that are set make one number for each row of the grid, and
    the rest, its multiplier, is the same for all of them. So no design matrix is made again.
    """
    if varied.steps:
        return _averaged_in_turn(varied, grid, progress)
    model, design = varied.model, varied.design
    maps, share = working_maps(model), population_shares(model)
    coefficients = (maps @ model.params).T  # (working columns, linear predictors)
    own = design.columns[1:]
    fixed = _products(design, [tuple(p for p in c.parts if p.variable.column in grid) for c in own], grid)
    free = [tuple(p for p in c.parts if p.variable.column not in grid) for c in own]
    kinds = list(dict.fromkeys(free))
    kind_of = np.array([kinds.index(parts) for parts in free])
    own_slopes, is_kind = varied.to_working @ coefficients, kind_of[:, None] == np.arange(len(kinds))
    slopes = np.einsum("gj,jk,jl->kgl", fixed, is_kind, own_slopes, optimize=True)
    shape = len(grid), len(reported_classes(model)), len(maps)
    means, moved, by_sd = np.zeros(shape[:2]), np.zeros(fixed.shape), np.zeros(shape[0])
    cells = math.prod(shape)
    by_working, by_fitted, by_kind = (np.zeros((cells, len(one))) for one in (coefficients, own, kinds))
    # The rest of each linear predictor has a slope of 1 in every row of the grid.
    slopes = np.vstack([np.tile(np.eye(len(maps)), len(grid)), slopes.reshape(len(kinds), -1)])
    for rows in blocks(len(share), max(256, _CELLS_AT_ONCE // max(cells, len(own), 16))):
        progress(rows.start / len(share))
        frame, weight, matrix = varied.frame.iloc[rows], share[rows], model.problem.matrix[rows]
        fitted, multipliers = varied.columns(frame), _products(design, kinds, frame)
        rest = matrix @ coefficients - np.dot(fitted, own_slopes)
        linear = np.vstack([rest.T, multipliers.T]).T @ slopes
        probability, derivative = class_response(model, linear.reshape(-1, len(maps)))
        means += (weight @ probability.reshape(len(weight), -1)).reshape(means.shape)
        by_sd += sd_slopes(model, linear, derivative, weight)
        pull = np.multiply(derivative.reshape(len(weight), -1).T, weight, order="C")
        by_working += column_sums(pull, matrix)
        by_fitted += pull @ fitted
        by_kind += pull @ multipliers
        moved += (weight @ multipliers)[kind_of] * fixed - weight @ fitted
    by_change = by_kind[:, kind_of].reshape(*shape, -1) * fixed[:, None, None] - by_fitted.reshape(*shape, -1)
    working = by_working.reshape(*shape, -1) + by_change @ varied.to_working
    gradients = np.tensordot(working, maps, 2)
    unknown = ~varied.estimable(moved)
    means[unknown], gradients[unknown] = np.nan, np.nan
    return means.ravel(), with_sd_gradient(model, gradients.reshape(means.size, -1), by_sd)


def _averaged_in_turn(varied: Varied, grid: pd.DataFrame, progress: Progress) -> tuple[Floats, Floats]:
    """`_averaged`, where computed columns must be worked out again for each row of `grid`."""
    averages, share, found = (
        Averages(varied, fitted_linear(varied.model)),
        population_shares(varied.model),
        [],
    )
    for at in range(len(grid)):
        progress(at / len(grid))
        rows = grid.take(np.full(len(share), at)).set_axis(varied.frame.index)
        found.append(averages.at({name: rows[name] for name in varied.names}, share))
    means, gradients = np.array([one.probability for one in found]), np.array([one.gradient for one in found])
    unknown = ~varied.estimable(np.array([one.columns for one in found]))
    means[unknown], gradients[unknown] = np.nan, np.nan
    return means.ravel(), gradients.reshape(means.size, -1)


def _products(design: Design, columns: Sequence[tuple[Part, ...]], frame: pd.DataFrame) -> Floats:
    """Shape (rows, columns). The product of no parts is 1."""
    used = [DesignColumn(parts) for parts in columns if parts]
    codings = {part.variable: design.codings[part.variable] for parts in columns for part in parts}
    matrix = Design((), codings, (DesignColumn(()), *used)).matrix(frame)
    present = np.array([bool(parts) for parts in columns])
    return matrix[:, present.cumsum() * present]
