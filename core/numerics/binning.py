"""Supervised binning on arrays: where a number may be cut, and which cuts keep the most information."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints

LEAST_SHARE = 0.05  # of the rows, in a bin that is learnt

_MOST_SLICES = 200
_ROWS_A_SLICE = 5  # at least, so that a round edge can be found which is nobody's own value
# A bin may lack an outcome where the overall rate would have put this many in it. Fewer can be absent by
# chance, and the information value would seek such bins out.
_SURELY_ABSENT = 5
_GIVEN_UP = 0.01  # of the information value, for fewer bins


@dataclass(frozen=True, eq=False)
class RunningCounts:
    """The weight of non-events and of events at each distinct value of a number."""

    values: Floats  # rising
    totals: Floats  # shape (values + 1, 2): the totals below each value, and then of all

    @classmethod
    def of(cls, values: Floats, events: Ints, weight: Floats) -> "RunningCounts":
        """Missing values are left out."""
        order = np.argsort(values)[: len(values) - int(np.isnan(values).sum())]
        values, weight = values[order], weight[order]
        hits = weight * events[order]
        starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]][: len(values)])
        running = np.zeros((len(starts) + 1, 2))
        for at, part in enumerate((weight - hits, hits)):
            running[1:, at] = np.add.reduceat(part, starts).cumsum()
        return cls(values[starts], running)

    def between(self, edges: Floats) -> Floats:
        """Shape (edges + 1, 2). A value on an edge goes up."""
        return np.diff(self.totals[np.r_[0, np.searchsorted(self.values, edges), -1]], axis=0)

    def round_edges(self) -> Floats:
        """The roundest number in each slice of equal weight, and either side of a value that fills one."""
        if len(self.values) < 2:
            return np.empty(0)
        ends = self.totals[1:, 0] + self.totals[1:, 1]
        slices = int(np.clip(round(ends[-1]) // _ROWS_A_SLICE, 4, _MOST_SLICES))
        marks = np.searchsorted(ends, np.linspace(0, ends[-1], slices + 1) * (1 - 1e-12))
        marks, repeats = np.unique(marks, return_counts=True)
        heaped = marks[repeats > 1]
        marks = np.unique(np.r_[marks, heaped - 1, heaped + 1].clip(0, len(ends) - 1))
        values = self.values[marks]
        return np.array([roundest(*pair) for pair in pairwise(values[np.isfinite(values)].tolist())])


def roundest(above: float, at_most: float) -> float:
    """The number with the fewest digits that is more than the first and no more than the second."""
    if above < 0 <= at_most:
        return 0.0
    top = math.floor(math.log10(max(abs(above), abs(at_most))))
    for power in range(top, max(top - 15, -300), -1):
        for step in (5 * 10.0**power, 10.0**power):
            found = float(f"{math.floor(round(at_most / step, 9)) * step:.15g}")
            if above < found <= at_most:
                return found
    return at_most


def evidence(counts: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Each bin's weight of evidence and its part of the information value.

    `counts` has non-events and events along its last axis. A bin that lacks either gets half a row of each.
    """
    shares = (counts + 0.5 * (counts <= 0).any(axis=-1, keepdims=True)) / totals
    woe = np.log(shares[..., 1] / shares[..., 0])
    return woe, (shares[..., 1] - shares[..., 0]) * woe


def best_cuts(counts: Floats, totals: Floats) -> list[int]:
    """Where to cut slices, shape (slices, 2), into bins whose event rates only rise or only fall.

    Dynamic programming finds the highest information value among bins that each hold LEAST_SHARE of
    `totals`. A cut is the place of the first slice above it.
    """
    running = np.vstack([np.zeros(2), counts.cumsum(axis=0)])
    spans = running[None] - running[:, None]  # [i, j] holds slices i to j - 1
    spans[spans < 1e-12 * totals] = 0
    sizes = spans.sum(axis=2)
    expected = sizes[:, :, None] * totals / totals.sum()
    allowed = ((spans > 0) | (expected >= _SURELY_ABSENT)).all(axis=2)
    allowed &= sizes >= (LEAST_SHARE - 1e-12) * totals.sum()
    if not allowed[0, -1]:
        return []
    # Rounded, so that the order in which weights were added cannot break a tie.
    rates = (spans[:, :, 1] / np.where(allowed, sizes, 1)).round(12)
    gain = np.where(allowed, evidence(spans, totals)[1].round(12), -np.inf)
    total, bounds = max((_rising(side * rates, gain) for side in (1, -1)), key=lambda found: found[0])
    return _fewer(bounds, gain, _GIVEN_UP * total)[1:-1]


def _rising(rates: Floats, gain: Floats) -> tuple[float, list[int]]:
    size = len(gain)
    # [i, j] is the most for the slices below j, if the last bin starts at i.
    best = np.full((size, size), -np.inf)
    best[0], before = gain[0], np.zeros((size, size), np.intp)
    for at in range(1, size - 1):
        options = np.where(rates[:at, at, None] < rates[at, at:], best[:at, at, None], -np.inf)
        before[at, at:] = options.argmax(axis=0)
        best[at, at:] = options.max(axis=0) + gain[at, at:]
    bounds = [size - 1, int(best[:, -1].argmax())]
    while bounds[-1]:
        bounds.append(int(before[bounds[-1], bounds[-2]]))
    return float(best[:, -1].max()), bounds[::-1]


def _fewer(bounds: list[int], gain: Floats, allowance: float) -> list[int]:
    """Joins the neighbours that differ least, which leaves the rates in order."""
    while len(bounds) > 3:
        low, cut, high = np.array([bounds[:-2], bounds[1:-1], bounds[2:]])
        losses = gain[low, cut] + gain[cut, high] - gain[low, high]
        if (allowance := allowance - losses.min()) < 0:
            break
        del bounds[int(losses.argmin()) + 1]
    return bounds
