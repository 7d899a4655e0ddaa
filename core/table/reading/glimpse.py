"""A file's top left corner as it stands, for choosing options, even when it cannot be read."""

import io
from dataclasses import dataclass

from ...errors import InputError
from .formats import format_of
from .options import ReadOptions
from .record import WORKBOOKS, Format
from .text import first_lines

_ROWS = 12
_CHARACTERS = 160


@dataclass(frozen=True)
class Glimpse:
    format: Format | None  # None for a file of the wrong kind
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()  # from row 1


def glimpse(data: bytes, options: ReadOptions) -> Glimpse:
    file, kind = io.BytesIO(data), None
    sheets: list[str] = []
    lines: list[str] = []
    try:
        kind = format_of(file) if data.strip() else None
        if kind == "text":
            lines = first_lines(data, options.encoding, _ROWS)
        elif kind in WORKBOOKS:
            from .workbook import first_rows

            sheets, rows = first_rows(file, kind, options.sheet, _ROWS)
            lines = [" | ".join(row).rstrip(" |") for row in rows]
    except InputError:
        pass  # reading the file says why
    return Glimpse(kind, tuple(sheets), tuple(line.rstrip("\r\n")[:_CHARACTERS] for line in lines))
