"""A survey's strata and clusters as they were drawn, whichever of its rows an analysis uses."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Ints
from .columns import level_name
from .table import Table


@dataclass(frozen=True, eq=False)
class Survey:
    """The rows that a subset, a filter or a gap leaves are a domain: their variance needs these sizes."""

    weights: str  # their column
    respondents: int
    stratum: Ints  # of each row of the table. Those that lack one share the last, whose size is 0
    sizes: Ints  # the clusters drawn in each stratum, or else the respondents
    names: tuple[str, ...]  # of the strata
    is_divided: bool = False  # a split has dealt the clusters to two sides

    def lonely(self, rows: Ints) -> list[str]:
        """Of the strata that these rows are in, those where one cluster was drawn."""
        used = np.bincount(self.stratum[rows], minlength=len(self.sizes)) > 0
        return [self.names[at] for at in np.flatnonzero(used & (self.sizes == 1))]


def strata_counted(count: int) -> str:
    return f"{count:,} {'stratum' if count == 1 else 'strata'}"


_SURVEYS: WeakKeyDictionary[Table, dict[tuple[str | None, ...], Survey]] = WeakKeyDictionary()


def survey_of(table: Table, weights: str, cluster: str | None, strata: str | None) -> Survey:
    """A row belongs to the design if it has all three, even with a weight of 0."""
    found = _SURVEYS.setdefault(table, {})
    if (weights, cluster, strata) not in found:
        found[weights, cluster, strata] = _survey(table, weights, cluster, strata)
    return found[weights, cluster, strata]


def _survey(table: Table, weights: str, cluster: str | None, strata: str | None) -> Survey:
    columns = list(dict.fromkeys(filter(None, (weights, cluster, strata))))
    whole = table.unfiltered(columns)
    if strata:
        codes, names = pd.factorize(whole[strata], sort=True)
    else:
        codes, names = np.zeros(len(whole), np.intp), pd.Index([""])
    drawn = np.flatnonzero(whole.notna().all(axis=1))
    respondents = len(drawn)
    if cluster:
        clusters = nested_codes(whole, filter(None, (cluster, strata)))[drawn]
        drawn = drawn[~pd.Index(clusters).duplicated()]
    sizes = np.bincount(codes[drawn], minlength=len(names) + 1)
    if len(whole) > len(table):
        codes = codes[whole.index.get_indexer(table.frame.index)]
    stratum = np.where(codes < 0, len(names), codes)
    return Survey(weights, respondents, stratum, sizes, tuple(map(level_name, names)))


def nested_codes(frame: pd.DataFrame, columns: Iterable[str], *, sort: bool = False) -> Ints:
    """Numbers the groups of the first column within those of any second, without gaps. -1 lacks either."""
    inner, *outer = (pd.factorize(frame[name], sort=sort) for name in columns)
    codes = inner[0]
    for around, _ in outer:
        known, codes = (codes >= 0) & (around >= 0), around * len(inner[1]) + codes
        codes[known], codes[~known] = pd.factorize(codes[known], sort=sort)[0], -1
    return np.asarray(codes)
