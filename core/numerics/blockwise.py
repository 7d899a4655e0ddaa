"""Sums over a long matrix, a block of rows at a time: quick, small, and open to cancelling."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..jobs import checkpoint

_BLOCK_ROWS = 4096  # a block of the matrix stays in the processor's cache


def blocks(rows: int, size: int = _BLOCK_ROWS) -> Iterator[slice]:
    """A cancelled job stops between two of them."""
    for start in range(0, rows, size):
        checkpoint()
        yield slice(start, start + size)


def weighted_products(left: Floats, weight: Floats, right: Floats) -> Floats:
    """left' diag(weight) right, without a weighted copy of either."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for rows in blocks(len(weight)):
        total += left[rows].T @ (right[rows] * weight[rows, None])
    return total


def row_variances(matrix: Floats, covariance: Floats) -> Floats:
    """Of each row times coefficients that have this covariance."""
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
