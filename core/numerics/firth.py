"""Firth's penalised log-likelihood: the ordinary one, plus half the log determinant of the information."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from .factored import Matrix
from .links import logistic_link
from .newton import plain_cholesky
from .outer_products import OuterProducts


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
