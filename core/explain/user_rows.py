"""Giving the user's own rows back, with columns of ours beside them."""

import pandas as pd

from ..table.columns import as_categorical, kind_of


def as_typed(frame: pd.DataFrame) -> pd.DataFrame:
    """So that 17 does not come back as 17.0, nor a day with a time."""

    def typed(column: pd.Series) -> pd.Series:
        if isinstance(column.dtype, pd.StringDtype):  # as the file had it
            return column
        if kind_of(column) != "numeric":
            return as_categorical(column)
        known = column.dropna()
        return column.astype("Int64") if ((known == known.round()) & (known.abs() < 2**53)).all() else column

    return pd.DataFrame({name: typed(frame[name]) for name in frame.columns}, frame.index)


def named_apart(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Our columns, under names that none of the user's has in any case of letters."""
    taken = {name.casefold() for name in theirs.columns}

    def unused(name: str) -> str:
        return unused(f"model_{name}") if name.casefold() in taken else name

    return ours.rename(columns=unused)
