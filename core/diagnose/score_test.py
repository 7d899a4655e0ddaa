"""The one test under the checks: would the model fit better with these columns added?

It is Rao's score test, which needs no refit, so hundreds of candidates cost little.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats, Ints
from ..model.significance import holm
from .fits import BinaryFit

# Four checks test at this level, which leaves the whole page one false alarm in about ten models.
LEVEL = 0.02
# A departure matters when it moves a typical row's log-odds by this much: about 10% of its odds.
LEAST_SIZE = 0.1


@dataclass(frozen=True, eq=False)
class ScoreTest:
    """Rao's score test of some added columns, with the size of the change that they would make."""

    statistic: float
    df: int
    p: float
    adjusted_p: float  # for the number of tests in its check
    size: float  # the root mean square change in log-odds, less what chance would give

    @property
    def significant(self) -> bool:
        return self.adjusted_p < LEVEL

    @property
    def matters(self) -> bool:
        return self.significant and self.size >= LEAST_SIZE

    @property
    def rank(self) -> tuple[bool, float, float]:
        """Sorts the most telling first."""
        return not self.matters, self.p, -self.size


@dataclass(frozen=True, eq=False)
class Addition:
    """One Newton step towards the larger model, on the added columns less their `overlap`."""

    score_test: ScoreTest
    overlap: Floats  # the regression of the added columns on the model's own
    params: Floats
    covariance: Floats
    axes: Floats  # the combinations of the added columns that are new to the model


def try_adding(fit: BinaryFit, added: Floats) -> Addition | None:
    """None when the model already spans `added`, whose columns should be roughly centred."""
    shared = fit.products(fit.matrix, added)
    own, overlap = fit.products(added, added), fit.covariance @ shared
    axes = _whitening(own - shared.T @ overlap, own.diagonal())
    df = axes.shape[1]
    if not df:
        return None
    # The second part is zero at a maximum of the likelihood, and allows for Firth's penalty.
    score = axes.T @ (fit.score @ added - fit.own_score @ overlap)
    statistic, spread = float(score @ score), np.eye(df)
    size = np.sqrt(max(statistic - df, 0) / fit.evidence)
    if fit.cases.sample_design.complications or fit.is_least_squares:
        spread = fit.cases.units.products(fit.score[:, None] * (added @ axes - fit.matrix @ (overlap @ axes)))
        # Alone, the sandwich would take a small group with no events for a certain departure.
        statistic = min(statistic, float(score @ np.linalg.pinv(spread, hermitian=True) @ score))
    p = float(chdtrc(df, statistic))
    return Addition(
        ScoreTest(statistic, df, p, p, float(size)), overlap, axes @ score, axes @ spread @ axes.T, axes
    )


def _whitening(information: Floats, before: Floats) -> Floats:
    """Combinations of unit variance, leaving out those of which next to nothing is new."""
    scale = np.divide(1, np.sqrt(before.clip(0)), out=np.zeros(len(before)), where=before > 1e-8)
    sizes, axes = np.linalg.eigh(information * np.outer(scale, scale))
    new = sizes > 1e-8
    return np.asarray(scale[:, None] * axes[:, new] / np.sqrt(sizes[new]))


def adjusted(score_tests: Sequence[ScoreTest]) -> list[ScoreTest]:
    """With Holm's adjustment for their number."""
    p = holm([score_test.p for score_test in score_tests])
    return [replace(one, adjusted_p=float(value)) for one, value in zip(score_tests, p, strict=True)]


def equal_groups(values: Floats, weight: Floats, most: int) -> Ints:
    """Each value's group, from 0, among groups of about equal weight. Ties stay together."""
    distinct, back = np.unique(values, return_inverse=True)
    totals = np.bincount(back, weight)
    middles = (np.cumsum(totals) - totals / 2) / totals.sum()
    groups = np.arange(len(distinct)) if len(distinct) <= most else np.minimum(middles * most, most - 1)
    present = np.unique(groups[totals > 0].astype(int))
    return np.minimum(np.searchsorted(present, groups.astype(int)), len(present) - 1)[back]


def group_means(groups: Ints, values: Floats, weight: Floats) -> Floats:
    """NaN for a group with no weight."""
    totals = np.bincount(groups, weight)
    sums = np.bincount(groups, weight * values)
    return np.asarray(sums / np.where(totals > 0, totals, np.nan))
