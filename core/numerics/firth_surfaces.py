"""Firth's penalised likelihood around its maximum, exactly and cheaply, for `profile_batch`.

With each row's leverage held, the penalty is the likelihood of that many more trials, half of them
events. What that leaves out is small and smooth, and the approximation takes it as quadratic.
"""

import numpy as np
from scipy.special import expit

from ..arrays import Floats
from .batch import row_blocks
from .blockwise import weighted_products
from .factored import Matrix
from .firth import FirthPoint, firth_point, firth_points
from .outer_products import OuterProducts, for_many_fits
from .profile_batch import Surface, Surfaces

_MOST_TOGETHER, _MOST_CELLS = 24, 600_000  # points, and their rows or the cells of their information
_WIDEST = 300  # for the quadratic part, which takes the cube of this in memory


def firth_surfaces(
    matrix: Matrix, events: Floats, weight: Floats, estimate: Floats, axes: Floats
) -> Surfaces:
    """`axes` times their transpose are logistf's covariance."""
    products, top = for_many_fits(matrix), firth_point(matrix, events, weight, estimate)

    def exact(shifts: Floats) -> tuple[Floats, Floats]:
        values, gradients = np.empty(len(shifts)), np.empty_like(shifts)
        for part in _batches(matrix, len(shifts)):
            points = firth_points(products, events, weight, estimate + shifts[part] @ axes.T)
            values[part], gradients[part] = points.values - top.value, points.gradients @ axes
        return values, gradients

    log_odds, moves = matrix @ estimate, matrix @ axes
    bend = _bend(products, moves, log_odds, weight, top)
    approximate = _approximation(moves, log_odds, weight + top.leverage, bend)
    return Surfaces(exact, approximate, np.asarray(np.linalg.inv(np.eye(len(axes)) - bend), float))


def _batches(matrix: Matrix, points: int) -> list[slice]:
    size = min(max(_MOST_CELLS // max(len(matrix), matrix.shape[1] ** 2), 1), _MOST_TOGETHER)
    return [slice(start, start + size) for start in range(0, points, size)]


def _bend(
    products: OuterProducts, moves: Floats, log_odds: Floats, weight: Floats, top: FirthPoint
) -> Floats:
    """The part of the penalty's Hessian that comes of the leverages' changing."""
    width = moves.shape[1]
    if width > _WIDEST:
        return np.zeros((width, width))
    variance, skew = weight * top.density, 1 - 2 * expit(log_odds)
    whitening = np.linalg.inv(np.linalg.cholesky(products.grams(variance[:, None])[0]))
    changes = np.empty((width, width, width), np.float32)  # of the whitened information, along each axis
    for part in _batches(products.matrix, width):
        rates = moves[:, part] * skew[:, None]
        least = rates.min(axis=0)  # weights may not be negative
        grams = products.grams(variance[:, None] * (rates - least))
        changes[part] = whitening @ grams @ whitening.T + least[:, None, None] * np.eye(width)
    flat = changes.reshape(width, -1)
    return np.asarray((weighted_products(moves, top.leverage * skew**2, moves) - flat @ flat.T) / 2)


def _approximation(moves: Floats, log_odds: Floats, trials: Floats, bend: Floats) -> Surface:
    """In single precision, so each row is turned to have odds below 1, and only its change is summed."""
    turn = np.where(log_odds > 0, -1, 1).astype(np.float32)
    rows, counts = moves.astype(np.float32), trials.astype(np.float32)
    rows *= turn[:, None]
    start = -np.abs(log_odds).astype(np.float32)
    total = 1 + np.exp(start)
    logarithm, chance = np.log(total), 1 / total
    slope = (trials * (1 - chance) * turn) @ moves

    def approximate(shifts: Floats) -> tuple[Floats, Floats]:
        gradients, single = shifts @ bend, shifts.astype(np.float32)
        values = np.vecdot(shifts, slope + gradients / 2)
        for part in row_blocks(len(rows), len(shifts)):
            with np.errstate(over="ignore"):  # such a step is drawn back
                totals = 1 + np.exp(single @ rows[part].T + start[part])
            values -= (np.log(totals) - logarithm[part]) @ counts[part]
            gradients += ((1 / totals - chance[part]) * counts[part]) @ rows[part]
        return values, gradients

    return approximate
