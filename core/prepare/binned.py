"""The bins behind a `woe()` term: those that a user sets, and the step that puts rows in them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import listed, quoted
from ..table.columns import as_categorical, as_numbers, coded_column, is_number, kind_of, level_name
from ..table.naming import NO_LABELS, Naming
from ..table.references import ColumnName, Level
from .base import FixedColumnStep

MISSING = "(missing)"

_MOST_NAMED = 4  # levels in a bin's name


@dataclass(frozen=True)
class Bins:
    """Set by hand: the `edges` of a number, or else `groups` of levels. A level in no group is a bin."""

    column: ColumnName
    edges: tuple[float, ...] | None = None
    groups: tuple[tuple[Level, ...], ...] = ()


@dataclass(frozen=True)
class IntoBins(FixedColumnStep):
    """Turns each value into the name of its bin. One that has no bin stays as it is."""

    edges: tuple[float, ...] | None = None  # a value on one goes up
    groups: tuple[tuple[Level, ...], ...] = ()  # where there are no edges
    has_missing: bool = False  # the last bin is for missing cells
    is_date: bool = False
    kind: Literal["binned"] = "binned"

    @property
    def levels(self) -> tuple[str, ...]:
        """The bins' names. None is the name of another bin, or of a level that is in another."""
        taken = {level for group in self.groups for level in group}
        names = list(self.labels())
        for at in range(len(names)):
            if at >= len(self.groups) or len(self.groups[at]) > 1:
                while names[at] in taken:
                    names[at] += "'"
                taken.add(names[at])
        return tuple(names)

    def labels(self, naming: Naming = NO_LABELS, most: int = _MOST_NAMED) -> tuple[str, ...]:
        if self.edges is None:
            named = ([naming.level(self.column, level) for level in group] for group in self.groups)
            found = tuple(listed(group, most, last="or") if group[1:] else group[0] for group in named)
        else:
            found = range_names(self.edges, self.is_date)
        return (*found, *[MISSING] * self.has_missing)

    def values(self, column: pd.Series) -> pd.Series:
        names = self.levels
        gap = len(names) - 1 if self.has_missing else -1
        if self.edges is not None and kind_of(column) != "categorical":
            numbers = as_numbers(column)
            codes = np.where(np.isnan(numbers), gap, np.searchsorted(self.edges, numbers, "right"))
            return coded_column(codes, names, column.index)
        found = as_categorical(column).cat
        places = {name: at for at, name in enumerate(names)}
        bins = {level: at for at, group in enumerate(self.groups) for level in group}

        def place(level: str) -> int:
            if self.edges is not None and is_number(level):
                return int(np.searchsorted(self.edges, float(level), "right"))
            return bins[level] if level in bins else places.setdefault(level, len(places))

        codes = np.array([*map(place, found.categories), gap])[found.codes.to_numpy()]
        return coded_column(codes, list(places), column.index)

    def describe(self) -> str:
        return f"{quoted(self.column)} has the bins {'; '.join(self.levels)}"


def edge_name(edge: float, is_date: bool) -> str:
    return level_name(pd.Timestamp(round(edge * 86_400), unit="s") if is_date else float(edge))


def range_names(edges: tuple[float, ...], is_date: bool = False) -> tuple[str, ...]:
    """Of the ranges that these edges make."""
    names = [edge_name(edge, is_date) for edge in edges]
    if not names:
        return ("any value",)
    under, over = ("before", "and later") if is_date else ("under", "and over")
    inner = (f"{low} to {under} {high}" for low, high in pairwise(names))
    return (f"{under} {names[0]}", *inner, f"{names[-1]} {over}")
