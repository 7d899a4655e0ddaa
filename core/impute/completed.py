"""Rows with gaps, and what each imputation puts in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags


@dataclass(frozen=True, eq=False)
class Completed:
    """Only the imputed cells are held once for each imputation."""

    observed: pd.DataFrame
    fills: tuple[Mapping[str, pd.Series], ...]  # one an imputation: by column, the values for its gaps
    cycles: int = 0  # of chained equations; 0 where the imputations were made elsewhere
    kinds: frozenset[bool] = frozenset()  # for each column that the equations imputed: had it levels?
    derived: tuple[str, ...] = ()  # columns that were worked out from the imputed ones

    @classmethod
    def of(cls, observed: pd.DataFrame, copies: Iterable[pd.DataFrame]) -> "Completed":
        gaps = {str(name): column.isna().to_numpy() for name, column in observed.items() if column.hasnans}
        # A column that only a learnt step reads is not imputed, and keeps its gaps.
        return cls(
            observed, tuple({n: copy[n][at] for n, at in gaps.items() if n in copy} for copy in copies)
        )

    def __len__(self) -> int:
        return len(self.fills)

    def frame(self, at: int) -> pd.DataFrame:
        """The rows as one imputation completes them."""
        frame = self.observed.copy(deep=False)
        for name, values in self.fills[at].items():
            column = frame[name]
            if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype != values.dtype:
                levels = column.cat.categories.append(values.cat.categories).unique()
                column, values = column.cat.set_categories(levels), values.cat.set_categories(levels)
            cells = column.array.copy()
            cells[column.isna().to_numpy()] = values.array
            frame[name] = cells
        return frame

    def only(self, at: int) -> "Completed":
        return replace(self, fills=(self.fills[at],))

    def where(self, keep: Flags) -> "Completed":
        if keep.all():
            return self
        kept = {name: keep[self.observed[name].isna().to_numpy()] for name in self.fills[0]}
        fills = tuple({name: values[kept[name]] for name, values in one.items()} for one in self.fills)
        return replace(self, observed=self.observed[keep], fills=fills)

    def unfilled(self, columns: Sequence[str]) -> pd.DataFrame:
        """The cells of these columns that some imputation leaves missing."""
        found = {name: self.observed[name].isna().to_numpy(copy=True) for name in columns}
        for name, gaps in found.items():
            if gaps.any():
                gaps[gaps.copy()] = np.any([one[name].isna() for one in self.fills], axis=0)
        return pd.DataFrame(found, self.observed.index)
