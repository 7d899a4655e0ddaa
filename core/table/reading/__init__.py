"""From a file to a table. The browser and the command line share this reader.

A module in `formats` gives named columns (text and sheets by way of `layout`), and `assemble` reads those
that are still text, with `values`. Every format but text is read in a child process: see `isolation`.
"""

import io
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ...errors import InputError, quoted
from ..table import Table
from . import limits
from .assemble import assembled, column_names, conformed
from .mapping import with_our_names
from .new_rows import NewRows, new_rows
from .options import ColumnOptions, ReadOptions
from .questions import Choice, Question
from .readers import Request, source_of
from .record import ColumnReading, FileTable, Reading, reading_of
from .scales import refuse_other_units
from .source import Source

__all__ = [
    "Choice",
    "ColumnOptions",
    "ColumnReading",
    "FileTable",
    "NewRows",
    "Question",
    "ReadOptions",
    "Reading",
    "Source",
    "read_bytes",
    "read_like",
    "read_new_rows",
    "read_source",
    "read_table",
    "reading_of",
    "refuse_other_units",
]


def read_table(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    like: Table | None = None,
    needed: Callable[[str], bool] | None = None,
    shared_options: bool = False,
) -> FileTable:
    """Raises a `Question` where the file is ambiguous, and any other `InputError` where it is unreadable.

    `like` is the table, as read, that a model was fitted to: columns of the same name get its kinds, scale,
    missing codes and levels, and its encoding, decimal mark and date order where this file leaves them open.
    A doubtful column that is not `needed` is left as text, with a notice instead of a question; by
    default all are needed, or all that `like` has. `shared_options` may name columns that only other
    files have.
    """
    with _opened(path) as (file, name):
        return _read(file, name, options, like, needed, shared_options=shared_options)


def read_bytes(
    data: bytes,
    name: str,
    options: ReadOptions | None = None,
    *,
    like: Table | None = None,
    asks_encoding: bool = False,
) -> FileTable:
    """As `read_table`, for an upload or pasted cells. Unasked, text that is not Unicode is Windows-1252."""
    return _read(io.BytesIO(data), name, options, like, None, asks_encoding)


def read_new_rows(
    file: str | Path | tuple[bytes, str],
    options: ReadOptions | None = None,
    *,
    like: Table,
    needed: Callable[[str], bool] | None = None,
    asks_encoding: bool = False,
) -> NewRows:
    """As `read_table`, for a file to score: no row is left out. `file` is a path, or bytes and their name."""
    with _path_or_bytes(file) as (opened, name), _naming(name):
        options = replace(options or ReadOptions(), keep_row_names=True)
        source = _source(opened, name, options, like, asks_encoding, every_row=True)
        source, own_names = with_our_names(source, like, options)
        rows = new_rows(source, like, needed or like.frame.__contains__)
        return replace(rows, written=rows.written.rename(columns=own_names)) if own_names else rows


def read_source(
    file: str | Path | tuple[bytes, str],
    options: ReadOptions | None = None,
    *,
    like: Table,
    asks_encoding: bool = False,
) -> Source:
    """A file's columns under its own names, before their cells are read."""
    with _path_or_bytes(file) as (opened, name), _naming(name):
        return _source(opened, name, options or ReadOptions(), like, asks_encoding)


def read_like(table: Table, like: Table, columns: Collection[str]) -> Table:
    """Those of `columns` that `table` has, as if it had been read with `like`. Refuses another unit."""
    ours, theirs = reading_of(like), reading_of(table)
    if ours is not theirs and not (theirs and theirs.like):
        names = [name for name in columns if name in table.frame]
        table = conformed(table, like, names, _inheriting(ReadOptions(), like))
    refuse_other_units(table, ours, columns)
    return table


def _path_or_bytes(file: str | Path | tuple[bytes, str]) -> AbstractContextManager[tuple[BinaryIO, str]]:
    return nullcontext((io.BytesIO(file[0]), file[1])) if isinstance(file, tuple) else _opened(file)


@contextmanager
def _opened(path: str | Path) -> Iterator[tuple[BinaryIO, str]]:
    try:
        with Path(path).open("rb") as opened:
            file = opened if opened.seekable() else io.BytesIO(opened.read(limits.MOST_BYTES + 1))
            yield file, os.fsencode(Path(path).name).decode(errors="replace")  # it will be saved as UTF-8
    except OSError as error:
        raise InputError(f"Cannot open {quoted(str(path))}: {error.strerror}.") from error


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Question:
        raise
    except InputError as error:
        raise InputError(f"Cannot read {quoted(name)}. {error}") from error
    except MemoryError as error:
        raise InputError(f"Cannot read {quoted(name)}. {limits.out_of_memory()}") from error


def _read(
    file: BinaryIO,
    name: str,
    options: ReadOptions | None,
    like: Table | None,
    needed: Callable[[str], bool] | None,
    asks_encoding: bool = False,
    shared_options: bool = False,
) -> FileTable:
    with _naming(name):
        needed = needed or (lambda column: like is None or column in like.frame)
        options = options or ReadOptions()
        source = _source(file, name, options, like, asks_encoding)
        if shared_options:
            present, said = set(column_names(source.columns, like)), source.reading.options
            said = replace(said, columns=tuple(one for one in said.columns if one.name in present))
            source = replace(source, reading=replace(source.reading, options=said))
        return assembled(source if like is None else with_our_names(source, like, options)[0], like, needed)


def _inheriting(options: ReadOptions, like: Table | None) -> ReadOptions:
    """What the user said about the values in the earlier file holds for this one too."""
    earlier = reading_of(like) if like is not None else None
    if earlier is None:
        return options
    said = earlier.options
    return replace(
        options,
        missing=tuple(dict.fromkeys((*said.missing, *options.missing))),
        value_labels=said.value_labels and options.value_labels,
        user_missing=said.user_missing and options.user_missing,
        columns=tuple({column.name: column for column in (*said.columns, *options.columns)}.values()),
    )


def _source(
    file: BinaryIO,
    name: str,
    options: ReadOptions,
    like: Table | None,
    asks_encoding: bool,
    every_row: bool = False,
) -> Source:
    request = Request(name, _inheriting(options, like), every_row, asks_encoding)
    if like is not None:
        known = {*like.columns, *dict(options.renames)}
        request = replace(request, like=like.name, known=known, earlier=reading_of(like))
    return source_of(file, request)
