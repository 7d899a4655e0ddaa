"""Other tables that add to the first file: a join adds columns, and an append adds rows.

They come before every step, so all else sees one source table. Rows are appended first. A join then
fills each of its columns wherever a row brings no value of its own, in the table as in new rows.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePath
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, Notice, counted, listed, named, quoted, unknown_column
from ..jobs import checkpoint
from ..lazy import cached_property
from .columns import kind_of
from .keys import Keys, has_key, key_at, matching_rows, near_misses
from .reading.limits import check_memory, check_shape
from .reading.record import ColumnReading, FileTable, reading_of
from .row_matching import fingerprints
from .stacking import of_one_type, stacked
from .table import Table

Pairs = tuple[tuple[str, str], ...]  # (the name in our table, the name in the other)


@dataclass(frozen=True)
class AddedTable:
    """A join where there are `keys`, and otherwise an append."""

    table: Table
    keys: Pairs = ()
    columns: Pairs = ()  # those that a join adds
    loose: bool | None = False  # whether leading zeros and capitals are ignored; None if nobody has said
    earlier_steps: tuple[str, ...] = ()  # as described when this was added, to tell which came last

    @property
    def name(self) -> str:
        reading = reading_of(self.table)
        part = f" ({reading.sheet})" if reading and len(reading.sheets) > 1 else ""
        return self.table.name + part

    @property
    def our_keys(self) -> list[str]:
        return [ours for ours, _ in self.keys]

    @property
    def their_keys(self) -> Keys:
        return [self.table.column(theirs) for _, theirs in self.keys]

    def describe(self) -> str:
        if not self.keys:
            return f"Add the rows of {quoted(self.name)}"
        keys = (quoted(a) if a == b else f"{quoted(a)} ({quoted(b)} there)" for a, b in self.keys)
        how = ", ignoring leading zeros and capitals" if self.loose else ""
        return f"Add {named(dict(self.columns), 5)} from {quoted(self.name)} by {listed(keys)}{how}"


@dataclass(frozen=True, eq=False)
class Matches:
    """Which rows of a frame a join finds."""

    join: AddedTable
    ours: Keys
    places: Ints  # in the other table; -1 where a row has no match

    @classmethod
    def of(cls, join: AddedTable, frame: pd.DataFrame) -> "Matches":
        ours, theirs = [frame[name] for name in join.our_keys], join.their_keys
        try:
            return cls(join, ours, matching_rows(ours, theirs, bool(join.loose)))
        except InputError as error:
            raise InputError(f"Cannot join {quoted(join.name)}. {error}") from error

    @property
    def matched(self) -> int:
        return int(np.count_nonzero(self.places >= 0))

    @property
    def unused(self) -> int:
        """Rows of the other table that match none."""
        rows = len(self.join.table)
        return rows - int(np.count_nonzero(np.bincount(self.places + 1, minlength=rows + 1)[1:]))

    @cached_property
    def near_miss(self) -> str:
        """A sentence about the rows that would match but for leading zeros or capitals; or nothing."""
        if self.join.loose:
            return ""
        theirs = self.join.their_keys
        rows, others = near_misses(self.ours, theirs, self.places)
        if not len(rows):
            return ""
        return (
            f"In {counted(len(rows), 'row')} the key differs only in leading zeros or capitals, as "
            f"{key_at(self.ours, rows[0])} does from {key_at(theirs, others[0])} in {quoted(self.join.name)}."
        )

    def notices(self) -> Iterator[Notice]:
        if not (unmatched := len(self.places) - self.matched):
            return
        strangers = np.flatnonzero((self.places < 0) & has_key(self.ours))
        example = f", such as {key_at(self.ours, int(strangers[0]))}" if len(strangers) else ""
        blank = f" The key is blank in {unmatched - len(strangers):,}." if len(strangers) < unmatched else ""
        columns, near = dict(self.join.columns), self.near_miss
        message = (
            f"{quoted(self.join.name)} has no match for {counted(unmatched, 'row')}{example}, so "
            f"{named(columns, 4)} {'is' if len(columns) == 1 else 'are'} missing there.{blank} {near}"
        )
        yield Notice("unmatched", message.strip(), tuple(columns), serious=bool(near))

    def filled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame with the joined columns. Its own values stand."""
        made = {}
        for ours, theirs in self.join.columns:
            checkpoint()
            cells = self.join.table.column(theirs).array.take(self.places, allow_fill=True)
            made[ours] = found = pd.Series(cells, frame.index, copy=False)
            if ours in frame:
                own, found = of_one_type([frame[ours], found])
                made[ours] = own.where(own.notna(), found)
        return pd.DataFrame(dict(frame.items()) | made, copy=False)

    def still_lacking(self, frame: pd.DataFrame) -> "Matches":
        """Of the rows that bring no value of their own, where the frame has some of the columns."""
        own = [ours for ours, _ in self.join.columns if ours in frame]
        if not own:
            return self
        rows = np.flatnonzero(frame[own].isna().all(axis=1))
        return Matches(self.join, [key.iloc[rows] for key in self.ours], self.places[rows])


def first_file(table: Table) -> Table:
    """The table as it was opened, before any other added to it."""
    return table if table.first is None else table.first


def joins_of(table: Table) -> list[AddedTable]:
    """Those that apply. One whose key the first file has lost waits for it."""
    present = {name for part in stacked_tables(table) for name in part.columns}
    found = []
    for join in table.additions:
        if join.keys and present.issuperset(join.our_keys):
            found.append(join)
            present.update(dict(join.columns))
    return found


def stacked_tables(table: Table) -> list[Table]:
    """The first file, and each one whose rows follow."""
    return [first_file(table), *(one.table for one in table.additions if not one.keys)]


def bare_name(table: Table) -> str:
    """Its sheet or table if it is one of several, or else its file without the endings: "people"."""
    reading = reading_of(table)
    one_of_several = reading.sheet if reading and len(reading.sheets) > 1 else None
    if reading and one_of_several and one_of_several != reading.member:
        return one_of_several.removeprefix(f"{reading.member}/")
    file = PurePath(one_of_several or table.name)
    return PurePath(file.stem).stem if file.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else file.stem


def likely_key(table: Table, other: Table) -> list[str]:
    """Of the columns that both have, the one with the most values; or all, if only they tell rows apart."""
    ours = {name.casefold(): name for name in table.columns}
    top = other.frame[[name for name in other.columns if name.casefold() in ours]].head(10_000)
    if top.columns.empty:
        return []
    best = [str(top.nunique().idxmax())]
    together = top.dropna().duplicated(best).any() and not top.duplicated().any()
    return list(dict.fromkeys(ours[name.casefold()] for name in (top.columns if together else best)))


def join_of(
    table: Table, other: Table, keys: Pairs, loose: bool | None, taken: Collection[str] = ()
) -> AddedTable:
    """It adds all of the other's columns. One whose name is in use gets that of its file too."""
    for ours, theirs in keys:
        for name, owner in ((ours, table), (theirs, other)):
            if name not in owner.frame:
                raise InputError(f"In {quoted(owner.name)}: {unknown_column(name, owner.columns)}")
    used, columns = {*table.columns, *taken}, []
    for theirs in (name for name in other.columns if name not in dict(keys).values()):
        stem = f"{theirs}_{bare_name(other)}"
        names = (stem if at == 1 else f"{stem}_{at}" for at in count(1))
        ours = next(n for n in names if n not in used and n not in other.frame) if theirs in used else theirs
        columns.append((ours, theirs))
        used.add(ours)
    if not columns:
        raise InputError(f"{quoted(other.name)} has no column besides the key, so there is nothing to add.")
    return AddedTable(other, keys, tuple(columns), loose)


# As for steps: fits are cached by their table's identity.
_COMBINED: WeakValueDictionary[tuple[Table, tuple[AddedTable, ...]], Table] = WeakValueDictionary()
_MATCHES: WeakKeyDictionary[Table, dict[AddedTable, Matches]] = WeakKeyDictionary()


def matches_in(table: Table, join: AddedTable) -> Matches:
    """Of a join that the table has, or might be given."""
    return _MATCHES.get(table, {}).get(join) or Matches.of(join, table.frame)


def combined(first: Table, additions: tuple[AddedTable, ...]) -> Table:
    """The first file with all that adds to it. Its own rows keep their ids."""
    if not additions:
        return first
    table = _COMBINED.get((first, additions))
    if table is None:
        table = _COMBINED[first, additions] = _combined(replace(first, first=first, additions=additions))
    return table


def joined_again(table: Table, mend: Callable[[AddedTable, pd.DataFrame], pd.DataFrame]) -> Table:
    """With each join matching the frame as `mend` leaves it."""
    first = first_file(table)
    return _combined(replace(first, first=first, additions=table.additions), mend)


def _combined(
    table: Table, mend: Callable[[AddedTable, pd.DataFrame], pd.DataFrame] = lambda _, frame: frame
) -> Table:
    parts, joins = stacked_tables(table), joins_of(table)
    names = list(dict.fromkeys(name for part in parts for name in part.columns))
    shape = sum(map(len, parts)), len(names) + sum(len(join.columns) for join in joins)
    check_shape(*shape)
    check_memory(shape[0], shape[1] - (len(names) if len(parts) == 1 else 0))
    frame = table.frame if len(parts) == 1 else stacked(parts, names)
    notices, matches = list(table.notices), {}
    for addition in table.additions:
        pairs = addition.columns or tuple((name, name) for name in addition.table.columns)
        if addition.keys and addition not in joins:
            lost = named(name for name in addition.our_keys if name not in frame)
            message = f"{quoted(addition.name)} is not joined, since the table no longer has its key, {lost}."
            notices.append(Notice("join_waits", message, serious=True))
            continue
        table = _with_records(table, addition.table, pairs)
        notices += _as_read(addition)
        if addition.keys:
            frame = mend(addition, frame)
            found = matches[addition] = Matches.of(addition, frame)
            notices += found.still_lacking(frame).notices()
            frame = found.filled(frame)
        else:
            looked_up = {name for join in joins for name, _ in join.columns}
            notices += _unshared(first_file(table), addition, looked_up)
    notices += _repeated_files(frame[first_file(table).columns], parts)
    table = replace(table, frame=frame, notices=tuple(notices))
    _MATCHES[table] = matches
    return table


def _repeated_files(frame: pd.DataFrame, parts: Sequence[Table]) -> Iterator[Notice]:
    """As when a file is appended twice, or a corrected first file has taken its rows in."""
    if len(parts) == 1:
        return
    prints, end = pd.Index(fingerprints(Table(frame), np.arange(len(frame)))), len(parts[0])
    seen = prints.duplicated()
    for part in parts[1:]:
        start, end = end, end + len(part)
        # A few levels repeat by chance.
        if seen[start:end].all() and seen[:start].mean() < 0.5:
            message = f"Every row of {quoted(part.name)} is in the table already, so those rows count twice."
            yield Notice("rows_repeated", message, serious=True)


def _with_records(table: Table, other: Table, pairs: Pairs) -> Table:
    """With the labels of the other's columns and how they were read, for new rows to follow."""
    table = replace(
        table,
        labels={**{a: other.labels[b] for a, b in pairs if b in other.labels}, **table.labels},
        level_labels={
            **{a: other.level_labels[b] for a, b in pairs if b in other.level_labels},
            **table.level_labels,
        },
    )
    if not isinstance(table, FileTable):
        return table
    ours, theirs = table.reading, reading_of(other)
    known, columns, options = {column.name for column in ours.columns}, list(ours.columns), ours.options
    for name, old in (pair for pair in pairs if pair[0] not in known):
        record = (theirs.column(old) if theirs else None) or ColumnReading(old, 0, old, other.kind(old))
        columns.append(replace(record, name=name))
        if theirs:
            said = theirs.options.column(old)
            options = options.with_column(
                name, read_as=said.read_as, merge_case=said.merge_case, corrections=said.corrections
            )
    return replace(table, reading=replace(ours, columns=tuple(columns), options=options))


def _as_read(addition: AddedTable) -> Iterator[Notice]:
    for notice in addition.table.notices:
        if notice.code not in ("leading_zeros", "long_digits"):  # of keys, which the first file has too
            yield replace(notice, message=f"In {quoted(addition.name)}: {notice.message}")


def _unshared(first: Table, append: AddedTable, looked_up: set[str]) -> Iterator[Notice]:
    for has, lacks, name in ((first, append.table, append.name), (append.table, first, first.name)):
        if absent := [one for one in has.columns if one not in lacks.frame and one not in looked_up]:
            message = (
                f"{quoted(name)} has no {named(absent, last='or')}, so "
                f"{'that is' if len(absent) == 1 else 'those are'} missing in its "
                f"{counted(len(lacks), 'row')}."
            )
            yield Notice("columns_unshared", message, tuple(absent))
    for name in (name for name in first.columns if name in append.table.frame):
        columns = first.column(name), append.table.column(name)
        if kind_of(columns[0]) != kind_of(columns[1]) and all(one.notna().any() for one in columns):
            message = (
                f"{quoted(name)} is of another kind in {quoted(append.name)}, so it is read as categories."
            )
            yield Notice("kinds_differ", message, (name,), serious=True)
