"""Firth's penalised log-likelihood: the ordinary one, plus half the log determinant of the information."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from ..errors import InputError
from .blockwise import gram
from .factored import Matrix
from .links import logistic_link
from .newton import bfgs_update, plain_cholesky
from .outer_products import OuterProducts
from .profile import maximise

_MOST_ROUNDS = 40
_MANY_ROWS = 3_000
_CONVERGED = 1e-6  # in standard errors
_LONGEST_STEP, _SHORT_STEP = 5, 0.1  # in any row's log-odds
_FAR = 10  # log-odds, beyond which a row may move in proportion


class FirthPoint(NamedTuple):
    value: float
    gradient: Floats
    density: Floats  # p(1 - p), of each row
    leverage: Floats


class FirthPoints(NamedTuple):
    values: Floats
    gradients: Floats  # (points, columns)
    densities: Floats  # (rows, points)
    leverages: Floats


class Maximum(NamedTuple):
    params: Floats
    covariance: Floats
    steps: int


def firth_point(matrix: Matrix, events: Floats, weight: Floats, params: Floats) -> FirthPoint:
    values, gradients, densities, leverages = firth_points(
        OuterProducts(matrix), events, weight, params[None]
    )
    return FirthPoint(float(values[0]), gradients[0], densities[:, 0], leverages[:, 0])


def firth_points(products: OuterProducts, events: Floats, weight: Floats, params: Floats) -> FirthPoints:
    """`params` has shape (points, columns)."""
    matrix, sign = products.matrix, 2 * events[:, None] - 1
    log_likelihoods, slopes, densities = logistic_link(sign * (matrix @ params.T))
    variances = weight[:, None] * densities
    penalties, inverses = zip(*map(_penalty, products.grams(variances)), strict=True)
    leverages = variances * products.row_variances(np.array(inverses))
    residuals = sign * (weight[:, None] * slopes + leverages * (slopes - 0.5))
    return FirthPoints(weight @ log_likelihoods + penalties, residuals.T @ matrix, densities, leverages)


def is_sound(curvatures: NDArray[np.floating]) -> Flags:
    """Whether the determinant of an information with these eigenvalues, ascending, is more than rounding."""
    return np.asarray((curvatures[..., 0] > 1e-15 * curvatures[..., -1]) & (curvatures[..., 0] > 1e-200))


def _penalty(information: Floats) -> tuple[float, Floats]:
    """Half the log determinant, and the inverse."""
    if (triangle := plain_cholesky(information, 1e-12)) is not None:
        penalty = np.log(triangle.diagonal()).sum()
    elif is_sound(curvatures := np.linalg.eigvalsh(information)):
        penalty = np.log(curvatures).sum() / 2
    else:
        # So far out that the penalty is minus infinity; a line search needs a finite floor.
        return -1e4 * len(information), np.zeros_like(information)
    return float(penalty), np.asarray(np.linalg.inv(information), float)


def nearest_maximum(matrix: Matrix, events: Floats, weight: Floats, start: Floats) -> Maximum:
    """The local maximum whose slopes `start` is on."""
    # BFGS alone can overshoot until a rare level has no information left. Newton's short steps do not.
    searches = (_by_newton, _by_bfgs) if len(matrix) > _MANY_ROWS else (_by_bfgs, _by_newton)
    for search in searches:
        with suppress(np.linalg.LinAlgError):
            if found := search(matrix, events, weight, start):
                return found
    raise InputError("Firth's method does not converge for this model. Remove some predictors.")


def _covariance(matrix: Matrix, weight: Floats, point: FirthPoint) -> Floats:
    """As logistf has it: the inverse of the information with each row's leverage added to its weight."""
    curvature = gram(matrix, (weight + point.leverage) * point.density)
    return np.asarray(np.linalg.inv(curvature), float)


def _by_newton(matrix: Matrix, events: Floats, weight: Floats, params: Floats) -> Maximum | None:
    """For as long as its steps gain, and then by BFGS. On many rows it takes far fewer passes."""
    point, steps = firth_point(matrix, events, weight, params), 0
    inverse = _covariance(matrix, weight, point)
    while steps < _MOST_ROUNDS:
        step = inverse @ point.gradient
        if 0 <= step @ point.gradient < (_CONVERGED / 10) ** 2:
            return Maximum(params, _covariance(matrix, weight, point), steps)
        log_odds, moves = np.abs(matrix @ np.column_stack([params, step])).T
        longest = (moves / np.maximum(log_odds / _FAR, 1)).max()
        step /= max(longest / _LONGEST_STEP, 1)
        reached = firth_point(matrix, events, weight, params + step)
        if reached.value < point.value - 1e-12 * abs(point.value):
            break
        # logistf's curvature leaves out the leverages' changing, which only the slopes can teach.
        if longest < _SHORT_STEP and step @ (fall := point.gradient - reached.gradient) > 0:
            inverse += bfgs_update(inverse, step, fall)
        else:
            inverse = _covariance(matrix, weight, reached)
        params, point, steps = params + step, reached, steps + 1
    return _by_bfgs(matrix, events, weight, params, steps)


def _by_bfgs(
    matrix: Matrix, events: Floats, weight: Floats, params: Floats, steps: int = 0
) -> Maximum | None:
    """Begun afresh until it stays where it is. None if rounding stops it on a slope."""
    for _ in range(_MOST_ROUNDS):
        covariance = _covariance(matrix, weight, firth_point(matrix, events, weight, params))
        axes = np.asarray(np.linalg.cholesky(covariance), float)
        optimum = maximise(lambda at: firth_point(matrix, events, weight, at)[:2], params, axes)
        params, steps = params + axes @ optimum.shift, steps + optimum.steps
        if np.abs(optimum.shift).max() < _CONVERGED:
            return None if optimum.is_stuck(axes) else Maximum(params, covariance, steps)
    return None
