"""A matrix that keeps its factors as codes, so that many levels cost no more than few."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy import sparse

from ..arrays import Flags, Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property

_BLOCK_ROWS = 50_000  # each block also pays for a table of every level by every other
_FEW_ROWS = 1_000  # for which one product is quicker than a loop over the columns


@dataclass(frozen=True, eq=False)
class FactoredMatrix:
    """Stands for [numbers, an indicator of every level] @ change, and is multiplied as an array is."""

    numbers: Floats  # (rows, numeric columns), the intercept first
    codes: Ints  # (factors, rows): each factor counts its levels from 0
    levels: tuple[int, ...]
    change: sparse.csr_array

    __array_ufunc__ = None  # so that `array @ self` comes to `__rmatmul__`

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.change.shape[1]

    @property
    def size(self) -> int:
        return len(self) * self.shape[1]

    def __getitem__(self, rows: Flags | Ints) -> "FactoredMatrix":
        return replace(self, numbers=np.asfortranarray(self.numbers[rows]), codes=self.codes[:, rows])

    def __matmul__(self, params: Floats) -> Floats:
        changed, width = self.change @ params, self.numbers.shape[1]
        slopes, effects = changed[:width], changed[width:]
        found = np.empty((len(self), *params.shape[1:]))
        for rows, indicators, _ in self._each_block():
            found[rows] = self.numbers[rows] @ slopes + indicators @ effects
        return found

    def __rmatmul__(self, values: Floats) -> Floats:
        totals = np.sum([members @ values.T[rows] for rows, _, members in self._each_block()], axis=0)
        return np.asarray(self._back @ np.concatenate([(values @ self.numbers).T, totals])).T

    def products(self, weight: Floats) -> Floats:
        """X' diag(weight) X. The block of two factors is their weighted cross-table."""
        width, upper = self.numbers.shape[1], np.zeros((self.change.shape[0],) * 2)
        for rows, _, members in self._each_block():
            weighted = np.multiply(self.numbers[rows], weight[rows, None], order="C")
            upper[:width, :width] += self.numbers[rows].T @ weighted / 2
            upper[:width, width:] += (members @ weighted).T
            for place, cells in self._pairs(rows):
                table = upper[place]
                table += np.bincount(cells, weight[rows], table.size).reshape(table.shape)
        np.fill_diagonal(upper[width:, width:], upper[0, width:] / 2)
        half = self._back @ (self._back @ upper).T
        return np.asarray(half + half.T)

    def row_variances(self, covariance: Floats) -> Floats:
        """Of each row times coefficients that have this covariance."""
        width, inner = self.numbers.shape[1], self.change @ (self.change @ covariance).T
        with_numbers, found = 2 * inner[width:, :width], np.empty(len(self))
        with_numbers[:, 0] += inner.diagonal()[width:]
        for rows, indicators, _ in self._each_block():
            pulls = indicators @ with_numbers + self.numbers[rows] @ inner[:width, :width]
            found[rows] = np.einsum("ij,ij->i", pulls, self.numbers[rows])
            for place, cells in self._pairs(rows):
                found[rows] += (2 * inner[place]).take(cells)
        return found

    @cached_property
    def array(self) -> Floats:
        if len(self) <= _FEW_ROWS:
            return self @ np.eye(self.shape[1])
        width, change = self.numbers.shape[1], self.change.toarray()
        array = np.empty(self.shape, order="F")
        for column, effects in zip(array.T, change.T, strict=True):
            checkpoint()
            column[:] = effects[0]
            for at in np.flatnonzero(effects[1:width]) + 1:
                column += effects[at] * self.numbers[:, at]
            for codes, span in zip(self.codes, self._spans, strict=True):
                if effects[span].any():
                    column += effects[span].take(codes)
        return array

    def _pairs(self, rows: slice) -> Iterator[tuple[tuple[slice, slice], Ints]]:
        """For each two factors: their cross-table's place among all the products, and each row's cell."""
        for first, second in combinations(range(len(self.levels)), 2):
            cells = self.codes[first, rows] * self.levels[second] + self.codes[second, rows]
            yield (self._spans[first], self._spans[second]), cells

    @cached_property
    def _spans(self) -> list[slice]:
        """Each factor's rows of `change`."""
        ends = self.numbers.shape[1] + np.cumsum(self.levels)
        return [slice(end - size, end) for end, size in zip(ends, self.levels, strict=True)]

    @cached_property
    def _back(self) -> sparse.csc_array:
        return self.change.T

    def _each_block(self) -> Iterator[tuple[slice, sparse.csr_array, sparse.csc_array]]:
        for block in self._blocks:
            checkpoint()
            yield block

    @cached_property
    def _blocks(self) -> list[tuple[slice, sparse.csr_array, sparse.csc_array]]:
        """Some rows, their indicators of every level, and the transpose of those."""
        starts, factors, found = np.cumsum([0, *self.levels], dtype=np.int32), len(self.levels), []
        ones = np.ones(min(len(self), _BLOCK_ROWS) * factors)
        for start in range(0, len(self), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            places = np.add(self.codes[:, rows].T, starts[:-1], dtype=np.int32, order="C")
            ends = np.arange(0, places.size + 1, factors, dtype=np.int32)
            block = sparse.csr_array((ones[: places.size], places.ravel(), ends), (len(places), starts[-1]))
            found.append((rows, block, block.T))
        return found


Matrix = Floats | FactoredMatrix


def as_array(matrix: Matrix) -> Floats:
    return matrix.array if isinstance(matrix, FactoredMatrix) else matrix


def linear_predictors(matrix: Matrix, rows: Ints, params: Floats, lengths: list[int]) -> Floats:
    """Of `rows`, which come in runs of these `lengths`: one run for each row of `params`.

    Summed column by column, so that identical rows get identical scores.
    """
    linear = np.zeros(len(rows))
    if isinstance(matrix, FactoredMatrix):
        effects, runs = matrix.change @ params.T, np.arange(len(lengths)).repeat(lengths)
        for codes, span in zip(matrix.codes, matrix._spans, strict=True):
            checkpoint()
            linear += effects[span][codes.take(rows), runs]
        params, matrix = effects[: matrix.numbers.shape[1]].T, matrix.numbers
    for column, slopes in zip(matrix.T, params.T, strict=True):
        checkpoint()
        linear += column.take(rows) * slopes.repeat(lengths)
    return linear
