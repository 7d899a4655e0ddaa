"""A model's own subset of rows, for a sensitivity analysis."""

import csv
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
import pandas as pd

from ..arrays import Flags
from ..errors import InputError, listed, named, quoted, unknown_column
from .columns import as_numbers, kind_of, levels_of
from .references import ColumnName, Level
from .table import Table

Relation = Literal["=", "!=", "<", "<=", ">", ">="]

RELATIONS: dict[Relation, str] = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_RELATION = re.compile(r"\s*(<=|>=|!=|==?|<|>)(.*)", re.DOTALL)
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    """A row whose cell is missing meets no condition, as in R's `subset`."""

    column: ColumnName
    relation: Relation
    values: tuple[Level, ...]  # any of these for = and !=; otherwise one number or date

    def holds(self, table: Table) -> Flags:
        column = table.column(self.column)
        if self.relation in ORDERINGS:
            if kind_of(column) == "categorical" or len(self.values) != 1:
                raise InputError(
                    f"The condition {quoted(self.describe())} needs a numeric column and one value."
                )
            return np.asarray(ORDERINGS[self.relation](as_numbers(column), self._numbers(column)[0]))
        matches = self._matches(column)
        return matches if self.relation == "=" else ~matches & column.notna().to_numpy()

    def describe(self) -> str:
        return f"{self.column} {RELATIONS[self.relation]} {listed(self.values, last='or')}"

    def _matches(self, column: pd.Series) -> Flags:
        if kind_of(column) != "categorical":
            return np.isin(as_numbers(column), self._numbers(column))
        levels = levels_of(column)
        if unknown := [value for value in self.values if value not in levels]:
            raise InputError(
                f"{quoted(self.column)} has no value {named(unknown)}; it holds {named(levels)}."
            )
        return column.isin(self.values).to_numpy()

    def _numbers(self, column: pd.Series) -> list[float]:
        typed, is_date = pd.Series(self.values, dtype=str), kind_of(column) == "date"
        numbers = as_numbers(
            pd.to_datetime(typed, errors="coerce", format="ISO8601", utc=True).dt.tz_localize(None)
            if is_date
            else pd.to_numeric(typed, errors="coerce")
        )
        if np.isnan(numbers).any():
            wanted = "a date such as 2024-01-31" if is_date else "a number"
            raise InputError(f"The condition {quoted(self.describe())} needs {wanted}.")
        return list(numbers)


@dataclass(frozen=True)
class Subset:
    """The rows that meet every condition, less those excluded. The default is every row."""

    conditions: tuple[Condition, ...] = ()
    excluded: tuple[int, ...] = ()  # row ids: the labels of the table's index, one below the number shown

    def __bool__(self) -> bool:
        return bool(self.conditions or self.excluded)

    def holds(self, table: Table) -> Flags:
        kept = ~table.frame.index.isin(self.excluded)
        for condition in self.conditions:
            kept &= condition.holds(table)
        return kept

    def without(self, row_ids: tuple[int, ...]) -> "Subset":
        return Subset(self.conditions, tuple(sorted({*self.excluded, *map(int, row_ids)})))

    def describe(self) -> str:
        """Such as "rows where age is at least 20 except rows 3 and 9"."""
        where = " and ".join(condition.describe() for condition in self.conditions)
        rows = f"rows where {where}" if where else "all rows"
        if not self.excluded:
            return rows
        numbers = listed(str(row + 1) for row in self.excluded)
        return f"{rows} except row{'s' * (len(self.excluded) > 1)} {numbers}"


def parse_subset(table: Table, conditions: Iterable[str], rows: Iterable[int]) -> Subset:
    """Conditions such as "age>=20" or "race=white,black", and rows numbered from 1."""
    row_ids = tuple(row - 1 for row in rows)
    if unknown := [row for row in row_ids if row not in table.frame.index]:
        raise InputError(f"There is no row {unknown[0] + 1} to exclude.")
    return Subset(tuple(_parse_condition(table, text) for text in conditions)).without(row_ids)


def comma_separated(text: str) -> tuple[str, ...]:
    """A value that holds a comma goes in double quotes."""
    return tuple(next(csv.reader([" ".join(text.strip().splitlines())], skipinitialspace=True)))


def _parse_condition(table: Table, text: str) -> Condition:
    # A column's name may itself hold = or <, so the longest name that fits wins.
    for name in sorted(table.columns, key=len, reverse=True):
        if text.startswith(name) and (found := _RELATION.fullmatch(text, len(name))) and found[2].strip():
            return Condition(name, cast(Relation, found[1].replace("==", "=")), comma_separated(found[2]))
    if (found := _RELATION.search(text)) and text[: found.start()] not in table.columns:
        raise unknown_column(text[: found.start()], table.columns)
    raise InputError(
        f"A condition is a column, then {listed(RELATIONS, last='or')}, then a value; {quoted(text)} is not."
    )
