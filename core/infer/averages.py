"""The mean probability, and its gradient, where every row is given other values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.matrix import Design, DesignColumn, Part
from ..jobs import Progress
from ..lazy import cached_property
from ..model.fitted import Model
from ..numerics.blockwise import blocks, column_sums
from .predictor import Varied
from .scales import class_response, reported_classes, sd_slopes, with_sd_gradient, working_maps

_CELLS_AT_ONCE = 500_000
_NUDGE = 1e-5  # of a linear predictor. A central difference errs by about the square of this.


@dataclass(frozen=True, eq=False)
class Average:
    probability: Floats  # one a class reported
    gradient: Floats  # (classes, parameters)
    columns: Floats  # their design columns

    def __sub__(self, other: "Average") -> "Average":
        return Average(
            self.probability - other.probability, self.gradient - other.gradient, self.columns - other.columns
        )


@dataclass(frozen=True, eq=False)
class Averages:
    """Weighted sums over the rows, with some predictors given other values."""

    varied: Varied
    linear: Floats  # from `fitted_linear`

    @cached_property
    def _columns(self) -> Floats:
        return self.varied.columns(self.varied.frame)

    def at(self, values: Mapping[str, pd.Series], weight: Floats) -> Average:
        varied, model = self.varied, self.varied.model
        frame = varied.frame.copy(deep=False)
        for name, value in values.items():
            frame[name] = value
        moved = varied.columns(frame) - self._columns
        linear = self.linear + moved @ (varied.to_working @ (working_maps(model) @ model.params).T)
        return Average(*_summed(model, linear, weight, moved, varied.to_working), weight @ moved)


@dataclass(frozen=True, eq=False)
class Slopes:
    """How the mean probability follows a rise that is the same in every row. One pass serves any number."""

    model: Model
    linear: Floats  # from `fitted_linear`
    weight: Floats

    @cached_property
    def _by_linear(self) -> tuple[Floats, Floats]:
        """Shapes (classes, linear predictors) and, for their gradients, (classes, parameters, the same)."""
        model, weight, unmoved = self.model, self.weight, np.empty((len(self.weight), 0))
        nothing = np.empty((0, model.problem.working.shape[1]))
        gradients = [
            _summed(model, self.linear + nudge, weight, unmoved, nothing)[1]
            - _summed(model, self.linear - nudge, weight, unmoved, nothing)[1]
            for nudge in _NUDGE * np.eye(self.linear.shape[1])
        ]
        slopes = np.tensordot(weight, class_response(model, self.linear)[1], 1)
        return slopes, np.stack(gradients, axis=-1) / (2 * _NUDGE)

    def of(self, varied: Varied) -> Average:
        """Per unit of a predictor that is its own one design column."""
        model, (slopes, gradients) = self.model, self._by_linear
        rises = varied.to_working[0] @ working_maps(model)  # (linear predictors, params)
        by_rise = with_sd_gradient(model, slopes @ rises, np.zeros(len(slopes)))
        rise = rises @ model.params
        return Average(slopes @ rise, gradients @ rise + by_rise, np.ones(1))


def population_shares(model: Model) -> Floats:
    """With a prevalence given, the rows are weighted to make the population that it describes."""
    cases, prevalence = model.cases, model.spec.prevalence
    if prevalence is None:
        return np.asarray(cases.weight / cases.weight.sum())
    return np.asarray(cases.weight * ([1 - prevalence, prevalence] / cases.class_totals)[cases.outcome])


def fitted_linear(model: Model) -> Floats:
    """Shape (rows, linear predictors)."""
    return np.asarray(model.problem.matrix @ (working_maps(model) @ model.params).T)


def _summed(
    model: Model, linear: Floats, weight: Floats, moved: Floats, to_working: Floats
) -> tuple[Floats, Floats]:
    """The probabilities and their gradients, where the working matrix has gained `moved @ to_working`."""
    probability, slopes = class_response(model, linear)
    pull = (slopes * weight[:, None, None]).reshape(len(weight), -1).T
    working = pull @ model.problem.matrix + pull @ moved @ to_working
    gradient = np.einsum("clk,lkp->cp", working.reshape(*slopes.shape[1:], -1), working_maps(model))
    return weight @ probability, with_sd_gradient(model, gradient, sd_slopes(model, linear, slopes, weight))


def averaged_at(varied: Varied, grid: pd.DataFrame, progress: Progress) -> tuple[Floats, Floats]:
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
    """`averaged_at`, where computed columns must be worked out again for each row of `grid`."""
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
