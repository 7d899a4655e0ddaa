"""Each column by itself, and which cells are missing together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, quantiles
from ..table.table import Table


@dataclass(frozen=True)
class Spread:
    """The count, mean, standard deviation and five-number summary of a numeric column."""

    count: float
    mean: float
    sd: float
    low: float
    q1: float
    median: float
    q3: float
    high: float

    @classmethod
    def of(cls, values: Floats, weight: Floats) -> "Spread":
        """Of finite values, each repeated `weight` times. Quartiles are R's default."""
        count = float(weight.sum())
        if not count:
            return cls(0, *[np.nan] * 7)
        mean = float(weight @ values / count)
        sd = float(np.sqrt(weight @ (values - mean) ** 2 / (count - 1))) if count > 1 else np.nan
        return cls(count, mean, sd, *quantiles(values, [0, 0.25, 0.5, 0.75, 1], weight).tolist())


def level_counts(column: pd.Series) -> pd.Series:
    """The levels that occur, commonest first."""
    counts = column.value_counts(sort=False)
    return counts[counts > 0].sort_values(ascending=False, kind="stable")


@dataclass(frozen=True)
class MissingPattern:
    columns: tuple[str, ...]  # those that these rows lack
    rows: int


def missing_patterns(table: Table, most: int = 12) -> list[MissingPattern]:
    """The commonest sets of columns that rows lack together. Complete rows lack none."""
    gaps = {name: gap for name in table.columns if (gap := table.column(name).isna().to_numpy()).any()}
    pattern = np.zeros(len(table), np.int64)
    for at, gap in enumerate(gaps.values(), 1):
        pattern = 2 * pattern + gap
        if at % 32 == 0:  # number the patterns afresh before the bits run out
            pattern = pd.factorize(pattern)[0]
    _, first, rows = np.unique(pattern, return_index=True, return_counts=True)
    return [
        MissingPattern(tuple(name for name, gap in gaps.items() if gap[first[at]]), int(rows[at]))
        for at in np.argsort(-rows, kind="stable")[:most]
    ]
