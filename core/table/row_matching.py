"""Which row of one version of a file is which row of another.

Rows may have gone, come or moved, and cells and names may have been corrected. The surest matches are
made first, and each later pass looks only at the rows that are left.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array

from ..arrays import Flags, Ints
from ..jobs import checkpoint
from .columns import as_numbers, kind_of
from .table import Table

Hashes = NDArray[np.uint64]
# The hashes of one column's cells, at the given rows.
_Cells = Callable[[Ints], Hashes]

_LEAST_AGREEMENT = 0.75  # of the cells, where a row is known by a key alone
_LEAST_IN_PLACE = 0.5  # and where it lies between rows that match


def matched_rows(old: Table, new: Table) -> Ints:
    """For each row of `old`, its position in `new`, or -1. No position comes twice."""
    matching = _Matching(old, new)
    if matching.has_enough_columns():
        matching.equal_ends()
        matching.equal_rows()
        matching.all_but_one_cell()
        matching.by_keys()
        matching.between_neighbours()
    return matching.found


def fingerprints(table: Table, rows: Ints) -> Hashes:
    """One number a row, by which it is known again in a file with the same cells in the same columns."""
    cells = (_cells(table.column(name), place) for place, name in enumerate(table.columns))
    return sum((column(rows) for column in cells), np.zeros(len(rows), np.uint64))


def paired(wanted: Hashes, offered: Hashes) -> Ints:
    """The place of each wanted key among those offered, or -1. Repeats pair up in order."""
    order = np.argsort(offered, kind="stable")
    places = np.searchsorted(offered[order], wanted) + pd.Series(wanted).groupby(wanted).cumcount().to_numpy()
    inside = np.flatnonzero(places < len(offered))
    equal = inside[offered[order[places[inside]]] == wanted[inside]]
    found = np.full(len(wanted), -1)
    found[equal] = order[places[equal]]
    return found


def _cells(column: pd.Series, salt: int) -> _Cells:
    """A number hashes alike whether it was read as one or as a level."""
    if kind_of(column) != "categorical":
        return lambda rows: _salted(_number_hashes(column.iloc[rows]), salt)
    levels = column.cat.categories
    each = pd.Series(pd.Categorical.from_codes(np.append(np.arange(len(levels)), -1), levels))
    words = np.append(np.isnan(as_numbers(each))[:-1], False)
    hashes = _number_hashes(each)
    hashes[words] = hash_array(levels[words[:-1]].to_numpy(object), categorize=False)
    return partial(_of_codes, _salted(hashes, salt), column.cat.codes.to_numpy())


def _of_codes(hashes: Hashes, codes: Ints, rows: Ints) -> Hashes:
    return hashes[codes[rows]]


def _number_hashes(column: pd.Series) -> Hashes:
    checkpoint()
    numbers = as_numbers(column)
    return hash_array(np.where(np.isnan(numbers), np.nan, numbers + 0.0))


def _salted(hashes: Hashes, salt: int) -> Hashes:
    return hash_array(hashes + np.uint64(salt + 1))


def _column_pairs(old: Table, new: Table) -> list[tuple[str, str]]:
    """By name, and the rest in order, as when a heading was respelled."""
    shared = [name for name in old.columns if name in new.frame]
    rest = [[name for name in table.columns if name not in shared] for table in (old, new)]
    return [*zip(shared, shared, strict=True), *zip(*rest, strict=False)]


class _Matching:
    def __init__(self, old: Table, new: Table) -> None:
        self.found: Ints = np.full(len(old), -1)
        self._taken: Flags = np.zeros(len(new), bool)
        pairs = [
            (_cells(old.column(before), salt), _cells(new.column(after), salt))
            for salt, (before, after) in enumerate(_column_pairs(old, new))
        ]
        self._columns = [pair for pair in pairs if self._is_comparable(*pair)]
        self._mostly_changed = 2 * len(self._columns) < len(pairs)

    def has_enough_columns(self) -> bool:
        """Where most columns changed as a whole, the others must tell the rows apart."""
        if self._columns and self._mostly_changed:
            return len(pd.unique(self._totals(0, self._left()[0]))) > 0.9 * len(self.found)
        return bool(self._columns)

    def equal_ends(self) -> None:
        """So that taking out one of several equal rows moves none of the others."""
        before, after = (self._totals(side, rows) for side, rows in enumerate(self._left()))
        shorter = min(len(before), len(after))
        if len(before) == len(after):
            self._accept(same := np.flatnonzero(before == after), same)
            return
        head = int(np.append(before[:shorter] == after[:shorter], False).argmin())
        rest = shorter - head
        tail = int(np.append(before[::-1][:rest] == after[::-1][:rest], False).argmin())
        self._accept(np.arange(head), np.arange(head))
        self._accept(np.arange(len(before) - tail, len(before)), np.arange(len(after) - tail, len(after)))

    def equal_rows(self) -> None:
        old, new = self._left()
        self._accept_places(old, new, paired(self._totals(0, old), self._totals(1, new)))

    def all_but_one_cell(self) -> None:
        """The column that explains the most goes first: a row number that was counted afresh, say."""
        old, new = self._left()
        if len(self._columns) < 3 or not len(old) or not len(new):
            return
        before, after = self._totals(0, old), self._totals(1, new)

        def without(pair: tuple[_Cells, _Cells]) -> Ints:
            return paired(before - pair[0](old), after - pair[1](new))

        for pair in sorted(self._columns, key=lambda pair: -np.count_nonzero(without(pair) >= 0)):
            self._accept_places(old, new, without(pair))
            left, free = self.found[old] < 0, ~self._taken[new]
            old, before, new, after = old[left], before[left], new[free], after[free]

    def by_keys(self) -> None:
        """A value that only one row on each side has, in rows that mostly agree."""
        for cells_before, cells_after in self._columns:
            old, new = self._left()
            before, after = pd.Index(cells_before(old)), pd.Index(cells_after(new))
            once = ~after.duplicated(keep=False)
            places = after[once].get_indexer(before)
            sure = (places >= 0) & ~before.duplicated(keep=False)
            self._accept_agreeing(old[sure], new[once][places[sure]], _LEAST_AGREEMENT)

    def between_neighbours(self) -> None:
        """A run of rows between two that match, where the other version has a run as long."""
        old = np.flatnonzero(self.found < 0)
        anchors = np.concatenate([[-1], np.flatnonzero(self.found >= 0), [len(self.found)]])
        targets = np.concatenate([[-1], self.found[self.found >= 0], [len(self._taken)]])
        run = np.searchsorted(anchors, old) - 1
        as_long = (np.diff(anchors) == np.diff(targets))[run]
        old, new = old[as_long], (targets[run] + old - anchors[run])[as_long]
        free = ~self._taken[new] & ~pd.Index(new).duplicated()
        self._accept_agreeing(old[free], new[free], _LEAST_IN_PLACE)

    def _is_comparable(self, before: _Cells, after: _Cells) -> bool:
        """Not a column that changed as a whole, as with other units."""
        cells = [before(np.arange(len(self.found))), after(np.arange(len(self._taken)))]
        fewer, more = sorted(cells, key=len)
        return bool(len(fewer) and pd.Index(fewer[:: len(fewer) // 1000 + 1]).isin(more).mean() > 0.5)

    def _left(self) -> tuple[Ints, Ints]:
        return np.flatnonzero(self.found < 0), np.flatnonzero(~self._taken)

    def _totals(self, side: int, rows: Ints) -> Hashes:
        return sum((pair[side](rows) for pair in self._columns), np.zeros(len(rows), np.uint64))

    def _accept(self, old: Ints, new: Ints) -> None:
        self.found[old] = new
        self._taken[new] = True

    def _accept_places(self, old: Ints, new: Ints, places: Ints) -> None:
        self._accept(old[places >= 0], new[places[places >= 0]])

    def _accept_agreeing(self, old: Ints, new: Ints, share: float) -> None:
        agreeing = sum((before(old) == after(new) for before, after in self._columns), np.zeros(len(old)))
        enough = agreeing >= share * len(self._columns)
        self._accept(old[enough], new[enough])
