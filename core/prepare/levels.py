"""Steps that merge, order and pool the levels of a categorical column."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError, named, quoted
from ..table.columns import as_categorical, coded_column
from ..table.loops import by_value
from ..table.references import ColumnName, Level
from ..table.step import LearntStep
from .base import ColumnStep, FixedColumnStep, require_kind, require_name


@dataclass(frozen=True)
class MergeLevels(FixedColumnStep):
    """The merged level stands where the first of its members stood. The column becomes categorical."""

    levels: tuple[Level, ...]
    name: str
    into: ColumnName | None = None
    kind: Literal["merge_levels"] = "merge_levels"

    def values(self, column: pd.Series) -> pd.Series:
        return _recoded(column, self.level_for)

    @property
    def levels_made(self) -> tuple[str, ...]:
        return (self.name,)

    def level_for(self, level: str) -> str:
        return self.name if level in self.levels else level

    def check(self, frame: pd.DataFrame) -> None:
        if not self.levels:
            raise InputError("Choose the levels to merge.")
        require_name(self.name, "merged level")

    def describe(self) -> str:
        return (
            f"In {quoted(self.column)}, turn {named(self.levels)} into {quoted(self.name)}{self._in_copy()}"
        )


@dataclass(frozen=True)
class OrderLevels(FixedColumnStep):
    """Levels that are not listed follow in their old order. The column becomes categorical."""

    levels: tuple[Level, ...]
    kind: Literal["order_levels"] = "order_levels"

    def values(self, column: pd.Series) -> pd.Series:
        found = as_categorical(column).cat
        first = pd.Index([level for level in self.levels if level in found.categories], dtype=str)
        return found.set_categories(first.append(found.categories).unique())

    def check(self, frame: pd.DataFrame) -> None:
        if not self.levels:
            raise InputError("Choose the levels in the order that you want.")

    def describe(self) -> str:
        return f"Order the levels of {quoted(self.column)}: {named(self.levels, last='then')}"


@dataclass(frozen=True)
class KeepLevels(FixedColumnStep):
    """What `PoolRare` learns. Every other level, seen before or not, becomes `name`, which comes last."""

    into: ColumnName
    levels: tuple[Level, ...]
    name: str
    kind: Literal["keep_levels"] = "keep_levels"

    def values(self, column: pd.Series) -> pd.Series:
        kept = set(self.levels)
        pooled = _recoded(column, lambda level: level if level in kept else self.name)
        return pooled.cat.set_categories(list(dict.fromkeys([*self.levels, self.name])))

    def describe(self) -> str:
        return (
            f"{quoted(self.into)} keeps {named(self.levels)} of {quoted(self.column)}, "
            f"and calls every other level {quoted(self.name)}"
        )


@dataclass(frozen=True)
class PoolRare(ColumnStep, LearntStep):
    """Merges the levels that are rare in the training rows into one."""

    into: ColumnName
    share: float = 0.05  # a level is rare below this share of the training rows that have one
    name: str = "Other"
    kind: Literal["pool_rare"] = "pool_rare"

    def learn(self, frame: pd.DataFrame, weight: Floats) -> KeepLevels:
        found = as_categorical(frame[self.column]).cat
        totals = np.bincount(found.codes.to_numpy(np.intp) + 1, weight, len(found.categories) + 1)[1:]
        common = found.categories[totals / (totals.sum() or 1) >= self.share]
        if common.empty:
            raise InputError(
                f"No level of {quoted(self.column)} has {self.share * 100:g}% of the rows, so all "
                "would be pooled into one. Choose a smaller share."
            )
        return KeepLevels(self.column, self.into, tuple(common), self.name)

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "categorical")
        require_name(self.name, "pooled level")
        if not 0 < self.share < 1:
            raise InputError("The share below which a level is rare must lie between 0 and 100%.")

    def describe(self) -> str:
        return (
            f"Make {quoted(self.into)} from {quoted(self.column)}, with levels under "
            f"{self.share * 100:g}% of the fitted rows pooled as {quoted(self.name)}"
        )


def _recoded(column: pd.Series, level_for: Callable[[str], str]) -> pd.Series:
    found = as_categorical(column).cat
    places, levels = pd.factorize(pd.Index(by_value(level_for, found.categories.tolist()), dtype=str))
    return coded_column(np.append(places, -1)[found.codes.to_numpy()], levels, column.index)
