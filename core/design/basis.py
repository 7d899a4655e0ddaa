"""The working basis: the design matrix less its aliased columns, centred and well scaled.

Every fit runs on this basis, so epoch times, 1e-9 units and year² are as safe as z-scores.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats, Ints
from ..errors import InputError
from ..jobs import checkpoint

# R's glm calls a column aliased when this share of its length is all that is new in it.
_ALIASED = 1e-11
# Below this share of a column's variance being new, cross-products lose too many digits.
_NEARLY_ALIASED = 1e-5


@dataclass(frozen=True, eq=False)
class Basis:
    """working = (matrix[:, kept] - centre) @ rotation. The intercept stays a column of ones."""

    kept: Ints  # design columns that are not aliased
    centre: Floats
    rotation: Floats

    def working(self, matrix: Floats) -> Floats:
        return np.asarray((matrix[:, self.kept] - self.centre) @ self.rotation)

    @property
    def to_original(self) -> Floats:
        """Multiplies working coefficients into those of the kept design columns."""
        change = self.rotation.copy()
        change[0] -= self.centre @ self.rotation
        return change


def standardise(matrix: Floats) -> tuple[Basis, Floats]:
    """The basis and the working matrix. Overwrites `matrix`, to spare a copy of it."""
    centre = matrix.mean(axis=0)
    centre[0] = 0
    matrix -= centre
    with np.errstate(over="ignore", invalid="ignore"):
        products = matrix.T @ matrix / len(matrix)
    _refuse_overflow(products)
    spread = np.sqrt(products.diagonal())
    _refuse_underflow(matrix, spread)
    length = np.hypot(spread, centre)
    if (spread > _ALIASED * length).all() and _well_conditioned(products / np.outer(spread, spread)):
        matrix /= spread
        return Basis(np.arange(len(spread)), centre, np.diag(1 / spread)), matrix
    kept, triangle = _orthonormalise(matrix, length)
    rotation = solve_triangular(triangle, np.eye(len(kept)))
    return Basis(kept, centre[kept], rotation), matrix[:, : len(kept)]


def standardise_all(matrix: Floats, weight: Floats) -> tuple[Basis, Floats]:
    """For a penalty, which can share an effect among collinear columns: only constant ones go."""
    centre = weight @ matrix / weight.sum()
    centre[0] = 0
    matrix -= centre
    with np.errstate(over="ignore", invalid="ignore"):
        spread = np.sqrt(np.einsum("i,ij,ij->j", weight / weight.sum(), matrix, matrix))
    _refuse_overflow(spread)
    _refuse_underflow(matrix, spread)
    spread[0] = 1
    kept = np.flatnonzero(spread > _ALIASED * np.hypot(spread, centre))
    matrix = matrix if len(kept) == len(spread) else matrix[:, kept]
    matrix /= spread[kept]
    return Basis(kept, centre[kept], np.diag(1 / spread[kept])), matrix


def _refuse_overflow(squares: Floats) -> None:
    if not np.isfinite(squares).all():
        raise InputError("A predictor holds numbers too large to square (above 1e150). Rescale it.")


def _refuse_underflow(centred: Floats, spread: Floats) -> None:
    """Such a column would pass for one that never varies."""
    if any(np.ptp(centred[:, at]) for at in np.flatnonzero(spread < 1e-150)):
        raise InputError("A predictor holds numbers too small to square (below 1e-150). Rescale it.")


def _well_conditioned(correlations: Floats) -> bool:
    return bool(np.linalg.eigvalsh(correlations)[0] > _NEARLY_ALIASED)


def _orthonormalise(matrix: Floats, length: Floats) -> tuple[Ints, Floats]:
    """Gram-Schmidt in place. Left to right, it drops the columns R drops; pivoted QR does not."""
    rows, width = matrix.shape
    kept, triangle = [0], np.eye(width)
    for column in range(1, width):
        checkpoint()
        rank, new = len(kept), matrix[:, column].copy()
        known = np.zeros(rank)
        for _ in range(2):  # the second pass removes what rounding left of the first
            overlap = matrix[:, :rank].T @ new / rows
            new -= matrix[:, :rank] @ overlap
            known += overlap
        size = np.sqrt(new @ new / rows)
        if size > _ALIASED * length[column]:
            matrix[:, rank] = new / size
            triangle[:rank, rank], triangle[rank, rank] = known, size
            kept.append(column)
    return np.array(kept), triangle[: len(kept), : len(kept)]
