"""From a file to a table. The browser and the command line share this reader.

A format's module gives named columns (text and sheets by way of a grid and its layout), and `assemble`
reads those that are still text. The libraries for other formats are imported only when one turns up.
"""

import io
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ...errors import InputError, quoted
from ..table import Table
from . import limits
from .assemble import assembled
from .formats import format_of
from .layout import laid_out
from .options import ColumnOptions, ReadOptions
from .questions import Choice, Question
from .record import LABELLED, WORKBOOKS, ColumnReading, FileTable, Reading, reading_of
from .source import Source
from .text import text_grid

__all__ = [
    "Choice",
    "ColumnOptions",
    "ColumnReading",
    "FileTable",
    "Question",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_table",
    "reading_of",
]


def read_table(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    like: Table | None = None,
    needed: Callable[[str], bool] | None = None,
) -> FileTable:
    """Raises a `Question` where the file is ambiguous, and any other `InputError` where it is unreadable.

    `like` is the table, as read, that a model was fitted to: columns of the same name get its kinds and
    its spelling of levels, and its decimal mark and date order where this file leaves them open.
    A doubtful column that is not `needed` is left as text, with a notice instead of a question; by
    default all are needed, or all that `like` has.
    """
    try:
        with Path(path).open("rb") as opened:
            file = opened if opened.seekable() else io.BytesIO(opened.read(limits.MOST_BYTES + 1))
            name = os.fsencode(Path(path).name).decode(errors="replace")  # it will be saved as UTF-8
            return _read(file, name, options, like, needed)
    except OSError as error:
        raise InputError(f"Cannot open {quoted(str(path))}: {error.strerror}.") from error


def read_bytes(
    data: bytes, name: str, options: ReadOptions | None = None, *, like: Table | None = None
) -> FileTable:
    """As `read_table`, for an upload or pasted cells."""
    return _read(io.BytesIO(data), name, options, like, None)


def _read(
    file: BinaryIO,
    name: str,
    options: ReadOptions | None,
    like: Table | None,
    needed: Callable[[str], bool] | None,
) -> FileTable:
    try:
        limits.check_size(size := file.seek(0, io.SEEK_END))
        file.seek(0)
        reading = Reading(name, format_of(file), _inheriting(options or ReadOptions(), like))
        needed = needed or (lambda column: like is None or column in like.frame)
        return assembled(_source(file, size, reading, like), like, needed)
    except Question:
        raise
    except InputError as error:
        raise InputError(f"Cannot read {quoted(name)}. {error}") from error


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


def _source(file: BinaryIO, size: int, reading: Reading, like: Table | None) -> Source:
    options = reading.options
    if options.sheet is not None and reading.format not in WORKBOOKS:
        raise InputError("It is not a workbook, so it has no sheets.")
    if reading.format in (*LABELLED, "parquet") and (options.header_row is not None or options.skip_rows):
        raise InputError("A header row and rows to skip can be chosen only for text and workbooks.")
    if reading.format == "parquet":
        from .parquet import parquet_source

        return parquet_source(file, reading)
    if reading.format in LABELLED:
        from .labelled import labelled_source

        return labelled_source(file, reading)
    if reading.format == "text":
        grid, reading = text_grid(file.read(size), reading)  # with its size, a large file is copied once
    else:
        from .workbook import sheet_grid

        grid, reading = sheet_grid(file, reading)
    return laid_out(grid, reading, set(like.columns if like is not None else ()))
