"""Newton's method for many fits at once: resamples, submodels, or starts of one fit."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import expit

from ..arrays import Flags, Floats, Ints
from ..jobs import Progress, unwatched
from .blockwise import blocks
from .factored import FactoredMatrix, Matrix

_BLOCK_CELLS = 40_000  # fits × rows that stay in the processor's cache
_LONGEST_STEP = 10.0  # on the working basis, where every column has unit spread
_MOST_STEPS = 25
_CONVERGED = 1e-10
_FLAT = 1e-8  # of the steepest curvature: a level is absent, or the outcome is separated
_SMALL = 0.02  # while steps are this small, and shrink by this factor, the last curvature will do

# From the places of some fits and their coefficients: the objective of each (NaN where it has none),
# its Newton step, and whether it has converged.
Proposal = Callable[[Ints, Floats], tuple[Floats, Floats, Flags]]


def batched_newton(
    propose: Proposal,
    origins: Floats,
    values: Floats,
    starts: Floats,
    most_rounds: int,
    progress: Progress = unwatched,
) -> tuple[Floats, Floats, Flags]:
    """Each fit's highest objective, its coefficients there, and whether it converged.

    `origins` and `starts` have shape (fits, columns). A start that is below the origin's value, like
    any step that loses, is drawn back.
    """
    params, values, steps = origins.copy(), values.copy(), starts - origins
    going = np.ones(len(params), bool)
    for _ in range(most_rounds):
        if not len(active := np.flatnonzero(going)):
            break
        progress(1 - len(active) / len(params))
        trial = params[active] + steps[active]
        value, step, converged = propose(active, trial)
        better = value >= values[active] - 1e-13 * np.abs(values[active])
        steps[active[~better]] /= 4
        length = np.linalg.norm(step, axis=1) / np.maximum(_LONGEST_STEP, np.linalg.norm(trial, axis=1))
        moved = active[better]
        params[moved], values[moved] = trial[better], value[better]
        steps[moved], going[moved] = (step / np.maximum(length, 1)[:, None])[better], ~converged[better]
    params[~going] += steps[~going]
    return values, params, ~going


def steps_within(axes: Floats, score: Floats, information: Floats) -> Floats:
    """Newton's steps, shape (fits, columns), confined to `axes` of shape ([fits,] columns, axes)."""
    across = axes.swapaxes(-1, -2)
    curvature = across @ information @ axes
    # Makes axes of zeros, and directions flattened by separation, solvable.
    floor = 1e-14 * np.trace(curvature, axis1=1, axis2=2) + 1e-100
    curvature += floor[:, None, None] * np.eye(axes.shape[-1])
    return np.asarray((axes @ np.linalg.solve(curvature, across @ score[:, :, None]))[:, :, 0], float)


def batched_logit(matrix: Matrix, events: Floats, weights: Floats, start: Floats) -> Floats:
    """Logistic fits that differ only in `weights`, of shape (fits, rows). Gives shape (fits, columns).

    A fit that does not plainly converge is NaN, and is left to the careful single fit.
    """
    inverse, sizes = np.empty((len(weights), len(start), len(start))), np.ones(len(weights))
    stale = True

    def propose(active: Ints, params: Floats) -> tuple[Floats, Floats, Flags]:
        nonlocal stale
        fits = active if len(active) < len(weights) else slice(None)  # a slice copies nothing
        score, information = _derivatives(matrix, events, weights[fits], params, stale)
        if information is not None:
            inverse[fits] = _inverses(information)
        step = np.einsum("fij,fj->fi", inverse[fits], score)
        size = np.abs(step).max(axis=1)
        going = size >= _CONVERGED  # NaN ends a fit too
        stale = bool((going & (size > _SMALL * np.minimum(sizes[fits], 1))).any())
        sizes[fits] = size
        # So near the maximum no step loses, which spares the logarithms of a likelihood.
        return np.zeros(len(step)), step, ~going

    starts = np.tile(start, (len(weights), 1))
    _, params, converged = batched_newton(propose, starts, np.zeros(len(starts)), starts, _MOST_STEPS)
    return np.where(converged[:, None], params, np.nan)


def row_blocks(rows: int, fits: int) -> Iterator[slice]:
    """Slices of the rows, short enough that an array of shape (fits, block) stays in the cache."""
    return blocks(rows, max(_BLOCK_CELLS // fits, 256))


def _derivatives(
    matrix: Matrix, events: Floats, weights: Floats, params: Floats, curvature: bool
) -> tuple[Floats, Floats | None]:
    fits, width = params.shape
    score, information = np.zeros((fits, width)), np.zeros((fits, width, width))
    if isinstance(matrix, FactoredMatrix):
        for at, weight in enumerate(weights):
            probability = expit(matrix @ params[at])
            score[at] = (weight * (events - probability)) @ matrix
            if curvature:
                information[at] = matrix.products(weight * probability * (1 - probability))
        return score, information if curvature else None
    for rows in row_blocks(len(matrix), fits):
        block, weight = matrix[rows], weights[:, rows]
        with np.errstate(over="ignore"):
            probability = 1 / (1 + np.exp(-params @ block.T))
        score += (weight * (events[rows] - probability)) @ block
        if curvature:
            information += cross_products(block, weight * probability * (1 - probability))
    return score, information if curvature else None


def cross_products(block: Floats, weights: Floats) -> Floats:
    """X'WX for each row of `weights`, by whichever product needs the smaller array."""
    fits, width = len(weights), block.shape[1]
    if fits > width:
        pairs = (block[:, :, None] * block[:, None, :]).reshape(len(block), -1)
        return np.asarray((weights @ pairs).reshape(fits, width, width))
    return np.stack([(scaled := block * root[:, None]).T @ scaled for root in np.sqrt(weights)])


def _inverses(information: Floats) -> Floats:
    """NaN where a matrix is singular or nearly so."""
    width = information.shape[1]
    scale = np.trace(information, axis1=1, axis2=2)[:, None, None]
    # A ridge far below _FLAT keeps the inversion from failing, and does not move the maximum.
    inverse = np.linalg.inv(information + (1e-13 * scale + 1e-100) * np.eye(width))
    curved = np.abs(inverse).max(axis=(1, 2), keepdims=True) * scale < width / _FLAT
    return np.where(curved & (scale > 1e-50), inverse, np.nan)
