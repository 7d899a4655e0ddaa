"""Many logistic fits to one matrix, differing only in their weights, as one Newton iteration."""

import numpy as np

from ..arrays import Floats
from .blockwise import blocks

_BLOCK_CELLS = 40_000  # fits × rows that stay in the processor's cache
_MOST_STEPS = 25
_SETTLED = 1e-10
_FLAT = 1e-8  # of the steepest curvature: a level is absent, or the outcome is separated
_SMALL = 0.02  # while steps are this small, and shrink by this factor, the last curvature will do


def fit_together(matrix: Floats, events: Floats, weights: Floats, start: Floats) -> Floats:
    """Shape (fits, columns), from `weights` of shape (fits, rows).

    A fit that does not plainly converge is NaN, and is left to the careful single fit.
    """
    params = np.tile(start, (len(weights), 1))
    found = np.full_like(params, np.nan)
    going, size = np.arange(len(weights)), np.ones(len(weights))
    inverse, stale = np.empty((len(weights), len(start), len(start))), True
    for _ in range(_MOST_STEPS):
        score, information = _derivatives(matrix, events, weights, params, stale)
        if information is not None:
            inverse = _inverses(information)
        step = np.einsum("fij,fj->fi", inverse, score)
        params, before, size = params + step, size, np.abs(step).max(axis=1)
        found[going[size < _SETTLED]] = params[size < _SETTLED]
        keep = size >= _SETTLED  # NaN is neither
        stale = bool((keep & (size > _SMALL * np.minimum(before, 1))).any())
        if not keep.any():
            break
        if not keep.all():
            going, size, params, inverse, weights = (a[keep] for a in (going, size, params, inverse, weights))
    return found


def _derivatives(
    matrix: Floats, events: Floats, weights: Floats, params: Floats, curvature: bool
) -> tuple[Floats, Floats | None]:
    fits, width = params.shape
    score, information = np.zeros((fits, width)), np.zeros((fits, width, width))
    for rows in blocks(len(matrix), max(_BLOCK_CELLS // fits, 256)):
        block, weight = matrix[rows], weights[:, rows]
        with np.errstate(over="ignore"):
            probability = 1 / (1 + np.exp(-params @ block.T))
        score += (weight * (events[rows] - probability)) @ block
        if curvature:
            information += _cross_products(block, weight * probability * (1 - probability))
    return score, information if curvature else None


def _cross_products(block: Floats, weights: Floats) -> Floats:
    """X'WX for each row of `weights`, by whichever product needs the smaller array."""
    fits, width = len(weights), block.shape[1]
    if fits > width:
        pairs = (block[:, :, None] * block[:, None, :]).reshape(len(block), -1)
        return (weights @ pairs).reshape(fits, width, width)
    return np.stack([(scaled := block * root[:, None]).T @ scaled for root in np.sqrt(weights)])


def _inverses(information: Floats) -> Floats:
    """NaN where a matrix is singular or nearly so."""
    width = information.shape[1]
    scale = np.trace(information, axis1=1, axis2=2)[:, None, None]
    # A ridge far below _FLAT keeps the inversion from failing, and does not move the maximum.
    inverse = np.linalg.inv(information + (1e-13 * scale + 1e-100) * np.eye(width))
    curved = np.abs(inverse).max(axis=(1, 2), keepdims=True) * scale < width / _FLAT
    return np.where(curved & (scale > 1e-50), inverse, np.nan)
