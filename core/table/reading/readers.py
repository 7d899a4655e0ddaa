"""From a file's bytes to its named columns, by way of its format's reader."""

import io
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import BinaryIO

from ...errors import InputError
from .formats.arff import arff_source
from .formats.encodings import USUAL, decoded, which_encoding
from .formats.packed import unpacked
from .formats.signatures import format_of
from .formats.text import text_grid
from .layout.data_rows import laid_out, with_every_row
from .limits import check_size
from .options import ReadOptions
from .record import LABELLED, OF_TABLES, WORKBOOKS, Format, Reading
from .source import Source

# Formats whose columns come with names: the module, and its function from a file and a reading to a `Source`.
_TYPED: dict[Format, tuple[str, str]] = {
    **dict.fromkeys(LABELLED, (".formats.labelled", "labelled_source")),
    "parquet": (".formats.parquet", "parquet_source"),
    **dict.fromkeys(("rds", "rdata"), (".formats.r_data", "r_source")),
    "sqlite": (".formats.sqlite", "sqlite_source"),
    "json": (".formats.json_records", "json_source"),
}
_LARGE = 10_000_000  # bytes


@dataclass(frozen=True)
class Request:
    name: str
    options: ReadOptions
    every_row: bool = False  # as for rows to score
    asks_encoding: bool = False  # where it would otherwise be guessed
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
    has_layout = reading.format in ("text", *WORKBOOKS)
    if not has_layout and (options.header_row is not None or options.skip_rows):
        raise InputError("A header row and rows to skip can be chosen only for text and workbooks.")
    if reading.format in ("text", "arff"):
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        text = decoded(data := file.read(size), options, earlier)  # with a size, it is copied only once
        if text.doubtful and request.asks_encoding:
            raise which_encoding(data, options)
        if reading.format == "arff":
            return arff_source(text, reading)
        grid, reading = text_grid(text, reading, earlier, keeps_spaces=request.every_row)
    elif has_layout:
        from .isolation import isolated

        grid, reading = isolated(".formats.workbook", "sheet_grid", file, reading)
    else:
        return _typed_source(file, reading, request)
    return (with_every_row if request.every_row else laid_out)(grid, reading, request.known)


def _typed_source(file: BinaryIO, reading: Reading, request: Request) -> Source:
    from .isolation import isolated

    options, earlier = reading.options, request.earlier
    if earlier and earlier.format == reading.format and not options.encoding:
        reading = replace(reading, options=replace(options, encoding=earlier.options.encoding))
    # Copying it to a child and back would take longer than reading it. No upload is on the disk.
    if (
        reading.format == "parquet"
        and not isinstance(file, io.BytesIO)
        and file.seek(0, io.SEEK_END) > _LARGE
    ):
        from .formats.parquet import parquet_source

        return parquet_source(file, reading)
    source: Source = isolated(*_TYPED[reading.format], file, reading)
    if (words := source.reading.doubtful_words) and request.asks_encoding:
        raise which_encoding(words.encode(USUAL, "replace"), options)
    return source
