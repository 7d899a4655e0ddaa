"""Conditions on rows, and a model's own subset of rows, for a sensitivity analysis."""

import csv
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..errors import InputError, listed, named, quoted, unknown_column
from .columns import as_dates, as_numbers, at_limit_scale, holds_any, is_number, kind_of, levels_of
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

    def answers(self, frame: pd.DataFrame) -> tuple[Flags, Flags]:
        """Where it holds, and where it can be told at all. New rows may hold the column as any kind."""
        column = frame[self.column]
        if self.relation in ORDERINGS:
            values, limit = self._at_one_scale(column)
            return ORDERINGS[self.relation](values, limit), ~np.isnan(values)
        present = column.notna().to_numpy()
        return present & (self._matches(column) == (self.relation == "=")), present

    def holds(self, table: Table) -> Flags:
        self.check(table.column(self.column))
        return self.answers(table.frame)[0]

    def check(self, column: pd.Series) -> None:
        """Refuses a value that the column cannot have, or a level that it does not."""
        if kind_of(column) != "categorical":
            self._refuse_other_kinds(column)
        if self.relation in ORDERINGS and (kind_of(column) == "categorical" or len(self.values) != 1):
            raise InputError(f"The condition {quoted(self.describe())} needs a numeric column and one value.")
        # One level that occurs, the usual case, needs no list of them all.
        if kind_of(column) == "categorical" and (self.values[1:] or not self._matches(column).any()):
            levels = levels_of(column)
            if unknown := [value for value in self.values if value not in levels]:
                raise InputError(
                    f"{quoted(self.column)} has no value {named(unknown)}; it holds {named(levels)}."
                )

    def describe(self) -> str:
        return f"{self.column} {RELATIONS[self.relation]} {listed(self.values, last='or')}"

    def as_numbers(self, dates: bool) -> list[float]:
        """Its values, as a column of numbers or of days would hold them. One that it cannot is left out."""
        numbers = self._days() if dates else [float(value) for value in self.values if is_number(value)]
        return [float(number) for number in numbers if not np.isnan(number)]

    @property
    def is_ordering(self) -> bool:
        return self.relation in ORDERINGS

    def _matches(self, column: pd.Series) -> Flags:
        is_text = kind_of(column) == "categorical"
        return holds_any(column, self.values if is_text else [value.strip() for value in self.values])

    def _at_one_scale(self, column: pd.Series) -> tuple[Floats, float]:
        # Beside dates, 2024 is a year.
        if kind_of(column) == "date" and not np.isnan(day := self._days()[0]):
            return as_numbers(column), float(day)
        return at_limit_scale(column, self.values[0].strip())

    def _days(self) -> Floats:
        return as_numbers(as_dates(pd.Series(self.values, dtype=str)))

    def _refuse_other_kinds(self, column: pd.Series) -> None:
        is_date = kind_of(column) == "date"
        if np.isnan(self._days()).any() if is_date else not all(is_number(v.strip()) for v in self.values):
            wanted = "a date such as 2024-01-31" if is_date else "a number"
            raise InputError(f"The condition {quoted(self.describe())} needs {wanted}.")


@dataclass(frozen=True)
class Subset:
    """The rows that meet every condition, less those excluded. The default is every row."""

    conditions: tuple[Condition, ...] = ()
    excluded: tuple[int, ...] = ()  # row ids: the labels of the table's index, one below the number shown
    absent: tuple[int, ...] = ()  # fingerprints of excluded rows that this version of the file lacks

    def __bool__(self) -> bool:
        return bool(self.conditions or self.excluded)

    def holds(self, table: Table) -> Flags:
        kept = ~table.frame.index.isin(self.excluded)
        for condition in self.conditions:
            kept &= condition.holds(table)
        return kept

    def without(self, row_ids: tuple[int, ...]) -> "Subset":
        return replace(self, excluded=tuple(sorted({*self.excluded, *map(int, row_ids)})))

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
