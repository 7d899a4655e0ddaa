"""The independent units of a sample. Every sandwich and design-based variance is a sum over them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property


@dataclass(frozen=True, eq=False)
class Units:
    """Groups of cases, or else the individuals behind each case.

    The methods take each case's contribution to a total, with its weight already in it: shape
    (cases,) or (cases, k).
    """

    codes: Ints | None  # each case's group, numbered from 0 without gaps
    individuals: Ints  # behind each case
    stratum: Ints | None = None  # in a survey, each case's place in `drawn`
    drawn: Ints | None = None  # the units of each stratum in the whole survey, of which these may be a domain

    @property
    def count(self) -> int:
        return int(self.individuals.sum() if self.codes is None else self.codes.max(initial=-1) + 1)

    @cached_property
    def strata(self) -> Ints:
        """Each unit's stratum."""
        found = np.zeros(len(self.individuals) if self.codes is None else self.count, np.intp)
        if self.stratum is not None:
            found[slice(None) if self.codes is None else self.codes] = self.stratum
        return found

    @cached_property
    def sizes(self) -> tuple[Ints, Ints]:
        """Of each stratum: the units among these cases, and those that were drawn."""
        if self.drawn is None:
            return np.array([self.count]), np.array([self.count])
        present = np.bincount(self.strata, minlength=len(self.drawn))
        return present, np.maximum(present, self.drawn)

    @property
    def strata_count(self) -> int:
        return int(np.count_nonzero(self.sizes[0]))

    @property
    def df(self) -> int:
        """Of a variance that is estimated from these units: their number, less that of their strata.

        A stratum costs none if it was drawn with one unit, or has lost some: the zeros fix its centre.
        """
        present, drawn = self.sizes
        return min(int(np.minimum(present, np.maximum(drawn - 1, 1)).sum()), self.count - 1)

    def of_groups(self, kept: Ints) -> "Units":
        """Some of the groups, each as one case."""
        stratum = None if self.stratum is None else self.strata[kept]
        return Units(None, np.ones(len(kept), np.int8), stratum, self.drawn)

    @property
    def correction(self) -> float:
        """G/(G − 1), for the mean that was estimated. One unit gives no variance."""
        return self.count / (self.count - 1) if self.count > 1 else np.nan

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
        if self.drawn is None or self.count < 2:
            return self.correction * self.products(values)
        return self._within_strata(values)

    def careful_variance(self, values: Floats) -> Floats:
        """`variance`, corrected for the mean by the units at hand, which may be few of those drawn.

        R's survey corrects by those drawn. For a test set of ten clusters, that is a tenth too little.
        """
        drawn = int(self.sizes[1].sum())
        return self.variance(values) * (self.correction * (drawn - 1) / max(drawn, 1))

    def _within_strata(self, values: Floats) -> Floats:
        """Taylor linearisation, as R's `svyrecvar`. A drawn unit that has none of these cases totals zero.

        A stratum of one unit is centred at the grand mean, which is zero.
        """
        present, drawn = self.sizes
        totals = self.totals(values).reshape(len(self.strata), -1)
        sums = np.column_stack([np.bincount(self.strata, column, len(drawn)) for column in totals.T])
        means = sums * ((drawn > 1) / np.maximum(drawn, 1))[:, None]
        scale = np.sqrt(drawn / np.maximum(drawn - 1, 1))
        totals -= means[self.strata]
        totals *= scale[self.strata, None]
        absent = means * (scale * np.sqrt(drawn - present))[:, None]
        return np.asarray((totals.T @ totals + absent.T @ absent).reshape(values.shape[1:] * 2))
