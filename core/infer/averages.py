"""The mean probability, and its gradient, where every row is given other values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from .predictor import Varied
from .scales import class_response, sd_slopes, with_sd_gradient, working_maps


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
    linear: Floats  # (rows, linear predictors), as fitted
    columns: Floats  # their design columns, as fitted

    @classmethod
    def of(cls, varied: Varied) -> "Averages":
        model = varied.model
        linear = model.problem.matrix @ (working_maps(model) @ model.params).T
        return cls(varied, linear, varied.columns(varied.frame))

    def at(self, values: Mapping[str, pd.Series], weight: Floats) -> Average:
        varied, model = self.varied, self.varied.model
        maps, frame = working_maps(model), varied.frame.copy(deep=False)
        for name, value in values.items():
            frame[name] = value
        moved = varied.columns(frame) - self.columns
        linear = self.linear + moved @ (varied.to_working @ (maps @ model.params).T)
        probability, slopes = class_response(model, linear)
        pull = (slopes * weight[:, None, None]).reshape(len(weight), -1).T
        working = pull @ model.problem.matrix + pull @ moved @ varied.to_working
        gradient = np.einsum("clk,lkp->cp", working.reshape(*slopes.shape[1:], -1), maps)
        gradient = with_sd_gradient(model, gradient, sd_slopes(model, linear, slopes, weight))
        return Average(weight @ probability, gradient, weight @ moved)
