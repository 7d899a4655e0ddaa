"""Totals and notes below a table."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Floats, Ints
from ...columns import is_number
from ..record import RowReason
from ..values.cells import matches
from ..vocabulary import LOOKS_LIKE_VALUE, MISSING_AMONG_NUMBERS, NO_ANSWER, NOTE, SUMMARY, TOTAL
from .grid import Grid, blank
from .header import Head

FOOT_ROWS = 30  # how far up from the end totals and notes are looked for

_PLAIN_NUMBER = r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$"
_WORD = re.compile(r"[^\W\d]{3}")


def footer(grid: Grid, kept: Flags, head: Head) -> Iterator[tuple[int, RowReason]]:
    """Totals and notes, from the last row up to the first that is data."""
    data = np.flatnonzero(kept)
    statistics, has_notes = _statistics_under_a_gap(grid, data, head), False
    for at in data[1:][::-1][:FOOT_ROWS].tolist():
        if at in statistics:
            yield at, "totals"
            continue
        filled = {column: cell for column, cell in enumerate(grid.row(at)) if cell}
        if not filled:
            return
        column, label = next(iter(filled.items()))
        among_numbers = column in head.numeric
        words = {other: cell for other, cell in filled.items() if other not in head.numeric}
        lacks_words = len(words) == 1 and head.usual_count - len(head.numeric) > 1
        if label.lower() in ("min", "max"):  # people's names too; a true extreme is some other row's value
            numbers = (other for other in filled if other in head.numeric)
            lacks_words = lacks_words and all(
                _recurs(grid.columns[other], filled[other]) for other in numbers
            )
        is_total = TOTAL.fullmatch(label) or (
            SUMMARY.fullmatch(label)
            and (among_numbers or lacks_words or _is_average_of_cases(grid, column, label))
        )
        if is_total and not any(_recurs(grid.columns[other], cell) for other, cell in words.items()):
            yield at, "totals"
        elif _is_note(label, len(filled), head.usual_count, among_numbers, not kept[at - 1]) or (
            _is_spread_note(grid, filled, head, has_notes)
        ):
            has_notes = True
            yield at, "note"
        else:
            return


def _recurs(cells: pa.ChunkedArray, text: str) -> bool:
    """As a level does, and the label of a totals row does not."""
    return text not in MISSING_AMONG_NUMBERS and bool(pc.sum(pc.equal(cells, text)).as_py() > 1)


def _is_average_of_cases(grid: Grid, column: int, label: str) -> bool:
    """Below a column of names, where it cannot be a rating."""
    distinct = pc.count_distinct(grid.columns[column]).as_py()
    return label.lower().startswith("average") and distinct > max(7, len(grid) / 2)


def _is_note(label: str, filled: int, usual: int, among_numbers: bool, after_gap: bool) -> bool:
    if filled >= usual:
        return False
    if NOTE.match(label) and not re.fullmatch(r"#\S+", label):
        return filled <= max(1, usual / 2)
    is_prose = bool(_WORD.search(label)) and (among_numbers or after_gap or label.count(" ") > 2)
    return filled == 1 and is_prose


def _is_spread_note(grid: Grid, filled: dict[int, str], head: Head, above_a_note: bool) -> bool:
    """Words across several cells, none of which is a value, a level or a way of giving no answer."""
    if len(filled) >= head.usual_count or not _WORD.search(" ".join(filled.values())):
        return False
    for column, cell in filled.items():
        is_answer = LOOKS_LIKE_VALUE.fullmatch(cell) or NO_ANSWER.fullmatch(cell) or re.search(r"\d", cell)
        if is_answer or cell.lower() in MISSING_AMONG_NUMBERS or _recurs(grid.columns[column], cell):
            return False
    if any(column in head.numeric for column in filled):
        return True
    # Under a column of names, a lone word is one more name.
    return above_a_note and all(pc.count_distinct(grid.columns[at]).as_py() < len(grid) / 2 for at in filled)


def _statistics_under_a_gap(grid: Grid, data: Ints, head: Head) -> list[int]:
    """Rows below the last empty one, if each number in them is a sum, mean, count or the like of its column.

    A case can hold a column's lowest or highest value too, so some number must be unlike any case's.
    """
    gaps = np.flatnonzero(np.diff(data) > 1)
    if not len(gaps) or not 0 < len(data) - gaps[-1] - 1 <= min(FOOT_ROWS, gaps[-1] / 2):
        return []
    body, rows = data[: gaps[-1] + 1], data[gaps[-1] + 1 :].tolist()
    cells = [grid.row(at) for at in rows]
    novel = 0
    for at, column in enumerate(grid.columns):
        written = [row[at] for row in cells if row[at]]
        if any(_recurs(column, cell) for cell in written if not is_number(cell)):
            return []
        if at in head.numeric and (numbers := list(filter(is_number, written))):
            above = column.take(body)
            values = pc.cast(above.filter(matches(above, _PLAIN_NUMBER)), pa.float64()).to_numpy()
            if not len(values) or not all(_is_statistic(cell, values) for cell in numbers):
                return []
            finest = max(map(_decimals, above.unique().drop_null().to_pylist()))
            novel += sum(
                not values.min() <= float(cell) <= values.max() or _decimals(cell) > finest
                for cell in numbers
            )
    lacks_a_cell = any(
        not blank(column.take(body)).any()
        for at, column in enumerate(grid.columns)
        if not all(row[at] for row in cells)
    )
    return rows if novel > 1 or (novel and lacks_a_cell) else []


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])


def _is_statistic(cell: str, values: Floats) -> bool:
    """A mean or a deviation may have been rounded to the decimals shown, but not to a whole number."""
    exact = [
        values.sum(),
        values.min(),
        values.max(),
        np.median(values),
        len(values),
        np.count_nonzero(values),
    ]
    spread = [values.std(ddof=ddof) for ddof in range(min(2, len(values)))]
    rounding = 0.5 * 10.0 ** -_decimals(cell) if _decimals(cell) else 0
    return bool(
        np.isclose(np.array(exact), float(cell), 1e-9, 0).any()
        or np.isclose([values.mean(), *spread], float(cell), 1e-9, rounding).any()
    )
