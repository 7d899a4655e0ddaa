"""The table that describes a data set's columns."""

from collections.abc import Mapping

import numpy as np

from ..errors import listed
from ..table.columns import level_name
from ..table.profile import ColumnProfile
from ..table.table import Table
from .numbers import count, number, plain
from .sheet import Cell, Heading, Sheet, figure


def column_sheet(table: Table, profiles: Mapping[str, ColumnProfile]) -> Sheet:
    headings = [
        Heading("Column"),
        Heading("Kind", is_text=True),
        Heading("Missing"),
        Heading("Distinct"),
        Heading("Values", is_text=True),
    ]
    rows = [
        [
            Cell(name, below=table.labels.get(name, ""), strong=True),
            Cell(profile.kind, below=profile.unsuited),
            figure(profile.missing, count),
            figure(profile.distinct, count),
            Cell(_values(table, profile)),
        ]
        for name, profile in profiles.items()
    ]
    return Sheet("Columns", headings, rows)


def _values(table: Table, profile: ColumnProfile) -> str:
    column = table.column(profile.name)
    if not profile.distinct:
        return ""
    if profile.kind == "date":
        return f"{level_name(column.min())} to {level_name(column.max())}"
    if profile.kind == "numeric" and profile.distinct > 2:
        with np.errstate(invalid="ignore"):
            middle = f"median {plain(column.median())}, mean {number(column.mean())}"
        return f"{plain(column.min())} to {plain(column.max())}; {middle}"
    commonest = column.value_counts().head(min(profile.distinct, 4))
    shown = [f"{level_name(value)[:40]} ({rows:,})" for value, rows in commonest.items()]
    return listed(shown + ([f"{profile.distinct - 4:,} more"] if profile.distinct > 4 else []))
