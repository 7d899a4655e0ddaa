"""Pearson correlations, each on the rows that have both columns."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..jobs import Progress, unwatched
from .view import View

MOST_COLUMNS = 40
_BLOCK = 50_000


def correlations(view: View, names: Sequence[str], progress: Progress = unwatched) -> pd.DataFrame:
    """Of numeric and two-level columns, and last a two-class outcome. NaN where one never varies."""
    columns = dict(_as_number(view, name) for name in names)
    if len(view.cases.classes) == 2:
        columns[_outcome_name(view, columns)] = view.cases.outcome.astype(float)
    # Centring first keeps the digits of columns such as time stamps.
    centred = [values - np.nan_to_num(pd.Series(values).mean()) for values in columns.values()]
    count, total, squares, products = np.zeros((4, len(columns), len(columns)))
    for start in range(0, len(view.cases) if columns else 0, _BLOCK):
        progress(start / len(view.cases))
        block = np.column_stack([values[start : start + _BLOCK] for values in centred])
        weight = view.cases.weight[start : start + _BLOCK, None]
        known, block = (~np.isnan(block)).astype(float), np.nan_to_num(block)
        count += known.T @ (known * weight)
        total += block.T @ (known * weight)
        squares += (block**2).T @ (known * weight)
        products += block.T @ (block * weight)
    with np.errstate(invalid="ignore", divide="ignore"):
        variation = squares - total**2 / count
        variation[variation <= 1e-12 * squares] = np.nan
        found = (products - total * total.T / count) / np.sqrt(variation * variation.T)
    return pd.DataFrame(found.clip(-1, 1), list(columns), list(columns))


def _outcome_name(view: View, taken: Collection[str]) -> str:
    """The event's label may be a column's too."""
    name = view.class_names[1]
    return view.table.naming.equals(view.outcome, view.cases.classes[1]) if name in taken else name


def _as_number(view: View, name: str) -> tuple[str, Floats]:
    if view.table.kind(name) != "categorical":
        return view.table.naming.column(name), view.numbers(name)
    codes, levels = view.levels(name)
    last = codes.max(initial=0)
    return view.table.naming.equals(name, levels[int(last)]), np.where(codes < 0, np.nan, codes == last)
