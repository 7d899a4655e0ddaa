"""Whether setting a predictor parts it so far from others that follow it that the delta method fails."""

import numpy as np
import pandas as pd

from ..arrays import evenly_spaced
from ..model.uncertainty.wald import standard_errors
from .predictor import Varied
from .scales import working_maps

_ROWS = 200  # enough for a median
_MOST_ADDED = 0.3  # of a standard error in log-odds; up to it, intervals cover 89% or more


def is_too_collinear(varied: Varied, grid: pd.DataFrame) -> bool:
    """Errors that differ from row to row pull a mean of probabilities towards a half, which a slope misses.

    So this measures what the first setting in `grid` adds to such errors, beyond the fitted rows' own.
    """
    model, rows = varied.model, evenly_spaced(len(varied.frame), _ROWS)
    if not model.method.scale.bounded:
        return False
    frame = varied.frame.iloc[rows]
    changed = frame.copy(deep=False)
    changed[grid.columns] = grid.take(np.zeros(len(rows), int)).set_axis(frame.index)
    moved = varied.columns(changed) - varied.columns(frame)
    moved, fitted = (one - np.median(one, axis=0) for one in (moved, model.problem.matrix[rows]))
    covariance = model.estimate.covariance
    for to_linear in working_maps(model):
        with_rest = varied.to_working @ to_linear @ covariance @ to_linear.T
        added = np.median(((moved @ with_rest) * (moved @ varied.to_working + 2 * fitted)).sum(axis=1))
        # In a small table every row's error is large, with or without collinearity.
        if (
            added > _MOST_ADDED**2
            and added > 2 * np.median(standard_errors(fitted @ to_linear, covariance)) ** 2
        ):
            return True
    return False
