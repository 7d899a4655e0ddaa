"""Which of a file's first rows holds the names, and where the data begin."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median_high

from ..vocabulary import LOOKS_LIKE_UNIT, LOOKS_LIKE_VALUE, MISSING_AMONG_NUMBERS, NO_ANSWER

Row = Sequence[str]

_MOST_HEADER_ROWS = 3
_GENERIC_NAME = re.compile(r"(?i)([xvy]|var|col|column|field)[ _]?\d*")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    """Rows count from 0 here."""

    rows: tuple[int, ...]  # the names, and any units or second header beside them
    names: int | None
    data: int  # the first row below them
    headings: tuple[str, ...] = ()  # where they are not the row of names as it stands
    labels: tuple[str, ...] = ()
    is_survey: bool = False  # so its other rows are surely no cases


class Head:
    """The first rows of a file, with what the lower ones show each column to hold."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.filled = [at for at, row in enumerate(rows) if any(row)]
        wide = [at for at in self.filled if _count(rows[at]) > 1] or self.filled
        lower = [rows[at] for at in wide[len(wide) // 2 :][-30:]]
        self.usual_count = median_high(map(_count, lower)) if lower else 0
        self.numeric = [at for at, cells in enumerate(zip(*lower, strict=True)) if _mostly_values(cells)]

    def header(self, chosen: int | None, known: Collection[str] = ()) -> Header:
        """`chosen` is the user's row of names, from 1, or 0 for none. `known` are names to expect."""
        if chosen is None and known:
            known = {name.casefold() for name in known}
            chosen = next((at + 1 for at in self.filled if _has_names(self.rows[at], known)), None)
        if chosen:
            rows = self._with_rows_below(chosen - 1)
            return Header(rows, chosen - 1, rows[-1] + 1)
        start = self._start()
        if chosen == 0 or not self._is_names(start):
            return Header((), None, start)
        rows = self._with_rows_below(start)
        return Header(rows, max(rows, key=lambda at: self._merit(at, start)), rows[-1] + 1)

    def _start(self) -> int:
        """The table's first row: the first that is as full as the data, or one just above it."""
        full = [at for at in self.filled if self._is_full(self.rows[at])]
        start = full[0] if full else self.filled[0]
        if (
            self.usual_count <= 2 and self.numeric
        ):  # notes such as "Exported,2024-05-01" are as full as the data
            after_gap = (at for at in full[1:10] if at - 1 not in self.filled and self._is_names(at))
            start = next((at for at in after_gap if self.rows[at] != self.rows[start]), start)
        for above in reversed([at for at in self.filled if at < start]):
            row = self.rows[above]
            if self._is_names(start) and self.numeric:
                if self._is_units(self.rows[start]) and _count(row) > 1:
                    start = above
                break
            if _count(row) < max(2, self.usual_count / 2) or row[0].startswith("# "):
                if not self._values(row) or above + 1 != start or _is_word(row[0]):
                    break
            elif self._is_names(start) and above + 1 != start:
                break
            start = above
        return start

    def _is_full(self, row: Row) -> bool:
        count = _count(row)
        if row[0].startswith(("# ", "sep=")) and count != self.usual_count:
            return False
        return count >= self.usual_count or (count == self.usual_count - 1 and not row[0] and bool(row[1]))

    def _values(self, row: Row) -> list[str]:
        return [row[at] for at in self.numeric if LOOKS_LIKE_VALUE.fullmatch(row[at])]

    def _words(self, row: Row) -> list[str]:
        return [row[at] for at in self.numeric if _is_word(row[at])]

    def _recurring(self, at: int) -> int:
        """How many of the row's words turn up again lower in their column, as levels do."""
        row = self.rows[at]
        below = [other for other in self.rows[at + 1 :] if other != row]
        return sum(
            any(other[column] == cell for other in below)
            for column, cell in enumerate(row)
            if _is_word(cell) and column not in self.numeric
        )

    def _has_an_id(self, at: int) -> bool:
        """Whether a cell is built like the IDs below it, as P001 is above P002, P003 and P004."""
        below = [self.rows[other] for other in self.filled if other > at][:10]
        for column, cell in enumerate(self.rows[at]):
            if _is_word(cell) and _build(cell) != cell and not _GENERIC_NAME.fullmatch(cell):
                cells = {cell, *(row[column] for row in below)}
                if len(cells) > max(3, len(below)) and len(set(map(_build, cells))) == 1:
                    return True
        return False

    def _is_names(self, at: int) -> bool:
        if self._has_an_id(at):
            return False
        row = self.rows[at]
        values, words = self._values(row), self._words(row)
        if not values and not words:
            return self._recurring(at) <= _count(row) / 2
        if not values:
            return True
        return self._are_numbered_names(at, values) or (len(words) >= len(values) and not self._recurring(at))

    def _are_numbered_names(self, at: int, values: list[str]) -> bool:
        """Years, or 0, 1, 2, ... as pandas names columns, or 1, 2, 3, ... beside a word."""
        row = self.rows[at]
        if len(values) > 1 and all(map(_YEAR.fullmatch, values)) and values == sorted(set(values)):
            below = [cell for other in self.rows[at + 1 : at + 21] for cell in self._values(other)]
            return sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below) / 10
        first = int(values[0] == "1")
        counts_up = values == [str(first + n) for n in range(len(values))]
        return counts_up and (len(values) > 4 or bool(self._words(row)))

    def _with_rows_below(self, start: int) -> tuple[int, ...]:
        rows = [start]
        for at in [at for at in self.filled if at > start][: _MOST_HEADER_ROWS - 1]:
            if at == self.filled[-1] or not self._continues_header(at):
                break
            rows.append(at)
        return tuple(rows)

    def _continues_header(self, at: int) -> bool:
        row = self.rows[at]
        if all(re.fullmatch(r"[-=:+ ]*", cell) for cell in row):
            return True
        words = self._words(row)
        if not words or self._values(row) or self._recurring(at) or self._has_an_id(at):
            return False
        if set(words) & {
            word for other in self.rows[at + 2 :] if self._values(other) for word in self._words(other)
        }:
            return False  # "refused" or "<5", which other rows of data have too
        fuller = _count(row) > _count(self.rows[at - 1])
        if not fuller and sum(bool(NO_ANSWER.fullmatch(word)) for word in words) > len(words) / 2:
            return False
        return len(set(words)) > 1 or self._is_units(row) or fuller or self._heads_levels(at)

    def _heads_levels(self, at: int) -> bool:
        """Whether the row has a word above a column of a few levels."""
        below = self.rows[at + 1 :]
        return not re.search(r"\d", "".join(self._words(self.rows[at]))) and any(
            _is_word(cell) and len({row[column] for row in below}) <= len(below) / 10
            for column, cell in enumerate(self.rows[at])
            if column not in self.numeric
        )

    @staticmethod
    def _is_units(row: Row) -> bool:
        return sum(bool(LOOKS_LIKE_UNIT.fullmatch(cell)) for cell in row) >= _count(row) / 2

    def _merit(self, at: int, start: int) -> tuple[float, ...]:
        """Of several header rows, the names are the fullest that are not units, X1, X2 or descriptions."""
        cells = [cell for cell in self.rows[at] if cell]
        return (
            at == start or (bool(self._words(self.rows[at])) and not self._is_units(cells)),
            not cells[0].startswith(("# ", "{")),
            not all(map(_GENERIC_NAME.fullmatch, cells)),
            len(cells),
            len(set(cells)),
            sum(" " in cell for cell in cells) < len(cells) / 2,
            at if sum(" " in cell for cell in cells) < len(cells) / 2 else -at,
        )


def _count(row: Row) -> int:
    return sum(map(bool, row))


def _is_word(cell: str) -> bool:
    return bool(cell) and cell.lower() not in MISSING_AMONG_NUMBERS and not LOOKS_LIKE_VALUE.fullmatch(cell)


def _build(cell: str) -> str:
    """The same for IDs of one series, and for all e-mail addresses."""
    return "@" if re.fullmatch(r"[^\s@]+@[^\s@]+", cell) else re.sub(r"\d+", "\n", cell)


def _mostly_values(cells: Sequence[str]) -> bool:
    return sum(bool(LOOKS_LIKE_VALUE.fullmatch(cell)) for cell in cells) >= max(1, sum(map(_is_word, cells)))


def _has_names(row: Row, known: Collection[str]) -> bool:
    return sum(cell.casefold() in known for cell in row) > min(_count(row), len(known)) / 2
