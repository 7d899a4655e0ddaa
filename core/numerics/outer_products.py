"""X'WX for many weightings of one matrix, and its rows' variances under many covariances."""

from itertools import combinations

import numpy as np
from scipy import sparse

from ..arrays import Floats
from ..jobs import checkpoint
from .blockwise import gram, row_variances
from .factored import FactoredMatrix, Matrix

_MOST_PRODUCTS = 10_000_000  # that are worth their memory


class OuterProducts:
    """Of each row with itself. Here they are never written out."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    def grams(self, weights: Floats) -> Floats:
        """Shape (fits, columns, columns), from weights of shape (rows, fits) that are not negative."""
        return np.array([gram(self.matrix, weight) for weight in np.ascontiguousarray(weights.T)])

    def row_variances(self, covariances: Floats) -> Floats:
        """Shape (rows, fits)."""
        return np.array([row_variances(self.matrix, covariance) for covariance in covariances]).T


class _Stored(OuterProducts):
    """Those of a factored matrix are sparse, and one pass over them serves many fits."""

    def __init__(self, matrix: FactoredMatrix) -> None:
        super().__init__(matrix)
        numbers, self._change = matrix.numbers.T, matrix.change
        (width, rows), size = numbers.shape, matrix.change.shape[0]
        levels = (matrix.codes + width + np.cumsum([0, *matrix.levels[:-1]])[:, None]).astype(np.int32)
        # Each two columns once, and a column with itself at half its size.
        cells = [
            *((level * size + at, values) for level in levels for at, values in enumerate(numbers)),
            *((first * size + second, 1) for first, second in combinations(levels, 2)),
            *((level * (size + 1), 0.5) for level in levels),
        ]
        places, products = np.empty((len(cells), rows), np.int32), np.empty((len(cells), rows))
        for at, cell in enumerate(cells):
            places[at], products[at] = cell
        ends = np.arange(0, places.size + 1, len(cells), dtype=np.int32)
        self._of_levels = sparse.csr_array((products.T.ravel(), places.T.ravel(), ends), (rows, size**2))
        first, second = np.triu_indices(width)
        self._number_cells = first * size + second
        self._of_numbers = numbers[first] * numbers[second] / (1 + (first == second))[:, None]

    def grams(self, weights: Floats) -> Floats:
        checkpoint()
        cells = self._of_levels.T @ weights
        cells[self._number_cells] = self._of_numbers @ weights
        half = _on_both_sides(self._change.T, cells).transpose(2, 0, 1)
        return np.asarray(half + half.swapaxes(1, 2))

    def row_variances(self, covariances: Floats) -> Floats:
        checkpoint()
        cells = _on_both_sides(self._change, 2 * covariances.transpose(1, 2, 0)).reshape(-1, len(covariances))
        return np.asarray(self._of_levels @ cells + self._of_numbers.T @ cells[self._number_cells])


def _on_both_sides(change: sparse.csr_array | sparse.csc_array, squares: Floats) -> Floats:
    """change @ square.T @ change.T, for squares whose last axis counts them."""
    new, old = change.shape
    once = (change @ squares.reshape(old, -1)).reshape(new, old, -1)
    return np.asarray(change @ once.swapaxes(0, 1).reshape(old, -1)).reshape(new, new, -1)


def for_many_fits(matrix: Matrix) -> OuterProducts:
    """Stored, where that is quicker."""
    if isinstance(matrix, FactoredMatrix):
        entries = matrix.numbers.shape[1] + len(matrix.levels)
        if len(matrix) * entries * (entries + 1) / 2 <= _MOST_PRODUCTS:
            return _Stored(matrix)
    return OuterProducts(matrix)
