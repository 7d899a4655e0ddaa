"""With a single numeric predictor, a cutoff is a line drawn on that predictor."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.coding import Numeric
from ..model.fitted import Model

_GRID_POINTS = 400
_HALVINGS = 44

Stretch = tuple[float, float]


def lone_predictor(model: Model) -> Numeric | None:
    """The coding of the model's only predictor, if that is numeric and there is one score a row."""
    codings = list(model.design.codings.values())
    numeric = [coding for coding in codings if isinstance(coding, Numeric)]
    if len(model.spec.predictors) != 1 or len(numeric) < len(codings) or not model.method.single_score:
        return None
    return numeric[0]


def flagged_stretches(model: Model, coding: Numeric, cutoffs: Floats) -> list[list[Stretch]]:
    """For each cutoff, the stretches of the training range that it flags. A curve can have several."""

    def probability(values: Floats) -> Floats:
        return model.probability(model.linear_predictor(pd.DataFrame({coding.variable.column: values})))

    grid = np.linspace(coding.low, coding.high, _GRID_POINTS)
    if coding.low > 0:  # a skewed predictor bends where an even grid has few points
        grid = np.union1d(grid, np.geomspace(coding.low, coding.high, _GRID_POINTS))
    flagged = probability(grid) >= cutoffs[:, None]
    which, cell = np.nonzero(flagged[:, 1:] != flagged[:, :-1])
    left, right = grid[cell], grid[cell + 1]
    for _ in range(_HALVINGS):
        middle = (left + right) / 2
        as_left = (probability(middle) >= cutoffs[which]) == flagged[which, cell]
        left, right = np.where(as_left, middle, left), np.where(as_left, right, middle)
    found = []
    for at, row in enumerate(flagged):
        ends = [coding.low] * int(row[0]) + right[which == at].tolist() + [coding.high] * int(row[-1])
        found.append(list(zip(ends[::2], ends[1::2], strict=True)))
    return found
