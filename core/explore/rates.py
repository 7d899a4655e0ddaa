"""How often the event happens at each level of a column, or in each bin of a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from ..arrays import Floats, Ints, quantiles
from ..evaluate.rates import Rate, tallies, wilson_limits
from ..model.uncertainty.wald import critical_value
from ..table.columns import level_name
from .view import View

MOST_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that have cases, in order."""

    names: list[str]  # of levels; empty for a number
    ranges: Floats  # for a number, shape (groups, 3): the lowest, mean and highest value
    counts: Floats  # shape (groups, classes)
    missing: Floats  # the cases without a value, by class
    # Where the rows are clustered, shape (groups and then the missing, classes, 2): design effect and df.
    precision: Floats | None = None
    people: Floats | None = None  # in each level, for leaving out small ones

    def precision_of(self, event: int) -> Floats | None:
        return None if self.precision is None else self.precision[:, event]


def groups_of(view: View, name: str, bins: int = 10) -> Groups:
    """The cases by level of a categorical column, or else in at most `bins` bins of its values."""
    if view.table.kind(name) == "categorical":
        return level_groups(view, name)
    values = view.numbers(name)
    known = ~np.isnan(values)
    present, weight = values[known], view.cases.weight[known]
    edges = _upper_edges(present, weight, bins)
    codes = np.where(known, np.searchsorted(edges, values), -1)
    counts = view.crosstab(codes, len(edges))
    used = np.flatnonzero(counts[:-1].sum(axis=1))
    members = (codes[known] == group for group in used)
    ranges = [
        (present[m].min(), np.average(present[m], weights=weight[m]), present[m].max()) for m in members
    ]
    return Groups(
        [], np.array(ranges).reshape(-1, 3), counts[used], counts[-1], _precision(view, codes, [*used, -1])
    )


def _upper_edges(values: Floats, weight: Floats, bins: int) -> Floats:
    distinct = np.unique(values)
    if len(distinct) <= bins:
        return distinct
    edges = quantiles(values, np.arange(1, bins + 1) / bins, weight)
    # A value that fills a whole bin stands alone, or it would swallow the rarer ones below it.
    piles = np.searchsorted(distinct, edges[1:][np.diff(edges) == 0])
    return np.union1d(edges, distinct[piles[piles > 0] - 1])


def level_groups(view: View, name: str) -> Groups:
    """Beyond MOST_GROUPS, the rarest levels share the last group."""
    codes, levels = view.levels(name)
    counts = view.crosstab(codes, len(levels))
    totals, people = counts[:-1].sum(axis=1), view.cases.people_in(codes, len(levels))
    used: Ints = np.flatnonzero(totals)
    if len(used) <= MOST_GROUPS:
        return Groups(
            [level_name(level) for level in levels[used]],
            np.empty((0, 3)),
            counts[used],
            counts[-1],
            _precision(view, codes, [*used, -1]),
            people[used],
        )
    kept = np.sort(np.argsort(-totals, kind="stable")[: MOST_GROUPS - 1])
    rest = counts[:-1].sum(axis=0) - counts[kept].sum(axis=0)
    names = [*levels[kept], f"({len(used) - len(kept):,} rarer levels)"]
    precision = _precision(view, codes, [*kept, np.setdiff1d(used, kept), -1])
    people = np.append(people[kept], people.sum() - people[kept].sum())
    return Groups(names, np.empty((0, 3)), np.vstack([counts[kept], rest]), counts[-1], precision, people)


def _precision(view: View, codes: Ints, places: Sequence[Ints | int]) -> Floats | None:
    """For `Groups.precision`. Each of `places` is the code, or the codes, of one of its rows."""
    if view.cases.group is None:
        return None
    found = np.ones((len(places), len(view.cases.classes), 2))
    for row, place in zip(found, places, strict=True):
        if len(cases := view.cases.where(np.isin(codes, place))):
            cells = tallies(cases, cases.outcome, len(cases.classes))
            rates = (Rate(cell, reduce(add, cells[:at] + cells[at + 1 :])) for at, cell in enumerate(cells))
            row[:] = [(rate.whole.weight / rate.effective_size, rate.df) for rate in rates]
    return found


def _design_effects(count: int, precision: Floats | None) -> tuple[Floats, Floats]:
    return (np.ones(count), np.full(count, np.inf)) if precision is None else tuple(precision[:count].T)


def event_rates(
    events: Floats, totals: Floats, precision: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Each rate with its 95% Wilson interval. `precision` is from `Groups.precision_of`."""
    rates, (effects, dfs) = events / totals, _design_effects(len(totals), precision)
    limits = [
        wilson_limits(rate, size, 0.95, df)
        for rate, size, df in zip(rates, totals / effects, dfs, strict=True)
    ]
    low, high = np.reshape(limits, (-1, 2)).T
    return rates, low, high


def empirical_logits(
    events: Floats, totals: Floats, precision: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Each group's log-odds with its 95% interval. Half a case on each side keeps them finite."""
    yes, no, (effects, dfs) = events + 0.5, totals - events + 0.5, _design_effects(len(totals), precision)
    reach = np.array([critical_value(0.95, df) for df in dfs])
    logit, half = np.log(yes / no), reach * np.sqrt(effects * (1 / yes + 1 / no))
    return logit, logit - half, logit + half
