"""From a format's columns to the table: names, kinds, and what is left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import InputError, unknown_column
from ..columns import as_categorical, as_numbers, kind_of, level_name
from ..loops import by_column
from ..table import Table
from .cells import matches, tidy
from .column import Customs, Precedent, Read, TextColumn
from .grid import blank
from .hints import date_hints
from .limits import check_shape
from .questions import Question
from .record import ColumnLeftOut, ColumnReading, FileTable, Reading, RowsLeftOut, reading_of
from .source import Source, SourceColumn
from .summary import notices_of
from .totals import totals_in

T = TypeVar("T")

_ROW_NAME_HEADINGS = ("", "row.names", "rownames", "Unnamed: 0", "...1")


def assembled(source: Source, like: Table | None, needed: Callable[[str], bool]) -> FileTable:
    reading = source.reading
    if not len(source.row_numbers):
        raise InputError("The file has column names but no rows of data.")
    kept, left_out = _columns_to_read(source, like)
    check_shape(len(source.row_numbers), len(kept))
    for chosen in reading.options.columns:
        if chosen.name not in kept and like is None:
            raise unknown_column(chosen.name, kept)
    read = dict(zip(kept, _read_columns(kept, source, like, needed), strict=True))
    frame = pd.DataFrame({name: column for name, (column, _) in read.items()}, copy=False)
    reading = replace(
        reading,
        columns=tuple(record for _, record in read.values()),
        columns_left_out=(*reading.columns_left_out, *left_out),
    )
    if reading.last_row:  # a sheet or a text file
        totals = np.setdiff1d(np.asarray(source.row_numbers)[totals_in(frame)], reading.options.keep_rows)
        if len(totals):  # read again, since their labels and sums have a say in kinds and levels
            return assembled(_without_totals(source, totals), like, needed)
    reading = replace(reading, rows=len(frame))
    labels = {name: column.label for name, column in kept.items() if column.label}
    hints = date_hints(frame, reading.options) if like is None else ()
    return FileTable(frame, reading.file, labels, (*notices_of(reading), *hints), reading=reading)


def _without_totals(source: Source, totals: Ints) -> Source:
    kept = ~np.isin(source.row_numbers, totals)
    numbers = np.asarray(source.row_numbers)[kept]
    groups = {group.reason: group for group in source.reading.rows_left_out}
    rows = sorted([*totals.tolist(), *(groups["totals"].rows if "totals" in groups else ())])
    groups["totals"] = RowsLeftOut("totals", len(rows), tuple(rows))
    return Source(
        [replace(column, cells=column.cells.filter(pa.array(kept))) for column in source.columns],
        numbers,
        replace(source.reading, last_row=int(numbers[-1]), rows_left_out=tuple(groups.values())),
    )


def _columns_to_read(
    source: Source, like: Table | None
) -> tuple[dict[str, SourceColumn], list[ColumnLeftOut]]:
    options = source.reading.options
    wanted = {column.name for column in options.columns} | set(like.columns if like is not None else ())
    empty = [_is_empty(column) for column in source.columns]
    margin = next((at for at, column in enumerate(source.columns) if column.heading or not empty[at]), 0)
    kept: dict[str, SourceColumn] = {}
    left_out = []
    for at, (name, column) in enumerate(zip(_names(source.columns, margin), source.columns, strict=True)):
        if empty[at] and (name not in wanted or at < margin):
            left_out.append(ColumnLeftOut("empty", name if column.heading else "", column.position))
        elif (
            at == margin
            and not options.keep_row_names
            and name not in wanted
            and _is_row_names(column, source)
        ):
            left_out.append(ColumnLeftOut("row_names", name, column.position))
        else:
            kept[name] = column
    if not kept:
        raise InputError("The file has column names but no values.")
    return kept, left_out


def _names(columns: Sequence[SourceColumn], margin: int) -> Iterator[str]:
    """V1, V2, ... for columns without a name, and age, age.1, ... for a repeated one, as in R."""
    headings = [tidy(column.heading) for column in columns]
    taken, given = set(headings), set()
    copies: dict[str, int] = {}
    for at, heading in enumerate(headings):
        name = stem = heading or f"V{at - margin + 1}"
        while name in given or (name != heading and name in taken):
            copies[stem] = copies.get(stem, 0) + 1
            name = f"{stem}.{copies[stem]}"
        given.add(name)
        yield name


def _is_empty(column: SourceColumn) -> bool:
    if isinstance(column.cells, pd.Series):
        return bool(column.cells.iloc[:50].isna().all() and column.cells.isna().all())
    return bool(blank(column.cells[:50]).all() and blank(column.cells).all())


def _is_row_names(column: SourceColumn, source: Source) -> bool:
    if not source.reading.header_row or column.heading not in _ROW_NAME_HEADINGS or len(source.columns) < 2:
        return False
    distinct = pc.count_distinct(column.cells).as_py() == len(column.cells)
    return distinct and not matches(column.cells, r"^\s*-?\d*[.,]\d+\s*$").any()


def _read_columns(
    columns: dict[str, SourceColumn], source: Source, like: Table | None, needed: Callable[[str], bool]
) -> list[Read]:
    earlier = reading_of(like) if like is not None else None

    def prepare(name: str) -> TextColumn | Read:
        column = columns[name]
        record = ColumnReading(
            name,
            column.position,
            column.heading,
            missing=column.missing,
            value_labels=column.value_labels,
            caveats=column.caveats,
        )
        precedent = None
        if like is not None and name in like.frame.columns:
            precedent = Precedent(like.column(name), earlier.column(name) if earlier else None)
        if isinstance(column.cells, pd.Series):
            if not _must_be_reread(column.cells, source.reading, name, precedent):
                return _as_it_came(column.cells, record, source.reading.options.missing)
            column = _as_text(column)
        text = TextColumn(column, record, source.reading, source.row_numbers, precedent)
        return text.as_levels() if text.kind == "categorical" else text  # levels wait for no customs

    pending = by_column(prepare, columns, len(source.row_numbers))
    customs = _customs([column for column in pending if isinstance(column, TextColumn)], earlier)
    return by_column(lambda column: _finished(column, customs, needed), pending, len(source.row_numbers))


def _customs(columns: Sequence[TextColumn], earlier: Reading | None) -> Customs:
    before = earlier.columns if earlier else ()
    return Customs(
        _only(column.evident_mark for column in columns) or _only(column.decimal for column in before),
        _only(column.evident_order for column in columns) or _only(column.date_order for column in before),
    )


def _must_be_reread(cells: pd.Series, reading: Reading, name: str, precedent: Precedent | None) -> bool:
    """Whether the user's options, or an earlier file, change a column that came with its own type."""
    chosen = reading.options.column(name)
    wanted = chosen.read_as or (kind_of(precedent.column) if precedent else None)
    return bool(chosen.corrections) or wanted not in (None, kind_of(cells))


def _as_it_came(cells: pd.Series, record: ColumnReading, missing: tuple[str, ...]) -> Read:
    kind, found = kind_of(cells), []
    if missing and kind == "categorical":
        found = [mark for mark in missing if mark in cells.cat.categories]
        cells = cells.cat.set_categories(cells.cat.categories.drop(found))
    elif missing and kind == "numeric":
        declared = cells.isin(as_numbers(pd.Series(missing, dtype="category"))) & cells.notna()
        found = [level_name(value) for value in cells[declared].unique()]
        cells = cells.mask(declared) if found else cells
    return cells, replace(record, read_as=kind, missing=(*record.missing, *found))


def _as_text(column: SourceColumn) -> SourceColumn:
    levels = as_categorical(column.cells).cat
    names = pa.array(map(level_name, levels.categories), pa.string())
    codes = levels.codes.to_numpy()
    cells = pa.chunked_array([names.take(pa.array(codes, mask=codes < 0))])
    return replace(column, cells=cells, stored_numbers=names)


def _finished(column: TextColumn | Read, customs: Customs, needed: Callable[[str], bool]) -> Read:
    if not isinstance(column, TextColumn):
        return column
    try:
        return column.read(customs)
    except Question:
        if needed(column.record.name):
            raise
        return column.as_levels("unasked")


def _only(findings: Iterable[T | None]) -> T | None:
    found = {finding for finding in findings if finding is not None}
    return found.pop() if len(found) == 1 else None
