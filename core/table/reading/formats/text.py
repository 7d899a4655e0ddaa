"""From the bytes of a text file to its cells. The first rows settle the dialect; pyarrow reads the rest."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ....errors import InputError
from ....jobs import checkpoint
from .. import limits
from ..layout.grid import Grid, blocks_of, stacked
from ..options import ONE_COLUMN, SEPARATORS, WHITESPACE, ReadOptions
from ..questions import Choice, Question
from ..record import Reading
from .dialect import Dialect, dialect_of
from .encodings import Decoded

HEAD_ROWS = 200

_SAMPLE_BYTES = 500_000
_CACHED = 1 << 18
_MOST_BLANK = 1 << 20  # lines, as many as a spreadsheet has
_SHORTEST_STRETCH, _LONGEST_STRETCH = 1 << 18, 1 << 26  # bytes
_LINE_END = re.compile(rb"\r\n?|\n")


def text_grid(
    text: Decoded, reading: Reading, earlier: Reading | None = None, keeps_spaces: bool = False
) -> tuple[Grid, Reading]:
    """`earlier` is the training file's reading, whose separator holds where it can."""
    data = text.utf8.removesuffix(b"\x1a")  # DOS's end-of-file mark
    if not re.search(rb"\S", data):
        raise InputError("The file is empty.")
    _check_not_nearly_blank(data)
    lines, options = _sample(data), reading.options
    # One that the user had to name, since it is none of those that are looked for.
    unusual = earlier.separator if earlier and earlier.separator not in SEPARATORS.values() else None
    if unusual and options.separator is None and unusual in lines[-1]:
        options = replace(options, separator=unusual)
    dialect = replace(dialect_of(lines, options), keeps_spaces=keeps_spaces)
    ends_mid_line = not data.endswith((b"\n", b"\r"))
    blocks, padded = _blocks(data, dialect, reading.options)
    bare_na = data.startswith(b'"') and b"N" in data and not _count(data, b'"NA"', 0, len(data))
    grid = Grid(stacked(blocks), (), ends_mid_line, dialect.separator == WHITESPACE, bare_na)
    return grid, replace(
        reading,
        encoding=text.encoding,
        doubtful_words=text.doubtful,
        separator=dialect.separator,
        quote=dialect.quote,
        escape=dialect.escape,
        padded=padded,
    )


def _check_not_nearly_blank(data: bytes) -> None:
    """Blank lines take the slow reader, and a few kilobytes can unpack to millions of them."""
    codes = np.frombuffer(data, np.uint8)
    if len(data) > _MOST_BLANK and np.mean(codes[::101] <= ord(" ")) > 0.9:  # a sample rules out most files
        lines = _line_count(data, 0, len(data))
        if lines > max(_MOST_BLANK, 10 * len(data.translate(None, b" \t\r\n"))):
            raise InputError(f"It has {lines:,} lines, and nearly all are blank. Save it without those.")


def _count(data: bytes, text: bytes, start: int, stop: int) -> int:
    """Several times as fast as `bytes.count`, or as `bytes.find` among many quotation marks."""
    codes, count = np.frombuffer(data, np.uint8)[start:stop], 0
    for at in range(0, len(codes) - len(text) + 1, _CACHED):
        end = min(at + _CACHED, len(codes) - len(text) + 1)
        agree = (codes[at + place : end + place] == code for place, code in enumerate(text))
        count += int(np.count_nonzero(reduce(np.logical_and, agree)))
    return count


def _line_count(data: bytes, start: int, stop: int) -> int:
    ends = _count(data, b"\n", start, stop) or _count(data, b"\r", start, stop)
    return ends + (data[stop - 1] not in b"\n\r")


def _lines(data: bytes, start: int = 0) -> Iterator[str]:
    file = io.BytesIO(data)
    file.seek(start)
    return io.TextIOWrapper(file, "utf-8", newline="")


def first_lines(text: Decoded, count: int) -> list[str]:
    return list(islice(_lines(text.utf8), count))


def _sample(data: bytes) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in filter(str.strip, _lines(data)):
        lines.append(line[:_SAMPLE_BYTES])
        size += len(line)
        if len(lines) == HEAD_ROWS or size > _SAMPLE_BYTES:
            break
    if not lines:
        raise InputError("The file is empty.")
    return lines


def _blocks(data: bytes, dialect: Dialect, options: ReadOptions) -> tuple[list[list[pa.Array]], bool]:
    """The cells, and whether `Dialect.rows` may have dropped padding from any.

    pyarrow reads stretches of regular rows. A stretch that it cannot read is shortened, so that
    one odd row sends only its neighbours to the strict reader, which is far slower.
    """
    start = count = 0

    def measured() -> Iterator[str]:
        nonlocal start
        for line in _lines(data, start):
            start += len(line) if line.isascii() else len(line.encode())
            yield line

    def strictly(stop: int) -> Iterator[list[str]]:
        for row in _rows(measured(), count, dialect, options):
            yield row
            if start >= stop:
                return

    head = list(islice(strictly(len(data)), HEAD_ROWS))
    blocks, padded = list(blocks_of(iter(head))), _is_padded(data[:start], dialect.separator)
    count, width, size = len(head), max(map(len, head[-20:])), _LONGEST_STRETCH
    widest = len(blocks[0])
    while start < len(data):
        checkpoint()
        line_end = _LINE_END.search(data, start + size)
        first, stop = start, line_end.end() if line_end else len(data)
        if (bulk := _bulk(data, start, stop, width, dialect)) is not None:
            more = [batch.columns for batch in bulk.to_batches()]
            start, size = stop, min(2 * size, _LONGEST_STRETCH)
        elif min(size, stop - start) > _SHORTEST_STRETCH:
            size = min(size, stop - start) // 4
            continue
        else:
            more = list(blocks_of(strictly(stop)))
            padded = padded or _is_padded(data[first:start], dialect.separator)
        blocks += more
        count, widest = count + sum(len(block[0]) for block in more), max(widest, *map(len, more))
        if count > limits.MOST_ROWS + HEAD_ROWS:
            limits.check_shape(count + _line_count(data, start, len(data)) - 1, 0)
        limits.check_memory(count, widest, 4)
    return blocks, padded


def _is_padded(data: bytes, separator: str) -> bool:
    edges = filter(None, (separator.encode(), b"\n", b"\r"))
    return data.startswith(b" ") or any(edge + b" " in data or b" " + edge in data for edge in edges)


def _rows(lines: Iterator[str], count: int, dialect: Dialect, options: ReadOptions) -> Iterator[list[str]]:
    """`count` rows come before these."""
    try:
        for row in dialect.rows(lines):
            count += 1
            yield row
    except csv.Error as error:
        raise Question(
            f"A quotation mark in row {count + 1:,} is not closed at the end of its cell. "
            "The file may be cut short, or its quotation marks may be part of the text.",
            Choice("Read quotation marks as ordinary text", ("--quote", "none"), replace(options, quote="")),
        ) from error


def _bulk(data: bytes, start: int, stop: int, width: int, dialect: Dialect) -> pa.Table | None:
    """Whole lines of a regular file. None if their rows differ in length or need more care."""
    if dialect.separator in (ONE_COLUMN, WHITESPACE) or dialect.escape or not width:
        return None
    has_quotes = dialect.quote and data.find(dialect.quote.encode(), start, stop) >= 0
    if has_quotes and not _quotes_are_plain(data, start, stop, dialect):
        return None
    names = [str(at) for at in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:stop]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quote or False, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    # Fewer rows than lines means line breaks inside quotation marks, which need the strict reader.
    return None if has_quotes and table.num_rows != _line_count(data, start, stop) else table


def _quotes_are_plain(data: bytes, start: int, stop: int, dialect: Dialect) -> bool:
    """pyarrow takes a quotation mark after a space for text, and lets the last one stay open."""
    if _count(data, f"{dialect.separator} {dialect.quote}".encode(), start, stop):
        return False
    last_line = max(start - 1, data.rfind(b"\n", start, stop - 2))
    last_line = max(last_line, data.rfind(b"\r", last_line, stop - 2)) + 1
    try:
        list(dialect.rows(_lines(data[last_line:stop])))
    except csv.Error:
        return False
    return True
