"""Intervals for the rates of a confusion matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, share
from ..lazy import cached_property
from ..model.uncertainty.wald import critical_value
from ..table.cases import Cases
from ..table.units import Units
from .curves import UNDEFINED, Interval


@dataclass(frozen=True, eq=False)
class Tally:
    """Some individuals' total weight, and their total squared weight. Unweighted, both are the count."""

    weight: float
    squares: float
    by_group: Floats | None = None  # each group's part of the weight, where there are groups
    units: Units | None = None  # those groups

    def __add__(self, other: "Tally") -> "Tally":
        by_group = None if self.by_group is None or other.by_group is None else self.by_group + other.by_group
        return Tally(self.weight + other.weight, self.squares + other.squares, by_group, self.units)


def tallies(cases: Cases, cells: Ints, count: int, repeats: int = 1) -> list[Tally]:
    """One for each of `count` cells, from each case's cell."""
    weight, groups = cases.weight / repeats, cases.units.codes
    totals = (np.bincount(cells, each, count) for each in (weight, weight * cases.weight / cases.individuals))
    if groups is None:
        return list(map(Tally, *totals))
    size = cases.units.count
    by_group = np.bincount(cells.astype(np.intp) * size + groups, weight, count * size)
    return list(map(Tally, *totals, by_group.astype(float).reshape(count, size), [cases.units] * count))


@dataclass(frozen=True, eq=False)
class Rate:
    """The share of hits among hits and misses."""

    hits: Tally
    misses: Tally

    @cached_property
    def whole(self) -> Tally:
        return self.hits + self.misses

    @property
    def value(self) -> float:
        return share(self.hits.weight, self.whole.weight)

    @cached_property
    def groups(self) -> Units | None:
        """Those that have a part in this rate."""
        sizes, units = self.whole.by_group, self.whole.units
        return None if sizes is None or units is None else units.of_groups(np.flatnonzero(sizes))

    @property
    def df(self) -> float:
        return np.inf if self.groups is None else self.groups.df

    @cached_property
    def residuals(self) -> Floats:
        """Each group's hits beyond those that the rate expects; empty without groups."""
        if self.hits.by_group is None or self.whole.by_group is None:
            return np.empty(0)
        return self.hits.by_group - self.value * self.whole.by_group

    @cached_property
    def effective_size(self) -> float:
        """How many independent, unweighted individuals would measure the rate as precisely.

        Groups never add to it (Korn and Graubard, 1998).
        """
        hits, misses, rate, sizes = self.hits, self.misses, self.value, self.whole.by_group
        if not hits.weight or not misses.weight:  # no variance to go by: Kish's size, of rows or whole groups
            return share(self.whole.weight**2, self.whole.squares if sizes is None else float(sizes @ sizes))
        variance = hits.squares * (1 - rate) ** 2 + misses.squares * rate**2
        if self.groups is not None and sizes is not None:
            variance = max(variance, float(self.groups.careful_variance(self.residuals[sizes > 0])))
        return float(hits.weight * misses.weight / variance)

    def correlation(self, other: "Rate") -> float:
        """With a rate among other individuals, who may be in the same groups."""
        one, two = self.residuals, other.residuals
        spread = np.sqrt((one @ one) * (two @ two))
        return float(np.clip(one @ two / spread, -1, 1)) if spread > 1e-12 else 0.0


def wilson(hits: Tally, misses: Tally, confidence: float, odds_factor: float = 1) -> Interval:
    """Wilson's interval for the share of hits. `odds_factor` then weighs each hit that many times."""
    if not hits.weight + misses.weight:
        return UNDEFINED
    rate = Rate(hits, misses)
    limits = wilson_limits(rate.value, rate.effective_size, confidence, rate.df)
    return Interval(*(p * odds_factor / (p * odds_factor + (1 - p)) for p in (rate.value, *limits)))


def wilson_limits(rate: float, size: float, confidence: float, df: float = np.inf) -> tuple[float, float]:
    """Of a rate among `size` independent individuals."""
    if df < 1:  # one group says nothing of how groups differ
        return np.nan, np.nan
    pull = critical_value(confidence, df) ** 2 / size
    half = float(np.sqrt(pull * rate * (1 - rate) + pull**2 / 4))
    low, high = ((rate + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return low if rate > 0 else 0.0, high if rate < 1 else 1.0


def rate_intervals(
    cells: Sequence[Tally], confidence: float, prevalence: float | None = None
) -> dict[str, Interval]:
    """`cells` are tn, fp, fn and tp."""
    tn, fp, fn, tp = cells
    correlation = Rate(tp, fn).correlation(Rate(tn, fp))
    sensitivity, specificity = wilson(tp, fn, confidence), wilson(tn, fp, confidence)
    if prevalence is None:
        factor, accuracy = 1.0, wilson(tp + tn, fp + fn, confidence)
        # F1 is the share of true positives among tp + fp + fn, with each of them counted twice.
        f1 = wilson(tp, fp + fn, confidence, 2)
    else:
        factor = prevalence / (1 - prevalence) * (tn + fp).weight / (tp + fn).weight
        accuracy, f1 = _blend(sensitivity, specificity, prevalence, correlation), UNDEFINED
    return {
        "accuracy": accuracy,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": wilson(tp, fp, confidence, factor),
        "npv": wilson(tn, fn, confidence, 1 / factor),
        "f1": f1,
        "balanced_accuracy": _blend(sensitivity, specificity, 0.5, correlation),
        "lr_positive": _ratio(Rate(tp, fn), Rate(fp, tn), confidence),
        "lr_negative": _ratio(Rate(fn, tp), Rate(tn, fp), confidence),
    }


def _blend(first: Interval, second: Interval, first_share: float, correlation: float) -> Interval:
    """Of a weighted mean of two rates, by Newcombe's squaring and adding."""
    a, b = first_share, 1 - first_share
    value = a * first.value + b * second.value
    return Interval(
        value,
        value - spread_of_sum(a * (first.value - first.low), b * (second.value - second.low), correlation),
        value + spread_of_sum(a * (first.high - first.value), b * (second.high - second.value), correlation),
    )


def _ratio(above: Rate, below: Rate, confidence: float) -> Interval:
    """Of two rates, on the log scale."""
    if not above.hits.weight or not below.hits.weight:
        return UNDEFINED
    one, two = (np.sqrt((1 - rate.value) / (rate.value * rate.effective_size)) for rate in (above, below))
    error = spread_of_sum(one, -two, above.correlation(below))
    with np.errstate(over="ignore"):
        reach = float(np.exp(critical_value(confidence, min(above.df, below.df)) * error))
    ratio = above.value / below.value
    return Interval(ratio, ratio / reach, ratio * reach)


def spread_of_sum(one: float, other: float, correlation: float) -> float:
    """The spread of a sum, from those of its two parts."""
    return float(np.sqrt(np.maximum(one**2 + other**2 + 2 * correlation * one * other, 0)))
