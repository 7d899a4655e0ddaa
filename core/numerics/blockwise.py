"""Sums over a long matrix, a block of rows at a time: quick, small, and open to cancelling."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..jobs import checkpoint
from .factored import FactoredMatrix, Matrix

_BLOCK_ROWS = 4096  # a block of the matrix stays in the processor's cache


def blocks(rows: int, size: int = _BLOCK_ROWS) -> Iterator[slice]:
    """A cancelled job stops between two of them."""
    for start in range(0, rows, size):
        checkpoint()
        yield slice(start, start + size)


def parts_of(matrix: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """Blocks of rows. A factored matrix comes whole, as it has blocks of its own."""
    if isinstance(matrix, FactoredMatrix):
        yield slice(None), matrix
    else:
        yield from ((rows, matrix[rows]) for rows in blocks(len(matrix)))


def gram(matrix: Matrix, weight: Floats) -> Floats:
    """X' diag(weight) X, for weights that are not negative."""
    if isinstance(matrix, FactoredMatrix):
        return matrix.products(weight)
    total = np.zeros((matrix.shape[1], matrix.shape[1]))
    for rows in blocks(len(matrix)):
        scaled = matrix[rows] * np.sqrt(weight[rows])[:, None]
        total += scaled.T @ scaled
    return total


def weighted_products(left: Floats, weight: Floats, right: Floats) -> Floats:
    """left' diag(weight) right, without a weighted copy of either."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for rows in blocks(len(weight)):
        total += column_sums(right[rows].T * weight[rows], left[rows]).T
    return total


def column_sums(weights: Floats, block: Floats) -> Floats:
    """weights @ block. A few rows of weights go one by one, which spares BLAS its copy of the block."""
    return np.asarray((weights[:, None] @ block)[:, 0] if len(weights) <= 4 else weights @ block)


def row_variances(matrix: Matrix, covariance: Floats) -> Floats:
    """Of each row times coefficients that have this covariance."""
    if isinstance(matrix, FactoredMatrix):
        return matrix.row_variances(covariance)
    found = np.empty(len(matrix))
    for rows in blocks(len(matrix)):
        found[rows] = np.einsum("ij,ij->i", matrix[rows] @ covariance, matrix[rows])
    return found


def triangle_of(matrix: Floats) -> Floats:
    """The square R of the matrix's QR decomposition."""
    triangle = np.zeros((matrix.shape[1], matrix.shape[1]))
    for rows in blocks(len(matrix)):
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, matrix[rows]]), mode="r"), float)
    return triangle


def root_of(matrix: Matrix) -> Floats:
    """A square matrix that gives every vector the length that `matrix` gives it."""
    if not isinstance(matrix, FactoredMatrix):
        return triangle_of(matrix)
    squares, axes = np.linalg.eigh(gram(matrix, np.ones(len(matrix))))
    # Squaring loses the digits of the short axes, so those are measured on the rows.
    short = squares <= 1e-4 * squares[-1]
    root = np.sqrt(squares.clip(0))[:, None] * axes.T
    if short.any():
        root[short] = triangle_of(matrix @ axes[:, short]) @ axes[:, short].T
    return np.asarray(root, float)
