"""`woe()` terms: a column's bins and their weights of evidence, learnt from training rows and outcomes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError, quoted
from ..jobs import checkpoint
from ..numerics.binning import RunningCounts, best_cuts, evidence
from ..prepare.binned import Bins, IntoBins
from ..table.columns import as_categorical, as_numbers, kind_of
from ..table.rounding import LEAST_GROUP
from ..table.step import Step
from .coding import Woe
from .terms import Variable

MOST_LEVELS = 1_000

_MOST_SLICES = 100


def bins_in(steps: Iterable[Step]) -> dict[str, IntoBins]:
    """By column, among a model's learnt steps."""
    return {step.column: step for step in steps if isinstance(step, IntoBins)}


def learn_woe(
    variable: Variable, column: pd.Series, events: Ints, weight: Floats, given: Bins | None, categorical: bool
) -> tuple[IntoBins, Woe]:
    """The step that bins the column, and the coding of the bins. One that no row is in is left out."""
    checkpoint()
    gaps, kind = column.isna().to_numpy(), kind_of(column)
    totals, lacking = (
        np.bincount(events[rows], weight[rows], 2).astype(float) for rows in (slice(None), gaps)
    )
    if categorical or kind == "categorical" or (given and given.edges is None) or gaps.all():
        edges, is_date = None, False
        groups, counts, choices = _groups(variable, as_categorical(column), events, weight, totals, given)
    else:
        groups, is_date = (), kind == "date"
        edges, counts = _ranges(RunningCounts.of(as_numbers(column), events, weight), totals, given, is_date)
        choices = 0 if given else len(edges)
    step = IntoBins(variable.column, edges, groups, bool(gaps.any()), is_date)
    woe, parts = evidence(np.vstack([counts, *[lacking] * step.has_missing]), totals)
    df = len(woe) - 1 + choices
    return step, Woe(variable, step.levels, tuple(woe.tolist()), float(parts.sum()), df)


def candidate_edges(running: RunningCounts, is_date: bool) -> Floats:
    """Each has rows on both sides of it, before the next."""
    edges = running.round_edges()
    if is_date and np.ptp(running.values) > len(edges):
        edges = np.unique(np.ceil(edges))
    return occupied(running, edges)


def occupied(running: RunningCounts, edges: Floats) -> Floats:
    """Less those that would leave a range without rows."""
    places, first = np.unique(np.searchsorted(running.values, edges), return_index=True)
    return edges[first[(places > 0) & (places < len(running.values))]]


def _ranges(
    running: RunningCounts, totals: Floats, given: Bins | None, is_date: bool
) -> tuple[tuple[float, ...], Floats]:
    if given:
        edges = occupied(running, np.array(given.edges, float))
    else:
        edges = candidate_edges(running, is_date)
        edges = edges[np.array(best_cuts(running.between(edges), totals), np.intp) - 1]
    return tuple(edges.tolist()), running.between(edges)


def level_counts(column: pd.Series, events: Ints, weight: Floats) -> tuple[list[str], Floats]:
    """The levels of a categorical that occur, and their non-events and events, shape (levels, 2)."""
    names, codes = column.cat.categories, column.cat.codes.to_numpy(np.intp) + 1
    counts = np.bincount(2 * codes + events, weight, 2 * len(names) + 2).reshape(-1, 2)[1:].astype(float)
    used = np.flatnonzero(counts.any(axis=1))
    return names[used].tolist(), counts[used]


def _groups(
    variable: Variable, column: pd.Series, events: Ints, weight: Floats, totals: Floats, given: Bins | None
) -> tuple[tuple[tuple[str, ...], ...], Floats, int]:
    """In the order of their first levels; their counts; and how many more rates it took to choose them."""
    levels, counts = level_counts(column, events, weight)
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"{quoted(variable.column)} has {len(levels):,} levels, and {variable.name} takes at most "
            f"{MOST_LEVELS:,}. Is it an ID?"
        )
    owner: Ints
    units: Ints
    if given and given.edges is None:
        places = {level: at for at, group in reversed(list(enumerate(given.groups))) for level in group}
        owner = units = np.array([places.get(level, -1 - at) for at, level in enumerate(levels)], np.intp)
    else:
        units = _rare_together(counts.sum(axis=1))
        owner = _by_rate(_added(counts, units), totals)[units] if levels else units
    owner = pd.factorize(owner)[0]
    members = [np.flatnonzero(owner == at) for at in range(len(set(owner)))]
    groups = tuple(tuple(levels[at] for at in own) for own in members)
    return groups, _added(counts, owner), len(set(units)) - len(groups)


def _added(counts: Floats, owner: Ints) -> Floats:
    return np.column_stack([np.bincount(owner, part) for part in counts.T]).astype(float)


def _rare_together(sizes: Floats) -> Ints:
    """A number for each level. Rare ones share one, or their own few outcomes would choose their bin."""
    units, rare = np.arange(len(sizes)), sizes < LEAST_GROUP
    if rare.any():
        units[rare] = rare.argmax() if sizes[rare].sum() >= LEAST_GROUP else sizes.argmax()
    return np.asarray(pd.factorize(units)[0])


def _by_rate(counts: Floats, totals: Floats) -> Ints:
    """The bin of each row of `counts`."""
    sizes = counts.sum(axis=1)
    order = np.argsort((counts[:, 1] / sizes).round(12), kind="stable")
    slices = np.arange(len(order))
    if len(order) > _MOST_SLICES:
        slices = pd.factorize((sizes[order].cumsum() / sizes.sum() * _MOST_SLICES).astype(int))[0]
    cuts = best_cuts(_added(counts[order], slices), totals)
    return np.asarray(np.searchsorted(cuts, slices, "right")[np.argsort(order)])
