"""Steps that fill missing predictors. They act inside each fit: the table keeps its gaps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, quantiles
from ..errors import InputError, counted, quoted
from ..table.columns import as_categorical, as_numbers, kind_of, level_name
from ..table.references import ColumnName
from ..table.step import LearntStep
from .base import ColumnStep, FixedColumnStep, require_kind, require_name


@dataclass(frozen=True)
class FillWith(FixedColumnStep):
    """What a fill learns: a number, or a level that comes last."""

    value: float | str
    filled: int = 0  # how many training rows needed it
    into: ColumnName | None = None
    kind: Literal["fill_with"] = "fill_with"

    def values(self, column: pd.Series) -> pd.Series:
        if not isinstance(self.value, str) and kind_of(column) == "numeric":
            return column.fillna(self.value)
        # A stray word among new numbers stays, so that its row is refused instead of filled.
        found, level = as_categorical(column).cat, level_name(self.value)
        return found.set_categories(found.categories.append(pd.Index([level])).unique()).fillna(level)

    def describe(self) -> str:
        if isinstance(self.value, str):
            return f"{quoted(self.column)} with the level {quoted(self.value)}"
        return f"{quoted(self.column)} with its median in the fitted rows, {self.value:.10g}"

    def describe_with_count(self) -> str:
        return f"{self.describe()} ({counted(self.filled, 'row')})"


@dataclass(frozen=True)
class FillMedian(ColumnStep, LearntStep):
    """Median imputation, with the median of the training rows."""

    into: ColumnName | None = None
    kind: Literal["fill_median"] = "fill_median"

    def learn(self, frame: pd.DataFrame, weight: Floats) -> FillWith:
        column = frame[self.column]
        values = as_numbers(column)
        known = np.isfinite(values)
        if not known.any():
            raise InputError(f"{quoted(self.column)} is missing in every fitted row, so it has no median.")
        median = float(quantiles(values[known], 0.5, weight[known])[0])
        return FillWith(self.column, median, int(column.isna().sum()), self.into)

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "numeric")

    def describe(self) -> str:
        return f"Fill the gaps in {quoted(self.column)} with the median of the fitted rows{self._in_copy()}"


@dataclass(frozen=True)
class FillLevel(ColumnStep, LearntStep):
    """Makes missing cells a level of their own."""

    name: str = "missing"
    into: ColumnName | None = None
    kind: Literal["fill_level"] = "fill_level"

    def learn(self, frame: pd.DataFrame, weight: Floats) -> FillWith:
        column = frame[self.column]
        return FillWith(self.column, self.name, int(column.isna().sum()), self.into)

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "categorical")
        require_name(self.name, "level for missing cells")

    def describe(self) -> str:
        return f"Fill the gaps in {quoted(self.column)} with the level {quoted(self.name)}{self._in_copy()}"
