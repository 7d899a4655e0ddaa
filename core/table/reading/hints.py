"""Notices about columns that may be dates, but are read as dates only on request."""

import re
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from ...errors import Notice, named
from ..columns import kind_of
from .options import ReadOptions
from .values.dates import may_be_months

_MOST_MONTHS = 2_400
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(birth)?(date|datum|dob)($|[\W_\d])|_(at|on)$)|[a-z]Date|^Date[A-Z]")
_DAY_NUMBERS = ((10_000, 73_050), (1900_01_01, 2099_12_31))  # a spreadsheet's, up to 2099, and as written


def date_hints(frame: pd.DataFrame, options: ReadOptions) -> Iterator[Notice]:
    undecided = [name for name in frame.columns if not options.column(name).read_as]
    if names := [name for name in undecided if _are_months(frame[name])]:
        yield Notice(
            "months_kept",
            f"Kept as categories, because they seem to be months without a day: {named(names)}. "
            "If you choose to read them as dates, a month such as Jan-24 becomes 1 January 2024.",
            tuple(names),
        )
    if names := [name for name in undecided if _DATE_NAME.search(name) and _are_day_numbers(frame[name])]:
        yield Notice(
            "day_numbers_kept",
            f"Kept as numbers, though they may be dates: {named(names)}. "
            "If you choose to read them as dates, 45322 and 20240131 both become 31 January 2024.",
            tuple(names),
        )


def _are_months(column: pd.Series) -> bool:
    if kind_of(column) != "categorical" or not 0 < len(column.cat.categories) <= _MOST_MONTHS:
        return False
    return bool(may_be_months(pa.array(column.cat.categories, pa.string())).all())


def _are_day_numbers(column: pd.Series) -> bool:
    return kind_of(column) == "numeric" and any(
        first <= column.min() and column.max() <= last for first, last in _DAY_NUMBERS
    )
