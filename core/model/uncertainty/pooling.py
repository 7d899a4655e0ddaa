"""Rubin's rules: one estimate and its uncertainty from a fit to each imputation, as R's mice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...lazy import cached_property


@dataclass(frozen=True, eq=False)
class Pooling:
    """The methods take one row a quantity: a combination of the coefficients, or a row from `stacked`."""

    params: Floats  # (imputations, coefficients)
    covariances: Floats  # (imputations, coefficients, coefficients)
    complete_df: float  # what there would be with no cell missing

    @property
    def count(self) -> int:
        return len(self.params)

    @cached_property
    def within(self) -> Floats:
        return np.asarray(self.covariances.mean(axis=0))

    @cached_property
    def between(self) -> Floats:
        """With the 1 + 1/m for there being only m imputations."""
        return np.atleast_2d(np.cov(self.params.T)) * (1 + 1 / self.count)

    def _parts(self, rows: Floats) -> tuple[Floats, Floats]:
        """The variance within and between the imputations."""
        if rows.shape[1] == self.params.shape[1]:
            within, values = ((rows @ self.within) * rows).sum(axis=1), rows @ self.params.T
        else:
            each = rows.reshape(len(rows), self.count, -1)
            gradients, values = each[:, :, 1:].swapaxes(0, 1), each[:, :, 0]
            within = ((gradients @ self.covariances) * gradients).sum(axis=2).mean(axis=0)
        return within.clip(0), values.var(axis=1, ddof=1) * (1 + 1 / self.count)

    def mean_gradients(self, rows: Floats) -> Floats:
        if rows.shape[1] == self.params.shape[1]:
            return rows
        return np.asarray(rows.reshape(len(rows), self.count, -1)[:, :, 1:].mean(axis=1))

    def errors(self, rows: Floats) -> Floats:
        return np.asarray(np.sqrt(np.add(*self._parts(rows))))

    def share_between(self, rows: Floats) -> Floats:
        """Of the total variance: Rubin's lambda."""
        within, between = self._parts(rows)
        return np.asarray(between / np.maximum(within + between, 1e-300))

    def df(self, rows: Floats) -> Floats:
        """Barnard and Rubin (1999)."""
        return self._df(self.share_between(rows))

    def _df(self, share: Floats) -> Floats:
        complete = self.complete_df
        observed = np.maximum((1 - share) * complete * (complete + 1) / (complete + 3), 1e-8)
        return np.asarray(1 / (share**2 / (self.count - 1) + 1 / observed))

    def missing_information(self, rows: Floats) -> Floats:
        """The fraction of the information that the gaps cost."""
        share, df = self.share_between(rows), self.df(rows)
        return np.asarray(share + (1 - share) * 2 / (df + 3))

    def d1(self, tested: Floats, aside: Floats) -> tuple[float, float]:
        """F and its denominator df, for all of `tested` being 0: Li, Raghunathan and Rubin (1991).

        The combinations `aside` are held at 0 on both sides of the test, as a Type II test needs.
        """
        if len(aside):
            overlap = tested @ self.within @ aside.T
            tested = tested - overlap @ np.linalg.solve(aside @ self.within @ aside.T, aside)
        axes, size = np.linalg.qr(tested.T).Q.T, len(tested)
        within, values = axes @ self.within @ axes.T, axes @ self.params.mean(axis=0)
        if not size or np.isnan(within).any() or np.linalg.matrix_rank(within, rtol=1e-12) < size:
            return np.nan, np.nan
        rise = float(np.trace(np.linalg.solve(within, axes @ self.between @ axes.T))) / size
        ratio = float(values @ np.linalg.solve(within, values)) / (size * (1 + rise))
        return ratio, self._joint_df(rise, size)

    def _joint_df(self, rise: float, size: int) -> float:
        """Reiter (2007). One coefficient keeps the df of its own t test, as do too few for his formula."""
        t, complete = size * (self.count - 1), self.complete_df
        a = rise * t / max(t - 2, 1)
        adjusted = complete * (complete + 1) / (complete + 3)
        near, far = adjusted - 2 * (1 + a), adjusted - 4 * (1 + a)
        if size == 1 or t <= 4 or far <= 0:
            return float(self._df(np.array(rise / (1 + rise))))
        rest = (
            near / ((1 + a) ** 2 * far)
            + 8 * near / ((1 + a) * far**2)
            + 4 / ((1 + a) * far)
            + 4 / (far * near)
            + 16 * near / far**3
            + 8 / far**2
        )
        return 4 + 1 / (1 / far + a**2 * rest / (t - 4))


def stacked(each: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """The mean of quantities that each imputation gives with their gradients, and a row for each.

    A row holds every imputation's value and gradient. Sums and multiples of rows are then those of the
    quantities, so a contrast is pooled exactly as if each imputation had given it.
    """
    values = np.mean([value for value, _ in each], axis=0)
    return values, np.hstack([np.column_stack(one) for one in each])
