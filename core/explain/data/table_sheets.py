"""What each of a data set's columns holds, in a line."""

from collections.abc import Mapping

import numpy as np

from ...errors import listed
from ...table.columns import level_name
from ...table.profile import ColumnProfile
from ...table.table import Table
from ..numbers import number, plain


def column_summaries(table: Table, profiles: Mapping[str, ColumnProfile]) -> dict[str, str]:
    """A line on each: what is amiss with it, and what it holds."""
    return {
        name: "; ".join(
            filter(None, [one.unsuited, f"{one.missing:,} missing" * bool(one.missing), _values(table, one)])
        )
        for name, one in profiles.items()
    }


def _values(table: Table, profile: ColumnProfile) -> str:
    column = table.column(profile.name)
    if not profile.distinct:
        return ""
    if profile.kind == "date":
        return f"{level_name(column.min())} to {level_name(column.max())}"
    if profile.kind == "numeric" and profile.distinct > 4:
        with np.errstate(invalid="ignore"):
            middle = f"median {plain(column.median())}, mean {number(column.mean())}"
        return f"{plain(column.min())} to {plain(column.max())}; {middle}"
    commonest = column.value_counts().head(min(profile.distinct, 4))
    shown = [f"{level_name(value)[:40]} ({rows:,})" for value, rows in commonest.items()]
    return listed(shown + ([f"{profile.distinct - 4:,} more"] if profile.distinct > 4 else []))
