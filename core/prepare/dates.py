"""Steps that turn a date into something a model can use."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..errors import quoted
from ..table.columns import as_dates, as_numbers, at_limit_scale, coded_column
from ..table.references import ColumnName
from .base import ColumnStep, FixedColumnStep, require_kind, with_column

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class DatePart(FixedColumnStep):
    """The year is a number; the month is one of MONTHS."""

    into: ColumnName
    part: Literal["year", "month"]
    kind: Literal["date_part"] = "date_part"

    def values(self, column: pd.Series) -> pd.Series:
        dates = as_dates(column).dt
        if self.part == "year":
            return pd.Series(dates.year, dtype=float)
        return coded_column(dates.month.fillna(0).to_numpy(int) - 1, MONTHS, column.index)

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "date")

    def describe(self) -> str:
        return f"Make {quoted(self.into)}: the {self.part} of {quoted(self.column)}"


@dataclass(frozen=True)
class ElapsedDays(ColumnStep):
    """Days from `since_column`, or without one from the day `since`. Hours count as parts of a day."""

    into: ColumnName
    since_column: ColumnName | None = None
    since: str = "1970-01-01"
    kind: Literal["elapsed_days"] = "elapsed_days"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,) if self.since_column is None else (self.column, self.since_column)

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        end = as_dates(frame[self.column])
        if self.since_column is None:
            days = as_numbers(end) - at_limit_scale(end, self.since)[1]
        else:
            days = as_numbers(end) - as_numbers(as_dates(frame[self.since_column]))
        return with_column(frame, self.into, pd.Series(days, frame.index))

    def check(self, frame: pd.DataFrame) -> None:
        for name in self.inputs:
            require_kind(frame, name, "date")

    def describe(self) -> str:
        start = self.since if self.since_column is None else quoted(self.since_column)
        return f"Make {quoted(self.into)}: the days from {start} to {quoted(self.column)}"
