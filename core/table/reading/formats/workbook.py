"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ....errors import InputError, quoted
from ...columns import level_name
from .. import limits
from ..layout.grid import Grid
from ..limits import check_memory, check_shape
from ..record import Format, Reading
from .cell_formats import column_formats, column_number, counts_from_1904
from .formulas import uncomputed_formulas
from .signatures import unreadable
from .tables import table_named

_BYTES_A_CELL = 64
_BYTES_A_BYTE = 40  # of its unpacked parts
_MOST_COMPRESSION = 600  # a sheet of noughts and ones is nearly all markup
_MOST_BLANK_CELLS = 16_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,8})"[^>/]*>')
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_LOCKED = "This workbook is protected by a password. Save a copy without one."


def sheet_grid(file: BinaryIO, reading: Reading) -> tuple[Grid, Reading]:
    with _opened(file, reading.format) as (workbook, names):
        tells_merges = reading.format in ("xlsx", "xls")
        sheet = _chosen_sheet(workbook, names, reading.options.sheet, tells_merges)
        ranges = sheet.merged_cell_ranges if tells_merges else ()
        merges = tuple(
            (left + 1, top + 1, bottom + 1) for (top, left), (bottom, right) in ranges if left == right
        )
        grid = _grid(sheet, merges)
        if counts_from_1904(file, reading.format):
            reading = replace(reading, day_zero="1904-01-01")
        if reading.format == "xlsx":
            grid = replace(grid, shown_as=column_formats(file, sheet.name))
            reading = replace(reading, uncomputed=uncomputed_formulas(file, sheet.name))
        return grid, replace(reading, sheet=sheet.name, sheets=tuple(names), merged_cells=merges)


def first_rows(
    file: BinaryIO, kind: Format, wanted: str | None, count: int
) -> tuple[list[str], list[list[str]]]:
    """The names of the sheets, and the top of one."""
    with _opened(file, kind) as (workbook, names):
        sheet = _chosen_sheet(workbook, names, wanted)
        rows = sheet.to_python(skip_empty_area=False, nrows=count) if sheet.height else []
        return names, [list(map(_text, row)) for row in rows]


@contextmanager
def _opened(file: BinaryIO, kind: Format) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    try:
        if kind != "xls":
            _check_parts(file)
        elif _ENCRYPTED in file.read():
            raise InputError(_LOCKED)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as workbook:
            sheets = workbook.sheets_metadata
            yield workbook, [sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet]
    except PasswordError as error:
        raise InputError(_LOCKED) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise unreadable("workbook") from error


def _check_parts(file: BinaryIO) -> None:
    """A sheet is loaded as a full rectangle, so one cell in a far corner could take all the memory."""
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.check_unpacked(
            unpacked, sum(part.compress_size for part in archive.infolist()), _MOST_COMPRESSION
        )
        limits.on_expecting(_BYTES_A_BYTE * unpacked)
        for part in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
                continue
            rows = columns = filled = 0
            with archive.open(part) as xml:
                text = b""
                while block := xml.read(1 << 22):
                    text = text[-200:] + block
                    if cells := _FILLED_CELL.findall(text):
                        rows, filled = max(rows, int(cells[-1][1])), filled + len(cells)
                        columns = max(columns, *map(column_number, {letters for letters, _ in cells}))
            if rows * columns > max(_MOST_BLANK_CELLS, 100 * filled):
                raise InputError(
                    f"A sheet reaches over {rows:,} rows and {columns:,} columns, nearly all blank. "
                    "Delete the stray cells far below or beside the table, or copy it to a new workbook."
                )
            check_memory(rows, columns, _BYTES_A_CELL)


def _chosen_sheet(
    workbook: CalamineWorkbook, names: list[str], wanted: str | None, merges: bool = False
) -> CalamineSheet:
    """Unless told, the first visible sheet that is not a page of notes beside a far larger table."""
    if wanted is not None:
        wanted = table_named(wanted, names, "sheet")
        return workbook.get_sheet_by_name(wanted, load_merged_cells=merges)
    hidden = {sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sheets = [
        workbook.get_sheet_by_name(name, load_merged_cells=merges) for name in names if name not in hidden
    ]
    if not sheets:
        raise InputError("This workbook has no visible sheet of cells.")
    largest = max(sheet.height * sheet.width for sheet in sheets)
    return next(sheet for sheet in sheets if sheet.height * sheet.width >= largest / 4)


def _grid(sheet: CalamineSheet, merges: Iterable[tuple[int, int, int]]) -> Grid:
    if not sheet.height:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty.")
    check_shape(0, sheet.width)
    columns, stored = [], []
    rows = sheet.to_python(skip_empty_area=False)
    for column, top, bottom in merges:
        # A cell merged down a column is stored in its top row alone, but speaks for them all.
        if top <= len(rows) and column <= len(rows[top - 1]):
            for row in filter(lambda row: any(cell != "" for cell in row), rows[top:bottom]):
                row[column - 1] = rows[top - 1][column - 1]
    for cells in zip(*rows, strict=True):
        texts = [cell if isinstance(cell, str) else _text(cell) for cell in cells]
        columns.append(pa.chunked_array([texts], pa.string()))
        numbers = {text for text, cell in zip(texts, cells, strict=True) if isinstance(cell, float)}
        stored.append(pa.array(numbers, pa.string()))
    return Grid(columns, stored)


def _text(cell: object) -> str:
    return cell.isoformat(sep=" ") if isinstance(cell, datetime.datetime) else level_name(cell)
