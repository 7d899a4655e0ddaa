"""Baseline characteristics by outcome: the first table of a clinical paper."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .rates import MOST_GROUPS, Groups, level_groups
from .summary import Spread
from .view import View

_UNTESTED = np.nan, ""


@dataclass(frozen=True, eq=False)
class Characteristic:
    """One column summarised in each class, with the test of a difference between the classes."""

    column: str
    spreads: list[Spread]  # for a number: one a class, then all of them together
    groups: Groups | None  # for levels
    missing: Floats  # by class
    p: float
    test: str


def characteristic(view: View, name: str, medians: bool = False, as_levels: bool = False) -> Characteristic:
    """`medians` compares ranks instead of means. A number with two values counts as levels."""
    independent = view.cases.group is None
    if as_levels or view.table.kind(name) == "categorical" or _has_two_values(view.numbers(name)):
        groups = level_groups(view, name)
        return Characteristic(
            name, [], groups, groups.missing, *(_independence(groups.counts) if independent else _UNTESTED)
        )
    classes = view.by_class(name)
    spreads = [Spread.of(*members) for members in classes]
    together = Spread.of(*(np.concatenate(parts) for parts in zip(*classes, strict=True)))
    missing = view.cases.class_totals - [spread.count for spread in spreads]
    test = _UNTESTED if not independent else _kruskal_wallis(view, name) if medians else _welch(spreads)
    return Characteristic(name, [*spreads, together], None, missing, *test)


def _has_two_values(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and ((known == known.min()) | (known == known.max())).all())


def _welch(spreads: list[Spread]) -> tuple[float, str]:
    from statsmodels.stats.oneway import anova_generic

    count, mean, sd = np.array([(s.count, s.mean, s.sd) for s in spreads]).T
    name = "Welch's t" if len(spreads) == 2 else "Welch's ANOVA"
    if not (sd > 0).all():
        return np.nan, name
    return float(anova_generic(mean, sd**2, count, use_var="unequal").pvalue), name


def _kruskal_wallis(view: View, name: str) -> tuple[float, str]:
    """From counts, since SciPy's takes no weights. With two classes it is the rank-sum test."""
    from scipy.special import chdtrc

    values = view.numbers(name)
    distinct, codes = np.unique(values, return_inverse=True)
    counts = view.crosstab(np.where(np.isnan(values), -1, codes), len(distinct))[:-1]
    ties, sizes = counts.sum(axis=1), counts.sum(axis=0)
    test = "Wilcoxon" if len(sizes) == 2 else "Kruskal-Wallis"
    if not sizes.all():
        return np.nan, test
    ranks = np.cumsum(ties) - ties / 2 - ties.sum() / 2
    statistic = (ties.sum() - 1) * ((ranks @ counts) ** 2 / sizes).sum() / (ties @ ranks**2)
    return float(chdtrc(len(sizes) - 1, statistic)), test


def _independence(counts: Floats) -> tuple[float, str]:
    from scipy.stats import chi2_contingency, fisher_exact

    if len(counts) < 2 or len(counts) == MOST_GROUPS or not counts.sum(axis=0).all():
        return np.nan, ""
    found = chi2_contingency(counts, correction=False)
    if found.expected_freq.min() >= 5:
        return float(found.pvalue), "χ²"
    if counts.shape == (2, 2):
        return float(fisher_exact(counts.astype(np.int64)).pvalue), "Fisher's exact"
    return float(found.pvalue), "χ², rough: few cases"
