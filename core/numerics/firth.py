"""Firth's penalised log-likelihood: the ordinary one, plus half the log determinant of the information."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from .blockwise import gram, row_variances
from .factored import Matrix
from .links import logistic_link
from .newton import plain_cholesky


class FirthPoint(NamedTuple):
    value: float
    gradient: Floats
    density: Floats  # p(1 - p), of each row
    leverage: Floats


def firth_point(matrix: Matrix, events: Floats, weight: Floats, params: Floats) -> FirthPoint:
    sign = 2 * events - 1
    log_likelihoods, slopes, density = logistic_link(sign * (matrix @ params))
    variance, residuals = weight * density, weight * slopes
    if inverted := _inverted(gram(matrix, variance)):
        penalty, leverage = inverted[0] / 2, variance * row_variances(matrix, inverted[1])
    else:
        # So far out that the penalty is minus infinity; a line search needs a finite floor.
        penalty, leverage = -1e4 * len(params), np.zeros(len(events))
    gradient = (sign * (residuals + leverage * (slopes - 0.5))) @ matrix
    return FirthPoint(float(weight @ log_likelihoods) + penalty, gradient, density, leverage)


def is_sound(curvatures: NDArray[np.floating]) -> Flags:
    """Whether the determinant of an information with these eigenvalues, ascending, is more than rounding."""
    return np.asarray((curvatures[..., 0] > 1e-15 * curvatures[..., -1]) & (curvatures[..., 0] > 1e-200))


def _inverted(information: Floats) -> tuple[float, Floats] | None:
    """The log determinant and the inverse, if they are sound."""
    if (triangle := plain_cholesky(information, 1e-12)) is not None:
        volume = 2 * np.log(triangle.diagonal()).sum()
    elif is_sound(curvatures := np.linalg.eigvalsh(information)):
        volume = np.log(curvatures).sum()
    else:
        return None
    return float(volume), np.asarray(np.linalg.inv(information), float)
