"""From a format's columns to the table: names, kinds, and what is left out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import InputError, unknown_column
from ..columns import as_categorical, as_numbers, kind_of, level_name
from ..loops import by_column
from ..table import Table
from .formats.cell_formats import PERCENT
from .hints import date_hints
from .layout.grid import blank
from .layout.totals import totals_in
from .limits import LONGEST_CELL, check_shape
from .options import ReadOptions
from .precedent import FileConventions, Precedent, only
from .questions import Question
from .record import ColumnLeftOut, ColumnReading, FileTable, Reading, RowsLeftOut, reading_of
from .scales import factor_for, rescaled
from .source import Source, SourceColumn
from .summary import notices_of
from .values.cells import matches, tidy, truncated
from .values.column import Read, TextColumn
from .values.tick_boxes import ticked, with_ticks

_ROW_NAME_HEADINGS = ("", "row.names", "rownames", "Unnamed: 0", "...1")


def assembled(source: Source, like: Table | None, needed: Callable[[str], bool]) -> FileTable:
    """The table that a source's columns make, with the record of how it was read."""
    table = table_of_columns(source, like, needed)
    reading = table.reading
    if reading.last_row:  # a sheet or a text file
        totals = np.setdiff1d(
            np.asarray(source.row_numbers)[totals_in(table.frame)], reading.options.keep_rows
        )
        if len(totals):  # read again, since their labels and sums have a say in kinds and levels
            return assembled(_without_totals(source, totals), like, needed)
    hints = date_hints(table.frame, reading.options) if like is None else ()
    return replace(table, notices=(*notices_of(reading), *hints))


def table_of_columns(source: Source, like: Table | None, needed: Callable[[str], bool]) -> FileTable:
    """With all of the source's rows, and no notices yet."""
    reading = source.reading
    if not len(source.row_numbers):
        raise InputError("The file has column names but no rows of data.")
    kept, left_out = _columns_to_read(source, like)
    check_shape(len(source.row_numbers), len(kept))
    chosen = (
        [column.name for column in reading.options.columns]
        if like is None
        else [name for name, _ in (*reading.options.rescale, *reading.options.holds)]
    )
    for name in chosen:
        if name not in kept:
            raise unknown_column(name, kept)
    read = dict(zip(kept, _read_columns(kept, source, like, needed), strict=True))
    frame = pd.DataFrame({name: column for name, (column, _) in read.items()}, copy=False)
    reading = replace(
        reading,
        rows=len(frame),
        columns=tuple(record for _, record in read.values()),
        columns_left_out=(*reading.columns_left_out, *left_out),
    )
    labels = {name: truncated([column.label])[0] for name, column in kept.items() if column.label}
    return FileTable(frame, reading.file, labels, reading=reading)


def conformed(table: Table, like: Table, names: Collection[str], options: ReadOptions) -> FileTable:
    """These columns of a table that was made without regard to `like`, as if it had been read like it."""
    earlier = reading_of(table) or Reading(table.name, "parquet", options)
    reading = replace(earlier, options=options, like=like.name)
    columns, symbols = {}, {}
    for at, name in enumerate(names):
        record = earlier.column(name) or ColumnReading(name, at + 1, name)
        cells = table.column(name).reset_index(drop=True)
        shown_as = PERCENT if record.percent_format else ""
        columns[name] = SourceColumn(name, at + 1, cells, value_labels=record.value_labels, shown_as=shown_as)
        symbols[name] = record.symbol
    source = Source(list(columns.values()), range(1, len(table) + 1), reading)
    read = dict(zip(columns, _read_columns(columns, source, like, lambda _: True, symbols), strict=True))
    frame = pd.DataFrame(
        {name: column.array for name, (column, _) in read.items()}, table.frame.index, copy=False
    )
    return FileTable(frame, table.name, reading=replace(reading, columns=tuple(r for _, r in read.values())))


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
    margin = _margin(source.columns)
    kept: dict[str, SourceColumn] = {}
    left_out = []
    for at, (name, column) in enumerate(zip(column_names(source.columns, like), source.columns, strict=True)):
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


def _margin(columns: Sequence[SourceColumn]) -> int:
    return next((at for at, column in enumerate(columns) if column.heading or not _is_empty(column)), 0)


def column_names(columns: Sequence[SourceColumn], like: Table | None) -> Iterator[str]:
    """V1, V2, ... for columns without a name, and age, age.1, ... for a repeated one, as in R."""
    headings, margin = truncated(tidy(column.heading) for column in columns), _margin(columns)
    headings = _spelled_as(like.columns, headings) if like is not None else headings
    taken, given = set(headings), set()
    copies: dict[str, int] = {}
    for at, heading in enumerate(headings):
        name = stem = heading or f"V{at - margin + 1}"
        while name in given or (name != heading and name in taken):
            copies[stem] = copies.get(stem, 0) + 1
            name = f"{stem}.{copies[stem]}"
        given.add(name)
        yield name


def _spelled_as(known: Sequence[str], headings: list[str]) -> list[str]:
    """AGE is the training file's age, unless either file has more than one of that name in any case."""
    uses = Counter(name.casefold() for names in (known, headings) for name in names)
    by_folded = {name.casefold(): name for name in known}
    return [by_folded.get(name.casefold(), name) if uses[name.casefold()] == 2 else name for name in headings]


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
    columns: dict[str, SourceColumn],
    source: Source,
    like: Table | None,
    needed: Callable[[str], bool],
    symbols: Mapping[str, str] | None = None,
) -> list[Read]:
    """`symbols` are those that an earlier reading took off."""
    precedents = {
        name: Precedent.of(name, like.column(name), reading_of(like), source.reading)
        for name in columns
        if like is not None and name in like.frame.columns
    }

    def prepare(name: str) -> TextColumn | Read:
        precedent = precedents.get(name)
        column = precedent.relabelled(columns[name]) if precedent else columns[name]
        record = ColumnReading(
            name,
            column.position,
            column.heading,
            symbol=(symbols or {}).get(name, ""),
            missing=column.missing,
            value_labels=column.value_labels,
            caveats=column.caveats,
            percent_format=column.shown_as == PERCENT,
            missing_ranges=column.missing_ranges,
            missing_words=column.missing_words,
            invalid_values=column.invalid_values,
            untidy=column.untidy,
            clock=column.clock,
            stored_as=column.stored_as,
        )
        if _has_long_levels(column.cells):
            short = column.cells.cat.rename_categories(truncated(column.cells.cat.categories))
            column, record = replace(column, cells=short), replace(record, shortened=True)
        if isinstance(column.cells, pd.Series):
            if not _must_be_reread(column.cells, source.reading, name, precedent):
                return _as_it_came(column.cells, record, source.reading.options.missing)
            column = as_text(column)
        text = TextColumn(column, record, source.reading, source.row_numbers, precedent)
        if needed(name):
            text.ask_codes_or_labels()
        return text.as_levels() if text.kind == "categorical" else text  # levels wait for no customs

    def finish(column: TextColumn | Read) -> Read:
        cells, record = _finished(column, conventions, needed)
        if (precedent := precedents.get(record.name)) is None:
            if like is not None:
                return cells, record
            return with_ticks(
                cells, record, columns[record.name].label, source.reading.options.column(record.name)
            )
        if ticks := precedent.reading.ticks:
            return ticked(cells, ticks), replace(record, ticks=ticks)
        if record.read_as != "numeric":
            return cells, record
        return _on_training_scale(cells, record, precedent, source.reading, needed(record.name))

    pending = by_column(prepare, columns, len(source.row_numbers))
    texts = [column for column in pending if isinstance(column, TextColumn)]
    conventions = FileConventions(
        only(one.evident_mark for one in texts), only(one.evident_order for one in texts)
    )
    return by_column(finish, pending, len(source.row_numbers))


def _has_long_levels(cells: "pa.ChunkedArray | pd.Series") -> bool:
    is_levels = isinstance(cells, pd.Series) and kind_of(cells) == "categorical" and len(cells.cat.categories)
    return bool(is_levels and cells.cat.categories.str.len().max() > LONGEST_CELL)


def _on_training_scale(
    cells: pd.Series, record: ColumnReading, precedent: Precedent, reading: Reading, needed: bool
) -> Read:
    if (declared := precedent.missing_numbers(cells.to_numpy())).any():
        record = replace(record, missing=(*record.missing, *map(level_name, cells[declared].unique())))
        cells = cells.mask(declared)
    try:
        factor = factor_for(cells.to_numpy(), record, precedent, reading)
    except Question:
        if needed:
            raise
        factor = 1
    if factor == 1:
        return cells, record
    return pd.Series(rescaled(cells.to_numpy(), factor)), replace(record, factor=factor)


def _must_be_reread(cells: pd.Series, reading: Reading, name: str, precedent: Precedent | None) -> bool:
    """Whether the user's options, or an earlier file, change a column that came with its own type."""
    chosen = reading.options.column(name)
    wanted = chosen.read_as or (kind_of(precedent.column) if precedent else None)
    if chosen.corrections or wanted not in (None, kind_of(cells)):
        return True
    if precedent is None or not kind_of(precedent.column) == wanted == "categorical":
        return False
    return not cells.cat.categories.isin(precedent.column.cat.categories).all()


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


def as_text(column: SourceColumn) -> SourceColumn:
    if not isinstance(column.cells, pd.Series):
        return column
    levels = as_categorical(column.cells).cat
    names = pa.array(map(level_name, levels.categories), pa.string())
    codes = levels.codes.to_numpy()
    cells = pa.chunked_array([names.take(pa.array(codes, mask=codes < 0))])
    return replace(column, cells=cells, stored_numbers=names)


def _finished(column: TextColumn | Read, conventions: FileConventions, needed: Callable[[str], bool]) -> Read:
    if not isinstance(column, TextColumn):
        return column
    try:
        return column.read(conventions)
    except Question:
        if needed(column.record.name):
            raise
        return column.as_levels("unasked")
