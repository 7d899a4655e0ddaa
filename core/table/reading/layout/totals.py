"""Rows of totals that only their arithmetic gives away."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ....arrays import Floats, Ints
from ...columns import kind_of
from ..values.cells import matches
from ..vocabulary import MENTIONS_TOTAL

_MOST_LEVELS = 100_000  # no sheet with subtotals has more, and a million IDs are slow to search


def totals_in(frame: pd.DataFrame) -> Ints:
    """The places of rows such as "North total" that add up the rows above, or of a last row of bare sums."""
    numbers = [column.to_numpy() for _, column in frame.items() if kind_of(column) == "numeric"]
    for _, column in frame.items():
        labelled = _mentions_total(column)
        if len(labelled) and any(_add_up(values, labelled) for values in numbers):
            return labelled
    return np.array([len(frame) - 1] if _ends_in_sums(frame) else [], int)


def _mentions_total(column: pd.Series) -> Ints:
    if kind_of(column) == "categorical" and len(column.cat.categories) <= _MOST_LEVELS:
        found = matches(pa.array(column.cat.categories, pa.string()), MENTIONS_TOTAL)
        if found.any():
            return np.flatnonzero(np.isin(column.cat.codes, np.flatnonzero(found)))
    return np.array([], int)


def _add_up(values: Floats, rows: Ints) -> bool:
    """Whether each of the rows holds the sum of its group or of all above, as "Total knee" would not."""
    data = np.nan_to_num(values)
    data[rows] = 0
    so_far, terms = np.cumsum(data)[rows], np.cumsum(data != 0)[rows]
    of_group = np.isclose(values[rows], np.diff(so_far, prepend=0), rtol=1e-9)
    of_all = np.isclose(values[rows], so_far, rtol=1e-9)
    return bool((of_group | of_all).all() and np.diff(terms, prepend=0).max() > 2)


def _ends_in_sums(frame: pd.DataFrame) -> bool:
    filled = [column for _, column in frame.items() if pd.notna(column.iloc[-1])]
    if len(frame) < 6 or not filled or len(frame.columns) == 1:
        return False
    return all(kind_of(column) == "numeric" and _ends_in_its_sum(column.to_numpy()) for column in filled)


def _ends_in_its_sum(values: Floats) -> bool:
    above, last = values[:-1], values[-1]
    return bool(
        np.isclose(np.nansum(above), last, rtol=1e-9, atol=0) and abs(last) > np.nanmax(above, initial=0)
    )
