"""Standardised mean differences between the groups of a baseline table, as in R's tableone."""

import math
from itertools import combinations

import numpy as np

from ..arrays import Floats
from .baseline import Characteristic


def standardised_difference(found: Characteristic) -> float:
    """Without its sign. Levels are taken together (Yang and Dalton, 2012); several groups, pair by pair."""
    if (totals := found.level_totals) is None:
        moments = [(np.array([one.mean]), np.array([[one.sd**2]])) for one in found.spreads[:-1]]
    elif totals.sum(axis=0).all():
        shares = (totals / totals.sum(axis=0)).T
        moments = [(one, np.diag(one) - np.outer(one, one)) for one in shares]
    else:
        return math.nan
    pairs = [_distance(a - b, (s + t) / 2) for (a, s), (b, t) in combinations(moments, 2)]
    return float(np.mean(pairs)) if pairs else math.nan


def _distance(difference: Floats, covariance: Floats) -> float:
    """Mahalanobis's. It is infinite where the groups differ in a direction in which neither varies."""
    if not np.isfinite(covariance).all():
        return math.nan
    solved = np.linalg.pinv(covariance, rcond=1e-12, hermitian=True) @ difference
    if np.abs(covariance @ solved - difference).max() > 1e-6 * np.abs(difference).max():
        return math.inf
    return math.sqrt(max(float(difference @ solved), 0))
