"""Any number of rows as few enough points to draw, and to add up during a drag."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..jobs import checkpoint


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats  # 1 for an event
    weight: Floats  # how many rows each stands for
    pooled: bool  # whether rows with different x share a point


def points_of(x: Floats, events: Floats, weight: Floats, most: int = 300) -> Points:
    """About `most` points a class. Beyond that, neighbours are pooled at their mean."""
    parts, pooled = [], False
    for outcome in (0.0, 1.0):
        checkpoint()
        values, at = np.unique(x[events == outcome], return_inverse=True)
        sizes = np.bincount(at, weight[events == outcome]).astype(float)
        if len(values) > most:
            pooled, bins = True, _bins(values, sizes, most)
            totals = np.bincount(bins, sizes).astype(float)
            values, sizes = np.bincount(bins, sizes * values) / totals, totals
        parts.append((values, np.full(len(values), outcome), sizes))
    xs, ys, weights = map(np.concatenate, zip(*parts, strict=True))
    return Points(xs, ys, weights, pooled)


def _bins(values: Floats, sizes: Floats, most: int) -> Ints:
    """Mostly of equal counts, but never wide, so that a far-out row stays where it is."""
    ranks = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    along = 0.8 * ranks + 0.2 * (values - values[0]) / (values[-1] - values[0])
    return np.asarray(np.unique((along * most).astype(int), return_inverse=True)[1])


def rates_of(points: Points, groups: int = 9) -> Points:
    """The share of events among neighbours, in groups of about equal size."""
    values, at = np.unique(points.x, return_inverse=True)
    sizes = np.bincount(at, points.weight).astype(float)
    bins = (_bins(values, sizes, groups) if len(values) > groups else np.arange(len(values)))[at]
    totals = np.bincount(bins, points.weight).astype(float)
    x, y = (np.bincount(bins, points.weight * part) / totals for part in (points.x, points.y))
    return Points(x, y, totals, True)


def penalty(log_odds: Floats, events: Floats, weight: Floats) -> float:
    """The negative log-likelihood. It never forms a probability, so it is finite for any guess."""
    checkpoint()
    return float(weight @ np.logaddexp(0, (1 - 2 * events) * log_odds))
