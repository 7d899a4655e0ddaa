"""From a grid to named columns of data, with every other row and column accounted for."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Ints
from ....errors import InputError, counted
from ..formats.dialect import SEPARATOR_HINT
from ..formats.text import HEAD_ROWS
from ..options import ReadOptions
from ..questions import MOST_OFFERED, Question, skipping
from ..record import Reading, RowReason, RowsLeftOut
from ..source import Source, SourceColumn
from ..values.cells import tidy
from ..vocabulary import NOTE, TOTAL
from .footer import footer
from .grid import Grid, blank, flags, initials
from .header import Head, Header
from .surveys import with_questions

EMPTY_ROW = "the row is empty"

_EMPTY_ROWS_LISTED = 20
_NOT_CASES: dict[RowReason, str] = {
    "empty": EMPTY_ROW,
    "header": "it repeats the names of the columns",
    "totals": "it is a subtotal",
    "chosen": "you chose to skip it",
}
_SUBTOTAL = r"(?i)^\s*(sub-? ?total|zwischensumme|sous-total)\W*$"
_STARTS_SUBTOTAL = np.isin(np.arange(256), list(b"sSzZ \t\n\f\r"))


@dataclass(frozen=True)
class _Fitted:
    headings: list[str]  # each over its own column
    short_rows: int = 0
    misfits: Ints = field(default_factory=lambda: np.empty(0, int))  # a few rows with too many cells
    complaint: str = ""  # about those


class _Rows:
    """Which of the grid's rows are data, and why each of the others is not."""

    def __init__(self, count: int, options: ReadOptions) -> None:
        self.kept: Flags = np.ones(count, bool)
        self.left_out: dict[RowReason, Ints] = {}
        self._protected = [row - 1 for row in options.keep_rows]

    def leave_out(self, reason: RowReason, rows: Collection[int] | Ints) -> None:
        found = np.asarray(rows, int)
        found = found[self.kept[found] & ~np.isin(found, self._protected)]
        self.kept[found] = False
        if len(found):
            chosen = np.zeros(len(self.kept), bool)  # far quicker than a union, with millions of blank lines
            chosen[found] = chosen[self.left_out.get(reason, found)] = True
            self.left_out[reason] = np.flatnonzero(chosen)

    def record(self) -> tuple[RowsLeftOut, ...]:
        return tuple(
            RowsLeftOut(
                why, len(rows), tuple((rows[: _EMPTY_ROWS_LISTED if why == "empty" else None] + 1).tolist())
            )
            for why, rows in sorted(self.left_out.items(), key=lambda item: item[1][0])
        )


def _below_header(grid: Grid, options: ReadOptions, known: Collection[str]) -> tuple[_Rows, Head, Header]:
    for row in (options.header_row or 1, *options.skip_rows, *options.keep_rows):
        if len(grid) and not 1 <= row <= len(grid):
            raise InputError(f"There is no row {row:,}: the file has {counted(len(grid), 'row')}.")
    rows = _Rows(len(grid), options)
    rows.leave_out("empty", grid.blank_rows(range(len(grid.columns))))
    rows.leave_out("chosen", [row - 1 for row in options.skip_rows])
    if not rows.kept.any():
        raise InputError("There is nothing in it: every cell is empty.")
    stop = max(int(rows.kept.argmax()), options.header_row or 0) + HEAD_ROWS
    first_rows = grid.rows(0, stop)
    head = Head([row if rows.kept[at] else [""] * len(row) for at, row in enumerate(first_rows)])
    header = head.header(options.header_row, known)
    survey = with_questions(head, header, options.header_row)
    if not any(row - 1 in survey.rows for row in options.keep_rows):
        header = survey
    if header.names is not None:
        rows.kept[header.names] = False
    rows.leave_out("header", header.rows)
    rows.leave_out("title", range(header.data))
    return rows, head, header


def laid_out(grid: Grid, reading: Reading, known: Collection[str]) -> Source:
    """The grid's data under its header, with a record of each row and column left out."""
    options = reading.options
    rows, head, header = _below_header(grid, options, known)
    _leave_out_interruptions(grid, rows, header)
    _check_not_cut_short(grid, rows, options)
    for at, reason in footer(grid, rows.kept.copy(), head):
        rows.leave_out(reason, [at])
    data = np.flatnonzero(rows.kept)
    if not len(data):
        raise InputError("The file has column names but no rows of data.")
    fitted = _fitted_headings(grid, data, _headings(head, header, rows.kept), header)
    if len(fitted.misfits):
        raise Question(fitted.complaint, skipping(fitted.misfits + 1, options))
    reading = replace(reading, rows_left_out=rows.record())
    return _source(grid, rows.kept, header, fitted, reading)


def with_every_row(grid: Grid, reading: Reading, known: Collection[str]) -> Source:
    """Leaves out no row below the names. Those that cannot be cases are marked instead."""
    rows, head, header = _below_header(grid, reading.options, known)
    headings, top = (
        _headings(head, header, rows.kept),
        header.data if header.names is None else header.names + 1,
    )
    second_header = rows.left_out.pop("header", np.empty(0, int))
    _leave_out_interruptions(grid, rows, header)
    not_cases = {why: rows.left_out[reason] for reason, why in _NOT_CASES.items() if reason in rows.left_out}
    if header.is_survey:
        not_cases["it is part of the heading"], second_header = second_header, second_header[:0]
    if _is_cut_short(grid, rows, reading.options):
        not_cases["the file ends in the middle of it"] = np.array([len(grid) - 1])
    for at, reason in footer(grid, rows.kept.copy(), head):
        rows.leave_out(reason, [at] if reason == "note" else [])
    if top >= len(grid):
        raise InputError("The file has column names but no rows of data.")
    fitted = _fitted_headings(grid, np.flatnonzero(rows.kept), headings, header)
    not_cases["its cells do not line up with the columns"] = fitted.misfits
    above = grid.rows(0, top, tidied=False)
    if header.names is None:
        above.append([])
    elif fitted.headings != headings:  # R gave its row names no heading
        above[-1] = ["", *above[-1][:-1]]
    return replace(
        _source(grid, np.arange(len(grid)) >= top, header, fitted, reading),
        lines_above=tuple(tuple(line) for line in above if not (line and SEPARATOR_HINT.match(line[0]))),
        not_cases={why: places[places >= top] - top for why, places in not_cases.items()},
        notes=np.union1d(rows.left_out.get("note", []), second_header[second_header >= top]).astype(int)
        - top,
    )


def _source(grid: Grid, kept: Flags, header: Header, fitted: _Fitted, reading: Reading) -> Source:
    data = np.flatnonzero(kept)
    together = data[-1] - data[0] + 1 == len(data)
    columns = [
        SourceColumn(
            heading,
            at + 1,
            cells[data[0] : data[-1] + 1] if together else cells.filter(pa.array(kept)),
            grid.stored_numbers[at] if grid.stored_numbers else None,
            label=_label(header, at, heading),
            na_is_missing=grid.bare_na,
            shown_as=grid.shown_as.get(at + 1, ""),
        )
        for at, (heading, cells) in enumerate(zip(fitted.headings, grid.columns, strict=True))
    ]
    reading = replace(
        reading,
        header_row=0 if header.names is None else header.names + 1,
        first_row=int(data[0]) + 1,
        last_row=int(data[-1]) + 1,
        short_rows=fitted.short_rows,
        padded=reading.padded or (header.names is not None and grid.is_padded(header.names)),
    )
    return Source(columns, data + 1, reading)


def _label(header: Header, column: int, heading: str) -> str:
    label = tidy(header.labels[column]) if header.labels else ""
    return "" if label == tidy(heading) else label


def _leave_out_interruptions(grid: Grid, rows: _Rows, header: Header) -> None:
    """Comments, subtotals, and the header again where two exports were joined."""
    first = grid.columns[0]
    names = None if header.names is None else grid.row(header.names)
    if names is not None and header.names is not None:
        again = flags(pc.equal(first, first[header.names])) & rows.kept
        for column in grid.columns[1:]:
            if again.any() and (name := column[header.names]).is_valid:
                again &= flags(pc.equal(column, name))
        if sum(map(bool, names)) > 1:
            repeats = np.flatnonzero(again)
            rows.leave_out("header", repeats)
            for below in np.subtract(header.rows[1:], header.names).tolist() if header.is_survey else ():
                later, own = repeats[repeats + below < len(grid)] + below, grid.row(header.names + below)
                rows.leave_out("header", [at for at in later.tolist() if grid.row(at) == own])
    rows.leave_out("totals", np.flatnonzero(np.concatenate(list(map(_are_subtotals, first.chunks)))))
    comments = flags(pc.starts_with(first, "# ")) & rows.kept
    if comments.any() and len(grid.columns) > 1:
        alone = grid.blank_rows(range(1, len(grid.columns)))
        rows.leave_out("note", alone[comments[alone]])


def _are_subtotals(labels: pa.Array) -> Flags:
    if not _STARTS_SUBTOTAL.take(initials(labels)).any():  # spares most IDs and all numbers the search
        return np.zeros(len(labels), bool)
    return flags(pc.match_substring_regex(labels, _SUBTOTAL))


def _is_cut_short(grid: Grid, rows: _Rows, options: ReadOptions) -> bool:
    last = len(grid) - 1
    if not grid.ends_mid_line or not rows.kept[last] or last + 1 in options.keep_rows or rows.kept.sum() < 2:
        return False
    lengths = grid.lengths()[rows.kept]
    first = grid.row(last)[0]
    is_footer = NOTE.match(first) or TOTAL.fullmatch(first) or (lengths[-1] == 1 and first.count(" ") > 1)
    return bool(lengths[-1] < lengths[:-1].min() and not is_footer)


def _check_not_cut_short(grid: Grid, rows: _Rows, options: ReadOptions) -> None:
    if _is_cut_short(grid, rows, options):
        last, lengths = len(grid) - 1, grid.lengths()[rows.kept]
        raise Question(
            f"The file seems to be cut short: its last row, row {last + 1:,}, stops after {lengths[-1]} of "
            f"{lengths[:-1].min()} cells. If there should be more rows, save or download it again.",
            skipping(np.array([last + 1]), options),
        )


def _headings(head: Head, header: Header, kept: Flags) -> list[str]:
    if header.names is None:
        return [""] * len(head.rows[0])
    if header.is_survey:
        return list(header.headings or head.rows[header.names])
    names = list(head.rows[header.names])
    names[0] = names[0].removeprefix("# ") if names[0].count(" ") == 1 and len(names) > 1 else names[0]
    if header.names and not kept[header.names - 1]:
        # A name in cells merged across two header rows stands in the upper one.
        above = head.rows[header.names - 1]
        if sum(map(bool, above)) > 1:
            names = [name or upper for name, upper in zip(names, above, strict=True)]
    return names


def _fitted_headings(grid: Grid, data: Ints, headings: list[str], header: Header) -> _Fitted:
    """Refuses a file in which more than a few rows do not fit."""
    if not len(data) or not any(column.null_count for column in grid.columns):
        return _Fitted(headings)
    lengths = grid.lengths()
    usual = int(np.bincount(lengths[data]).argmax())
    named = usual if header.names is None else int(lengths[header.names])
    if usual == named + 1 and _has_row_names(grid, data, usual):
        headings, named = ["", *headings[:-1]], usual
    last_name = max((at + 1 for at, heading in enumerate(headings) if heading), default=usual)
    fits = max(named, last_name) if named > usual or header.names is None else named
    too_long = np.setdiff1d(data, grid.blank_rows(range(fits, len(grid.columns))), assume_unique=True)
    short = data[lengths[data] < last_name]
    misfits = np.union1d(too_long, short) if grid.split_at_spaces else too_long
    if len(misfits):
        others = f", and {counted(len(misfits) - 1, 'more row')} likewise" if len(misfits) > 1 else ""
        cause = "is blank or has a space in it" if grid.split_at_spaces else "has the separator in it"
        asks = (
            f"Row {misfits[0] + 1:,} has {counted(lengths[misfits[0]], 'cell')} where the table has "
            f"{counted(last_name, 'column')}{others}. Probably a cell {cause}; mend the file, or check the "
            "separator and the header row."
        )
        if len(misfits) > min(MOST_OFFERED, len(data) / 2):
            raise InputError(asks)
        return _Fitted(headings, len(short), misfits, asks)
    return _Fitted(headings, len(short))


def _has_row_names(grid: Grid, data: Ints, usual: int) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no heading."""
    if blank(grid.columns[usual - 1].take(data)).all():
        return False
    return bool(pc.count_distinct(grid.columns[0].take(data)).as_py() == len(data))
