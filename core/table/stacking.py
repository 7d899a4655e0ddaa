"""Putting the columns of several tables end to end."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..jobs import checkpoint
from .columns import as_categorical, kind_of, sorted_levels
from .table import Table


def stacked(parts: Sequence[Table], names: Sequence[str]) -> pd.DataFrame:
    def column(name: str) -> pd.Series:
        checkpoint()
        own = (part.frame.get(name, pd.Series(np.nan, range(len(part)))) for part in parts)
        return pd.concat(of_one_type(list(own)), ignore_index=True)

    return pd.DataFrame({name: column(name) for name in names}, copy=False)


def of_one_type(columns: list[pd.Series]) -> list[pd.Series]:
    """With one type. Where their kinds differ they become levels, so that no value is lost."""
    filled = [column for column in columns if column.notna().any()] or columns[:1]
    dtype = filled[0].dtype
    if len({kind_of(column) for column in filled}) > 1 or kind_of(filled[0]) == "categorical":
        columns = [as_categorical(column) for column in columns]
        levels, *later = (column.cat.categories for column in columns)
        new = levels[:0].append(later).unique().difference(levels, sort=False)
        every = levels.append(new)
        # An order that is not the alphabet's is the file's own, and new levels follow it.
        if len(new) and (own := levels.tolist()) == sorted_levels(own):
            every = pd.Index(sorted_levels(every.tolist()), dtype=str)
        return [column.cat.set_categories(every) for column in columns]
    if kind_of(filled[0]) == "date":
        dtype = np.result_type(*(str(column.dtype) for column in filled))
    return [c.astype(dtype) if c.notna().any() else pd.Series(None, c.index, dtype) for c in columns]
