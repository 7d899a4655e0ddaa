"""What a column holds. Every column is float64, datetime64, or a Categorical of strings."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats

Kind = Literal["numeric", "categorical", "date"]

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def kind_of(column: pd.Series) -> Kind:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "categorical"
    return "date" if pd.api.types.is_datetime64_any_dtype(column) else "numeric"


def level_name(value: object) -> str:
    """A value as the name of a level, spelled as R spells it: 3.0 is "3", True is "TRUE"."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, pd.Timestamp):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return str(value)


def sorted_levels(levels: Iterable[str]) -> list[str]:
    """Numbers by value, then words ignoring case and accents."""

    def order(level: str) -> tuple[int, float, str, str]:
        if _NUMBER.fullmatch(level):
            return 0, float(level), "", level
        letters = unicodedata.normalize("NFKD", level.casefold())
        return 1, 0, "".join(c for c in letters if not unicodedata.combining(c)), level.swapcase()

    return sorted(levels, key=order)


def as_categorical(column: pd.Series) -> pd.Series:
    """Any column as levels: a Categorical keeps its order, anything else is sorted."""
    keeps_order = isinstance(column.dtype, pd.CategoricalDtype)
    if keeps_order:
        if pd.api.types.is_string_dtype(column.cat.categories):
            return column
        codes, values = column.cat.codes.to_numpy(), column.cat.categories
    else:
        codes, values = pd.factorize(column)
    names = [level_name(value) for value in values]
    levels = pd.Index(dict.fromkeys(names) if keeps_order else sorted_levels(set(names)), dtype=str)
    recoded = np.append(levels.get_indexer(pd.Index(names, dtype=str)), -1)[codes]
    return pd.Series(pd.Categorical.from_codes(recoded, levels), column.index, name=column.name)


def as_numbers(column: pd.Series) -> Floats:
    """Any column as numbers: dates are days since 1970, as in R, and words are NaN."""
    kind = kind_of(column)
    if kind == "date":
        return np.asarray((column - pd.Timestamp(0)) / pd.Timedelta(days=1), np.float64)
    if kind == "categorical":
        numbers = [float(c) if _NUMBER.fullmatch(c) else np.nan for c in column.cat.categories]
        return np.append(numbers, np.nan)[column.cat.codes.to_numpy()]
    return column.to_numpy(float)


def levels_of(column: pd.Series) -> list[str]:
    """The levels that occur, in order."""
    levels = as_categorical(column).cat
    rows = np.bincount(levels.codes.to_numpy(np.intp) + 1, minlength=len(levels.categories) + 1)
    return list(levels.categories[rows[1:] > 0])


def standard_column(column: pd.Series) -> pd.Series:
    """A column of any pandas type as one of the three kinds."""
    if isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(column):
        return as_categorical(column)
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.Series(column.dt.tz_localize(None))
    if pd.api.types.infer_dtype(column) in ("date", "datetime"):
        return standard_column(pd.to_datetime(column))
    levels = as_categorical(column)
    if all(_NUMBER.fullmatch(level) for level in levels.cat.categories):
        return pd.Series(as_numbers(levels), column.index, name=column.name)
    return levels
