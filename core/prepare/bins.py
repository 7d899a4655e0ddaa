"""Steps that cut a number into ranges."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, quantiles
from ..errors import InputError, listed, quoted
from ..table.columns import as_numbers, coded_column, level_name
from ..table.references import ColumnName
from ..table.step import LearntStep
from .base import ColumnStep, FixedColumnStep, require_kind
from .binned import range_names

MOST_BINS = 20


@dataclass(frozen=True)
class CutAt(FixedColumnStep):
    """A value on an edge goes to the bin above: 30 is in "30 to under 40"."""

    into: ColumnName
    edges: tuple[float, ...]
    kind: Literal["cut_at"] = "cut_at"

    @property
    def levels(self) -> tuple[str, ...]:
        return range_names(self.edges)

    def values(self, column: pd.Series) -> pd.Series:
        return _binned(column, self.edges, self.levels, "right")

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "numeric")
        if not 0 < len(self.edges) < MOST_BINS:
            raise InputError(f"Give 1 to {MOST_BINS - 1} numbers to cut at.")
        if not np.isfinite(self.edges).all() or (np.diff(self.edges) <= 0).any():
            raise InputError("The numbers to cut at must be finite, and each larger than the one before.")

    def describe(self) -> str:
        edges = listed(level_name(float(edge)) for edge in self.edges)
        return f"Make {quoted(self.into)} by cutting {quoted(self.column)} at {edges}"


@dataclass(frozen=True)
class CutAtQuantiles(FixedColumnStep):
    """What `QuantileBins` learns. A value on an edge goes to the bin below, as with R's `cut`."""

    into: ColumnName
    edges: tuple[float, ...]
    kind: Literal["cut_at_quantiles"] = "cut_at_quantiles"

    @property
    def levels(self) -> tuple[str, ...]:
        # Named by rank, so that a reference level means the same in every fold.
        return tuple(f"Q{rank}" for rank in range(1, len(self.edges) + 2))

    def values(self, column: pd.Series) -> pd.Series:
        return _binned(column, self.edges, self.levels, "left")

    def describe(self) -> str:
        tops = (f"{level} up to {edge:.10g}" for level, edge in zip(self.levels, self.edges, strict=False))
        ranges = listed([*tops, f"{self.levels[-1]} above that"], MOST_BINS)
        return f"{quoted(self.into)} cuts {quoted(self.column)} into {ranges}"


@dataclass(frozen=True)
class QuantileBins(ColumnStep, LearntStep):
    """Edges that fall together, or on the largest value, are left out: ties give fewer bins."""

    into: ColumnName
    bins: int = 4
    kind: Literal["quantile_bins"] = "quantile_bins"

    def learn(self, frame: pd.DataFrame, weight: Floats) -> CutAtQuantiles:
        values = as_numbers(frame[self.column])
        known = np.isfinite(values)
        if known.any():
            edges = np.unique(quantiles(values[known], np.arange(1, self.bins) / self.bins, weight[known]))
            if inner := edges[edges < values[known].max()].tolist():
                return CutAtQuantiles(self.column, self.into, tuple(inner))
        raise InputError(
            f"{quoted(self.column)} varies too little to be cut into bins of equal size. "
            "Cut it at numbers of your own instead."
        )

    def check(self, frame: pd.DataFrame) -> None:
        require_kind(frame, self.column, "numeric")
        if not 2 <= self.bins <= MOST_BINS:
            raise InputError(f"Choose 2 to {MOST_BINS} bins.")

    def describe(self) -> str:
        return (
            f"Make {quoted(self.into)} by cutting {quoted(self.column)} into {self.bins} bins "
            "with equal shares of the fitted rows"
        )


def _binned(
    column: pd.Series, edges: tuple[float, ...], levels: tuple[str, ...], side: Literal["left", "right"]
) -> pd.Series:
    values = as_numbers(column)
    codes = np.where(np.isnan(values), -1, np.searchsorted(edges, values, side))
    return coded_column(codes, levels, column.index)
