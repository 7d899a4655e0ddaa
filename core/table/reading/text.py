"""From the bytes of a text file to its cells. The first rows settle the dialect; pyarrow reads the rest."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from ...errors import InputError, quoted
from . import limits
from .dialect import Dialect, dialect_of
from .formats import wrong_kind
from .grid import Grid, blocks_of, stacked
from .options import ONE_COLUMN, WHITESPACE, ReadOptions
from .questions import Choice, Question
from .record import Reading

HEAD_ROWS = 200

_SAMPLE_BYTES = 500_000
_BLOCK = 1 << 19
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def text_grid(data: bytes, reading: Reading) -> tuple[Grid, Reading]:
    data, encoding = _as_utf8(data, reading.options.encoding)
    if not re.search(rb"\S", data):
        raise InputError("The file is empty.")
    line_ends = _count(data, "\n") or _count(data, "\r")
    if line_ends > limits.MOST_ROWS + HEAD_ROWS:
        limits.check_shape(line_ends - 1, 0)
    dialect = dialect_of(_sample(data), reading.options)
    ends_mid_line = not data.endswith((b"\n", b"\r"))
    blocks, stripped = _blocks(data, line_ends + ends_mid_line, dialect, reading.options)
    bare_na = data.startswith(b'"') and b"N" in data and b'"NA"' not in data
    grid = Grid(stacked(blocks), (), ends_mid_line, dialect.separator == WHITESPACE, bare_na)
    return grid, replace(
        reading,
        encoding=encoding,
        separator=dialect.separator,
        quote=dialect.quote,
        escape=dialect.escape,
        padded=_is_padded(data[:stripped], dialect.separator),
    )


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None and _is_utf8(data):  # a large file is spared two copies
        data, encoding = data.removeprefix(codecs.BOM_UTF8), "utf_8"
    else:
        if encoding is None:
            match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
            encoding = next(
                (name for name in _ENCODINGS if any(name in m.could_be_from_charset for m in match)), ""
            )
        if not encoding:
            raise InputError(
                "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is text, choose its encoding."
            )
        try:
            data = data.decode(encoding).removeprefix("\ufeff").encode()
        except LookupError as error:
            raise InputError(f"There is no text encoding named {quoted(encoding)}.") from error
        except UnicodeError as error:
            raise InputError(f"The file is not text in the encoding {quoted(encoding)}.") from error
    if len(_CONTROL.findall(data[:4096])) > max(2, len(data[:4096]) / 20):
        raise wrong_kind("a binary file, or text whose encoding must be chosen")
    return data.removesuffix(b"\x1a"), encoding  # DOS's end-of-file mark


def _count(data: bytes, mark: str) -> int:
    """Several times as fast as `bytes.count`."""
    codes = np.frombuffer(data, np.uint8)
    return sum(
        int(np.count_nonzero(codes[at : at + _BLOCK] == ord(mark))) for at in range(0, len(data), _BLOCK)
    )


def _is_utf8(data: bytes) -> bool:
    ends = pa.array([0, len(data)]).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def first_lines(data: bytes, encoding: str | None, count: int) -> list[str]:
    return list(islice(_lines(_as_utf8(data, encoding)[0]), count))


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


def _blocks(
    data: bytes, line_count: int, dialect: Dialect, options: ReadOptions
) -> tuple[list[list[pa.Array]], int]:
    """The cells, and how many bytes went through `Dialect.rows`, which drops padding."""
    consumed: list[int] = []

    def measured() -> Iterator[str]:
        for line in _lines(data):
            consumed.append(len(line.encode()))
            yield line

    head = list(islice(_rows(measured(), dialect, options), HEAD_ROWS))
    blocks = list(blocks_of(iter(head)))
    if (start := sum(consumed)) == len(data):
        return blocks, start
    bulk = _bulk(data, start, max(map(len, head[-20:])), dialect)
    # Fewer rows than lines means line breaks inside quotation marks, which need the strict reader.
    if bulk is not None and bulk.num_rows == line_count - len(consumed):
        return [*blocks, *(batch.columns for batch in bulk.to_batches())], start
    return list(blocks_of(_rows(_lines(data), dialect, options))), len(data)


def _is_padded(data: bytes, separator: str) -> bool:
    edges = filter(None, (separator.encode(), b"\n", b"\r"))
    return data.startswith(b" ") or any(edge + b" " in data or b" " + edge in data for edge in edges)


def _rows(lines: Iterator[str], dialect: Dialect, options: ReadOptions) -> Iterator[list[str]]:
    count = 0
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


def _bulk(data: bytes, start: int, width: int, dialect: Dialect) -> pa.Table | None:
    """The rest of a regular file. None if its rows differ in length or need more care."""
    quote = dialect.quote.encode()
    if dialect.separator in (ONE_COLUMN, WHITESPACE) or dialect.escape or not width:
        return None
    if quote and data.find(quote, start) >= 0:
        last_line = data[data.rfind(b"\n", 0, -2) :]
        if last_line.count(quote) % 2 or data.find(f"{dialect.separator} ".encode() + quote, start) >= 0:
            return None
    names = [str(at) for at in range(width)]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quote or False, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
