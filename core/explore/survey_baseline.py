"""A survey's baseline table: weighted summaries, and the design-based tests of R's survey."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from ..arrays import Floats, Ints
from ..table.cases import Cases
from .summary import Spread

Test = tuple[float, str]  # a p-value, and the test's name


def weighted_spread(values: Floats, weight: Floats) -> Spread:
    """Of finite values. The count is of respondents; the rest is as `svymean`, `svyvar` and `svyquantile`."""
    if not len(values):
        return Spread.of(values, weight)
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75], weights=weight, method="inverted_cdf").tolist()
    spread = Spread.of(values, weight / weight.mean())
    return replace(spread, count=len(values), q1=q1, median=median, q3=q3)


def mean_test(cases: Cases, values: Floats) -> Test:
    """`svyttest`, or for several classes the Wald test of a linear `svyglm`."""
    return _equal_means(cases, values), f"Design-based {'t' if len(cases.classes) == 2 else 'F'}"


def rank_test(cases: Cases, values: Floats) -> Test:
    """`svyranktest`: the same on each value's mid-rank in the population (Lumley and Scott, 2013)."""
    codes = np.unique(values, return_inverse=True)[1]
    ties = np.bincount(codes, cases.weight)
    ranks = (ties.cumsum() - ties / 2) / ties.sum()
    name = "Wilcoxon" if len(cases.classes) == 2 else "Kruskal-Wallis"
    return _equal_means(cases, ranks[codes]), f"Design-based {name}"


def _equal_means(cases: Cases, values: Floats) -> float:
    totals, df = cases.class_totals, len(cases.classes) - 1
    if not totals.all() or (error_df := cases.design_df - df) < 1 or not np.ptp(values):
        return np.nan
    values = (values - values.mean()) / values.std()
    means = np.bincount(cases.outcome, cases.weight * values) / totals
    contrasts = np.vstack([-np.ones(df), np.eye(df)])
    influence = cases.weight * (values - means[cases.outcome]) / totals[cases.outcome]
    variance = cases.units.variance(influence[:, None] * contrasts[cases.outcome])
    if np.linalg.matrix_rank(variance, 1e-20, hermitian=True) < df:
        return np.nan
    gaps = means @ contrasts
    return float(fdtrc(df, error_df, gaps @ np.linalg.solve(variance, gaps) / df))


def independence_test(cases: Cases, levels: Ints) -> Test:
    """`svychisq`: Pearson's χ² with Rao and Scott's (1984) second-order correction, as an F.

    `levels` numbers each case's level from 0, without gaps.
    """
    name, shape = "Rao-Scott χ²", (int(levels.max(initial=0)) + 1, len(cases.classes))
    if shape[0] < 2 or not cases.class_totals.all() or cases.design_df < 1:
        return np.nan, name
    cells, weight = levels * shape[1] + cases.outcome, cases.weight / cases.weight.sum()
    shares = np.bincount(cells, weight, shape[0] * shape[1])
    table = shares.reshape(shape)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    interactions = np.kron(*(np.diff(np.eye(size)) for size in shape))
    scaled = interactions * np.divide(1, shares, out=np.zeros(len(shares)), where=shares > 0)[:, None]
    variance = cases.units.variance(weight[:, None] * (scaled - shares @ scaled)[cells])
    simple = interactions.T @ scaled  # the variance in a simple random sample of one
    if np.linalg.matrix_rank(simple, hermitian=True) < len(simple) or not variance.any():
        return np.nan, name
    effects = np.linalg.solve(simple, variance)
    df = np.trace(effects) ** 2 / np.trace(effects @ effects)
    statistic = ((table - expected) ** 2 / expected).sum() / np.trace(effects)
    return float(fdtrc(df, df * cases.design_df, statistic)), name
