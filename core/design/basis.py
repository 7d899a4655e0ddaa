"""The working basis: the design matrix less its aliased columns, centred and well scaled.

Every fit runs on this basis, so epoch times, 1e-9 units and year² are as safe as z-scores.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, lapack, solve_triangular

from ..arrays import Floats, Ints
from ..errors import InputError
from ..jobs import checkpoint
from ..numerics.blockwise import gram
from ..numerics.factored import FactoredMatrix
from ..numerics.newton import plain_cholesky
from ..table.loops import by_column

# R's glm calls a column aliased when this share of its length is all that is new in it.
_ALIASED = 1e-11
# Below this share of a column's variance being new, cross-products lose too many digits.
_NEARLY_ALIASED = 1e-5
_MANY_ROWS = 100_000
_MOST_ALIASED = 60  # beyond which Gram-Schmidt is quicker than dropping them one by one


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
    centre, spread = centred(matrix)
    length = np.hypot(spread, centre)
    if (spread > _ALIASED * length).all() and _plainly_independent(matrix, spread):
        _by_part(matrix, lambda part: np.divide(matrix[:, part], spread[part], out=matrix[:, part]))
        return Basis(np.arange(len(spread)), centre, np.diag(1 / spread)), matrix
    kept, triangle = _orthonormalise(matrix, length)
    rotation = solve_triangular(triangle, np.eye(len(kept)))
    return Basis(kept, centre[kept], rotation), matrix[:, : len(kept)]


def centred(matrix: Floats) -> tuple[Floats, Floats]:
    """Centres all but the intercept, in place. Gives the means, and the spread of what is left."""
    centre, spread = np.zeros((2, matrix.shape[1]))
    is_slope = np.arange(matrix.shape[1]) > 0

    def centre_part(part: slice) -> None:
        columns = matrix[:, part]
        centre[part] = columns.mean(axis=0) * is_slope[part]
        columns -= centre[part]
        with np.errstate(over="ignore", invalid="ignore"):
            spread[part] = np.sqrt(np.einsum("ij,ij->j", columns, columns) / len(matrix))

    _by_part(matrix, centre_part)
    _refuse_overflow(spread)
    _refuse_underflow(matrix, spread)
    return centre, spread


def _by_part(matrix: Floats, work: Callable[[slice], object]) -> None:
    """A long matrix goes a column at a time, which stays in the processor's cache from pass to pass."""
    is_long = len(matrix) > _MANY_ROWS and matrix.flags.f_contiguous
    parts = [slice(at, at + 1) for at in range(matrix.shape[1])] if is_long else [slice(None)]
    by_column(work, parts, len(matrix))


def _plainly_independent(matrix: Floats, spread: Floats) -> bool:
    """More rows only add to the cross-products, so the first of a long table can vouch for all."""
    parts = [matrix[: len(matrix) // 16], matrix] if len(matrix) > _MANY_ROWS else [matrix]
    return any(_well_conditioned(part.T @ part / len(matrix) / np.outer(spread, spread)) for part in parts)


def scaling_basis(matrix: FactoredMatrix, centre: Floats) -> Basis | None:
    """Of a centred matrix, if each column is plainly new or plainly aliased. It only drops and scales."""
    products = gram(matrix, np.ones(len(matrix))) / len(matrix)
    spread = np.sqrt(products.diagonal().clip(0))
    length = np.hypot(spread, centre)
    kept = np.flatnonzero(spread > _ALIASED * length)
    for _ in range(_MOST_ALIASED):
        checkpoint()
        correlations = products[np.ix_(kept, kept)] / np.outer(spread[kept], spread[kept])
        if _well_conditioned(correlations):
            return Basis(kept, centre[kept], np.diag(1 / spread[kept]))
        # Cholesky's diagonal is what is new in each column, from left to right.
        triangle, failed = lapack.dpotrf(correlations)
        small = triangle.diagonal() ** 2 < _NEARLY_ALIASED
        small[failed - 1] |= failed > 0
        if not small.any():
            return None
        earlier, column = kept[: small.argmax()], kept[small.argmax()]
        # Cross-products cannot tell nearly from exactly, so the rows decide.
        new, factor = np.eye(len(spread))[column], (triangle[: len(earlier), : len(earlier)], False)
        for _ in range(2):
            overlap = ((matrix @ new) @ matrix)[earlier] / len(matrix) / spread[earlier]
            new[earlier] -= cho_solve(factor, overlap) / spread[earlier]
        if np.sqrt(np.mean((matrix @ new) ** 2)) > _ALIASED * length[column]:
            return None
        kept = kept[kept != column]
    return None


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
    """Whether every eigenvalue is above the limit, as it is if what is left has a Cholesky factor."""
    return plain_cholesky(correlations - _NEARLY_ALIASED * np.eye(len(correlations)), 0) is not None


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
