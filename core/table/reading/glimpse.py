"""A file's top left corner as it stands, for choosing options, even when it cannot be read."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from .formats.encodings import decoded
from .formats.packed import members_of, unpacked
from .formats.signatures import format_of
from .formats.text import first_lines
from .options import ReadOptions
from .record import WORKBOOKS, Format

_ROWS = 12
_BYTES = 1 << 20
_CHARACTERS = 160


@dataclass(frozen=True)
class Glimpse:
    format: Format | None  # None for a file of the wrong kind
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()  # from row 1


def glimpse(data: bytes, options: ReadOptions) -> Glimpse:
    file, kind = io.BytesIO(data), None
    tables: Sequence[str] = ()
    lines: list[str] = []
    try:
        tables = members_of(file)
        inner = unpacked(file, options, _BYTES)
        start = inner.file.read(_BYTES)
        if not start.strip():
            return Glimpse(None)
        if start.startswith((b"PK", b"\xd0", b"SQLite")):  # a workbook or database has to be whole
            inner = unpacked(file, options)
        kind = format_of(inner.file)
        if kind in ("text", "arff"):
            whole_lines = start if len(start) < _BYTES else _whole_lines(start)
            lines = first_lines(decoded(whole_lines, options), _ROWS)
        elif kind in WORKBOOKS:
            from .isolation import isolated

            sheets, rows = isolated(
                ".formats.workbook", "first_rows", inner.file, kind, inner.options.sheet, _ROWS
            )
            tables = inner.tables(sheets)
            lines = [" | ".join(row).rstrip(" |") for row in rows]
        elif kind == "sqlite":
            from .isolation import isolated

            tables = inner.tables(isolated(".formats.sqlite", "table_names", inner.file))
    except InputError:
        pass  # reading the file says why
    return Glimpse(kind, tuple(tables), tuple(line.rstrip("\r\n")[:_CHARACTERS] for line in lines))


def _whole_lines(start: bytes) -> bytes:
    """Never cut inside a character, which in UTF-16 has an even number of bytes."""
    end = max(start.rfind(b"\n"), start.rfind(b"\r"), 0)
    return start[: end + end % 2] or start
