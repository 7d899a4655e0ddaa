"""Rows in groups of like value, for the checks' pictures and for binned residuals."""

import numpy as np

from ..arrays import Floats, Ints, has_more_distinct

_BUCKETS = 4096


def equal_groups(values: Floats, weight: Floats, most: int) -> Ints:
    """Each value's group, from 0, among groups of about equal weight. Ties stay together."""
    many = has_more_distinct(values, most)
    if many and len(values) > 4 * _BUCKETS:
        ranks = _coarse_ranks(values, weight, most)
    else:
        ranks = np.unique(values, return_inverse=True)[1]
    totals = np.bincount(ranks, weight)
    middles = (np.cumsum(totals) - totals / 2) / totals.sum()
    groups = (np.minimum(middles * most, most - 1) if many else np.arange(len(totals))).astype(int)
    present = np.unique(groups[totals > 0])
    return np.minimum(np.searchsorted(present, groups), len(present) - 1)[ranks]


def _coarse_ranks(values: Floats, weight: Floats, most: int) -> Ints:
    """Ranks that tell values apart only near the edge of a group, so that the others need no sorting."""
    low = values.min()
    buckets = ((values - low) / (values.max() - low) * _BUCKETS).astype(np.intp)
    totals = np.bincount(buckets, weight)
    ends = np.r_[0, np.cumsum(totals)] / totals.sum() * most
    on_edge = np.floor(ends[:-1] - 1e-6) != np.floor(ends[1:] + 1e-6)
    near = np.flatnonzero(on_edge[buckets])
    _, first, back = np.unique(values[near], return_index=True, return_inverse=True)
    # Any other bucket is one rank, after all the distinct values below it.
    distinct = np.bincount(buckets[near[first]], minlength=len(totals))
    ranks = (np.arange(len(totals)) + np.cumsum(distinct))[buckets]
    ranks[near] = buckets[near] + back + 1
    return np.asarray(ranks)


def group_means(groups: Ints, values: Floats, weight: Floats) -> Floats:
    """NaN for a group with no weight."""
    totals = np.bincount(groups, weight)
    sums = np.bincount(groups, weight * values)
    return np.asarray(sums / np.where(totals > 0, totals, np.nan))
