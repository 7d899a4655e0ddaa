"""The mean probability, and its gradient, where every row is given other values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..lazy import cached_property
from ..model.fitted import Model
from .predictor import Varied
from .scales import class_response, sd_slopes, with_sd_gradient, working_maps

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


def fitted_linear(model: Model) -> Floats:
    """Shape (rows, linear predictors)."""
    return model.problem.matrix @ (working_maps(model) @ model.params).T


def _summed(
    model: Model, linear: Floats, weight: Floats, moved: Floats, to_working: Floats
) -> tuple[Floats, Floats]:
    """The probabilities and their gradients, where the working matrix has gained `moved @ to_working`."""
    probability, slopes = class_response(model, linear)
    pull = (slopes * weight[:, None, None]).reshape(len(weight), -1).T
    working = pull @ model.problem.matrix + pull @ moved @ to_working
    gradient = np.einsum("clk,lkp->cp", working.reshape(*slopes.shape[1:], -1), working_maps(model))
    return weight @ probability, with_sd_gradient(model, gradient, sd_slopes(model, linear, slopes, weight))
