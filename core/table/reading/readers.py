"""From a file's bytes to its named columns, by way of its format's reader."""

import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, BinaryIO

from ...errors import InputError
from .formats import format_of
from .layout import laid_out, with_every_row
from .limits import check_size
from .options import ReadOptions
from .packed import unpacked
from .record import LABELLED, OF_TABLES, WORKBOOKS, Format, Reading
from .source import Source
from .text import text_grid

# Formats whose columns come with names: the module, and its function from a file and a reading to a `Source`.
_TYPED: dict[Format, tuple[str, str]] = {
    **dict.fromkeys(LABELLED, ("labelled", "labelled_source")),
    "parquet": ("parquet", "parquet_source"),
}


@dataclass(frozen=True)
class Request:
    name: str
    options: ReadOptions
    every_row: bool = False  # as for rows to score
    # Of the table that this one is read like.
    like: str | None = None
    known: Collection[str] = ()
    earlier: Reading | None = None


def source_of(file: BinaryIO, request: Request) -> Source:
    check_size(file.seek(0, io.SEEK_END))
    file.seek(0)
    inner = unpacked(file, request.options)
    reading = Reading(request.name, format_of(inner.file), inner.options, like=request.like)
    with inner.asking():
        source = _source(inner.file, reading, request)
    return replace(source, reading=inner.recorded(source.reading))


def _source(file: BinaryIO, reading: Reading, request: Request) -> Source:
    options, earlier = reading.options, request.earlier
    if options.sheet is not None and reading.format not in OF_TABLES:
        raise InputError("It is not a workbook, so it has no sheets or tables to choose from.")
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if reading.format == "text":
        # With a size, it is copied only once.
        grid, reading = text_grid(file.read(size), reading, earlier, keeps_spaces=request.every_row)
    elif reading.format in WORKBOOKS:
        grid, reading = _call("workbook", "sheet_grid", file, reading)
    else:
        if options.header_row is not None or options.skip_rows:
            raise InputError("A header row and rows to skip can be chosen only for text and workbooks.")
        if earlier and earlier.format == reading.format and not options.encoding:
            reading = replace(reading, options=replace(options, encoding=earlier.options.encoding))
        source: Source = _call(*_TYPED[reading.format], file, reading)
        return source
    return (with_every_row if request.every_row else laid_out)(grid, reading, request.known)


def _call(module: str, function: str, *arguments: Any) -> Any:
    """A format's library is imported only when one of its files turns up."""
    return getattr(import_module(f".{module}", __package__), function)(*arguments)
