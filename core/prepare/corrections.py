"""One cell of the file, corrected by hand."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, quoted
from ..table.columns import as_dates, holds_any, is_number, kind_of, level_name, sorted_levels
from ..table.step import Step
from .base import ColumnStep, with_column

_MOST_KNOWN_BY = 60  # cells of the row


@dataclass(frozen=True)
class CorrectCell(ColumnStep):
    """It runs before all other steps, as if the file had been mended, and never on new rows.

    Values are spelled as levels are, and an empty one is a missing cell.
    """

    row: int  # its id: the place in the file, from 0
    old: str
    new: str
    # The row's other cells, under the file's own names, by which another version of the file is checked.
    known_by: tuple[tuple[str, str], ...] = ()
    alike: int = 1  # how many rows had all of these cells, and `old`
    kind: Literal["correct_cell"] = "correct_cell"

    @classmethod
    def of(cls, file: pd.DataFrame, column: str, row: int, typed: str) -> "CorrectCell":
        """`file` is the table as it was read."""
        if row not in file.index:
            raise InputError(f"There is no row {row + 1:,}: the file has {len(file):,}.")
        others = [name for name in file.columns if name != column][:_MOST_KNOWN_BY]
        known_by = tuple((name, cell_text(file[name], row)) for name in others)
        step = cls(column, row, cell_text(file[column], row), _as_held(file[column], typed), known_by)
        return replace(step, alike=len(step._rows_holding(file, step.old)))

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        column, value = frame[self.column], _value(frame[self.column], self.new)
        if kind_of(column) != "categorical":
            return with_column(frame, self.column, column.mask(frame.index == self.row, value))
        levels = column.cat.categories.tolist()
        if self.new and self.new not in levels:
            in_order = levels == sorted_levels(levels)
            column = column.cat.set_categories((sorted_levels if in_order else list)([*levels, self.new]))
        column = column.mask(frame.index == self.row, value)
        if self.old and self.old in levels and not (column == self.old).any():
            column = column.cat.remove_categories([self.old]).cat.reorder_categories(
                [level for level in column.cat.categories if level != self.old]
            )
        return with_column(frame, self.column, column)

    def check_file(self, file: pd.DataFrame) -> None:
        """Refuses a file in which this may be another row."""
        if self.row not in self.rows_in(file):
            raise InputError(f"Row {self.row + 1:,} of this file is not the row that was corrected.")
        _as_held(file[self.column], self.new)

    def rows_in(self, file: pd.DataFrame) -> Ints:
        """The rows that nothing tells from the one corrected. The file may have been mended there too."""
        if self.column not in file or 2 * sum(name in file for name, _ in self.known_by) < len(self.known_by):
            return np.empty(0, int)
        rows = self._rows_holding(file, self.old)
        if len(rows) == self.alike - 1:
            return self._rows_holding(file, self.new)
        return rows if len(rows) == self.alike else rows[:0]

    def describe(self) -> str:
        old, new = (quoted(value) if value else "missing" for value in (self.old, self.new))
        return f"Correct {quoted(self.column)} in row {self.row + 1:,} from {old} to {new}"

    def describe_without_row(self) -> str:
        return f"Correct one cell of {quoted(self.column)} by hand"

    def _rows_holding(self, file: pd.DataFrame, value: str) -> Ints:
        rows = np.arange(len(file))
        for name, text in ((self.column, value), *self.known_by):
            if name in file:
                cells = file[name].take(rows)
                rows = rows[_holds(cells, text)]
        return rows


def for_new_rows(steps: Iterable[Step]) -> tuple[Step, ...]:
    return tuple(step for step in steps if not isinstance(step, CorrectCell))


def cell_text(column: pd.Series, row: int) -> str:
    return "" if pd.isna(value := column.loc[row]) else level_name(value)


def _holds(cells: pd.Series, text: str) -> np.ndarray:
    if not text:
        return cells.isna().to_numpy()
    if kind_of(cells) == "numeric" and text in ("inf", "-inf"):
        return np.asarray(cells == float(text))
    return holds_any(cells, [text])


def _value(column: pd.Series, text: str) -> object:
    if not text:
        return None if kind_of(column) != "numeric" else np.nan
    return {"numeric": float, "date": pd.Timestamp, "categorical": str}[kind_of(column)](text)


def _as_held(column: pd.Series, typed: str) -> str:
    """What was typed, spelled as the column spells its values."""
    text, name = " ".join(typed.split()), quoted(str(column.name))
    if not text:
        return ""
    if kind_of(column) == "numeric":
        text = text.replace("−", "-")
        if not (is_number(text) and np.isfinite(float(text))):
            raise InputError(
                f"{name} holds numbers, and {quoted(text)} is none. Write it like 1250.5, or leave it empty."
            )
        return level_name(float(text))
    if kind_of(column) == "date":
        if pd.isna(day := as_dates(pd.Series([text], dtype=str))[0]):
            raise InputError(f"{name} holds dates, and {quoted(text)} is none. Write it like 2024-03-31.")
        return level_name(day)
    return text
