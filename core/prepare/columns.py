"""Steps that change one column: its kind, its name, and which of its values count as missing."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..errors import InputError, named, quoted
from ..table.columns import Kind, as_categorical, as_dates, as_numbers, holds_any, kind_of
from ..table.references import ColumnName, Level
from .base import KIND_WORDS, ColumnStep, FixedColumnStep

DateSpelling = Literal["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d"]


@dataclass(frozen=True)
class ChangeKind(FixedColumnStep):
    """A value that is no number, or no date, becomes missing. A date as a number counts days from 1970."""

    to: Kind
    spelling: DateSpelling = "%Y-%m-%d"  # how dates are written, as for strptime
    kind: Literal["change_kind"] = "change_kind"

    def values(self, column: pd.Series) -> pd.Series:
        if self.to == "numeric":
            return pd.Series(as_numbers(column), column.index)
        return as_categorical(column) if self.to == "categorical" else as_dates(column, self.spelling)

    def check(self, frame: pd.DataFrame) -> None:
        if self.to != "categorical" and self.values(frame[self.column]).isna().all():
            raise InputError(f"None of the values in {quoted(self.column)} read as {KIND_WORDS[self.to]}.")

    def describe(self) -> str:
        return f"Treat {quoted(self.column)} as {KIND_WORDS[self.to]}"


@dataclass(frozen=True)
class Rename(ColumnStep):
    into: ColumnName
    kind: Literal["rename"] = "rename"

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=self.into, errors="ignore").rename(columns={self.column: self.into})

    def describe(self) -> str:
        return f"Rename {quoted(self.column)} to {quoted(self.into)}"


@dataclass(frozen=True)
class MarkMissing(FixedColumnStep):
    levels: tuple[Level, ...]  # spelled as levels are: "0", "999", "unknown"
    kind: Literal["mark_missing"] = "mark_missing"

    def values(self, column: pd.Series) -> pd.Series:
        marked = column.mask(holds_any(column, self.levels))
        return marked.cat.remove_unused_categories() if kind_of(marked) == "categorical" else marked

    def check(self, frame: pd.DataFrame) -> None:
        if not self.levels:
            raise InputError("Choose the values that stand for missing.")

    def describe(self) -> str:
        return f"Mark {named(self.levels)} as missing in {quoted(self.column)}"
