"""The independent units of a sample. Every sandwich and design-based variance is a sum over them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..jobs import checkpoint


@dataclass(frozen=True, eq=False)
class Units:
    """Groups of cases, or else the individuals behind each case.

    The methods take each case's contribution to a total, with its weight already in it: shape
    (cases,) or (cases, k).
    """

    codes: Ints | None  # each case's group, numbered from 0 without gaps
    individuals: Ints  # behind each case

    @property
    def count(self) -> int:
        return int(self.individuals.sum() if self.codes is None else self.codes.max(initial=-1) + 1)

    @property
    def df(self) -> int:
        """Of a variance that is estimated from these units."""
        return self.count - 1

    @property
    def correction(self) -> float:
        """G/(G − 1), for the mean that was estimated. One unit gives no variance."""
        return self.count / self.df if self.df > 0 else np.nan

    def totals(self, values: Floats) -> Floats:
        """One row a group; or one a case, for any one of its individuals."""
        checkpoint()
        if self.codes is None:
            return np.asarray((values.T / self.individuals).T)
        if values.ndim == 1:
            return np.bincount(self.codes, values).astype(float)
        return np.column_stack([np.bincount(self.codes, column) for column in values.T])

    def products(self, values: Floats, scale: Floats | float = 1.0) -> Floats:
        """The units' summed squares and products: a sandwich's meat. `scale` multiplies their `totals`."""
        totals = self.totals(values).T
        totals *= scale if self.codes is not None else scale * np.sqrt(self.individuals)
        return np.asarray(totals @ totals.T)

    def variance(self, values: Floats) -> Floats:
        """Of the total of contributions that add up to zero, as scores and residuals do."""
        return self.correction * self.products(values)
