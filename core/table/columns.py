"""What a column holds. Every column is float64, datetime64, or a Categorical of strings."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, quoted
from .loops import by_value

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
        if is_number(level):
            return 0, float(level), "", level
        letters = level.casefold()
        if not letters.isascii():
            letters = "".join(
                c for c in unicodedata.normalize("NFKD", letters) if not unicodedata.combining(c)
            )
        return 1, 0, letters, level.swapcase()

    listed = list(levels)
    keys = by_value(order, listed)
    return [listed[at] for at in sorted(range(len(listed)), key=keys.__getitem__)]


def as_categorical(column: pd.Series) -> pd.Series:
    """Any column as levels: a Categorical keeps its order, anything else is sorted."""
    if in_order := isinstance(column.dtype, pd.CategoricalDtype):
        if pd.api.types.is_string_dtype(column.cat.categories):
            return column
        codes, values = column.cat.codes.to_numpy(), column.cat.categories
    else:
        # Numbers and dates sort as their names do, and far faster.
        in_order = kind_of(column) == "date" or (column.dtype == float and not np.isinf(column).any())
        codes, values = pd.factorize(column, sort=in_order)
    names = by_value(level_name, values.tolist())
    if in_order:
        places, levels = pd.factorize(pd.Index(names, dtype=str))
    else:
        levels = pd.Index(sorted_levels(set(names)), dtype=str)
        places = levels.get_indexer(pd.Index(names, dtype=str))
    recoded = np.append(places, -1)[codes]
    return pd.Series(pd.Categorical.from_codes(recoded, levels), column.index, name=column.name)


def as_numbers(column: pd.Series) -> Floats:
    """Any column as numbers: dates are days since 1970, as in R, and words are NaN."""
    kind = kind_of(column)
    if kind == "date":
        return np.asarray((column - pd.Timestamp(0)) / pd.Timedelta(days=1), np.float64)
    if kind == "categorical":
        numbers = by_value(lambda c: float(c) if is_number(c) else np.nan, column.cat.categories.tolist())
        return np.append(numbers, np.nan)[column.cat.codes.to_numpy()]
    return column.to_numpy(float)


def as_dates(column: pd.Series, spelling: str = "ISO8601") -> pd.Series:
    """Any column as dates, missing where a value is not spelled so."""
    if kind_of(column) == "date":
        return column
    levels = as_categorical(column).cat
    dates = pd.to_datetime(levels.categories, format=spelling, errors="coerce", utc=True).tz_localize(None)
    return pd.Series(dates.array.take(levels.codes.to_numpy(), allow_fill=True), column.index)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def at_limit_scale(column: pd.Series, limit: str) -> tuple[Floats, float]:
    """A column and a limit, ready to compare. The limit is a number, or a date as year-month-day."""
    if is_number(limit):
        return as_numbers(column), float(limit)
    day = float(as_numbers(as_dates(pd.Series([limit])))[0])
    if np.isnan(day):
        raise InputError(f"{quoted(limit)} is neither a number nor a date such as 2024-03-31.")
    return as_numbers(as_dates(column)), day


def holds_any(column: pd.Series, levels: Iterable[str]) -> Flags:
    """Which rows hold one of these values, given as the names of levels."""
    if kind_of(column) == "numeric":
        return np.isin(column.to_numpy(), [float(level) for level in levels if is_number(level)])
    if kind_of(column) == "date":
        return column.isin(as_dates(pd.Series(list(levels), dtype=str)).dropna()).to_numpy()
    wanted, codes = column.cat.categories.isin(list(levels)), column.cat.codes.to_numpy()
    # Comparing is several times as quick as looking up.
    return np.asarray(codes == int(wanted.argmax()) if wanted.sum() == 1 else np.append(wanted, False)[codes])


def coded_column(codes: Ints, levels: Sequence[str] | pd.Index, index: pd.Index) -> pd.Series:
    """A categorical column from each row's place among the levels; -1 is missing."""
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels, dtype=str)), index)


def levels_of(column: pd.Series) -> list[str]:
    """The levels that occur, in order."""
    return used_levels(as_categorical(column)).tolist()


def used_levels(categorical: pd.Series) -> pd.Index:
    """As `levels_of`, without making a Python string of each."""
    levels = categorical.cat
    rows = np.bincount(levels.codes.to_numpy(np.intp) + 1, minlength=len(levels.categories) + 1)
    return levels.categories[rows[1:] > 0]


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
    if all(is_number(level) for level in levels.cat.categories):
        return pd.Series(as_numbers(levels), column.index, name=column.name)
    return levels
