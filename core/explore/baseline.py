"""Baseline characteristics by outcome: the first table of a clinical paper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..table.columns import level_name
from .rates import MOST_GROUPS, Groups, level_groups
from .summary import Spread
from .survey_baseline import independence_test, mean_test, rank_test, weighted_spread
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
    weighted: Floats | None = None  # in a survey, the weight behind each of the levels' counts

    @property
    def level_totals(self) -> Floats | None:
        """What the levels' percentages are worked from."""
        return self.weighted if self.weighted is not None or self.groups is None else self.groups.counts


def characteristic(view: View, name: str, medians: bool = False, as_levels: bool = False) -> Characteristic:
    """`medians` compares ranks instead of means. A number with two values counts as levels."""
    independent = view.cases.group is None
    as_levels = as_levels or view.table.kind(name) == "categorical" or _has_two_values(view.numbers(name))
    if view.cases.survey:
        return _survey_levels(view, name) if as_levels else _survey_numbers(view, name, medians)
    if as_levels:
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


def _survey_levels(view: View, name: str) -> Characteristic:
    groups, (codes, levels) = level_groups(view, name), view.levels(name)
    # A level without a group of its own is among the rarer ones, which come last.
    places = pd.Index(groups.names).get_indexer(pd.Index(list(map(level_name, levels)))) % max(
        len(groups.names), 1
    )
    cases, own = view.cases.weighted(view.table).where(codes >= 0), places[codes[codes >= 0]]
    weighted = np.zeros(groups.counts.shape)
    np.add.at(weighted, (own, cases.outcome), cases.weight)
    test = independence_test(cases, own) if 1 < len(groups.names) < MOST_GROUPS else _UNTESTED
    return Characteristic(name, [], groups, groups.missing, *test, weighted)


def _survey_numbers(view: View, name: str, medians: bool) -> Characteristic:
    values = view.numbers(name)
    cases, values = view.cases.weighted(view.table).where(~np.isnan(values)), values[~np.isnan(values)]
    members = [*(cases.outcome == at for at in range(len(cases.classes))), np.ones(len(values), bool)]
    spreads = [weighted_spread(values[rows], cases.weight[rows]) for rows in members]
    missing = view.cases.class_totals - [spread.count for spread in spreads[:-1]]
    return Characteristic(name, spreads, None, missing, *(rank_test if medians else mean_test)(cases, values))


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
