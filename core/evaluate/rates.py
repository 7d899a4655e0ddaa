"""Intervals for the rates of a confusion matrix."""

from dataclasses import astuple, dataclass

import numpy as np

from ..arrays import share
from ..model.wald import critical_value
from .curves import UNDEFINED, Interval
from .thresholds import Confusion


@dataclass(frozen=True)
class Tally:
    """Some individuals' total weight, and their total squared weight. Unweighted, both are the count."""

    weight: float
    squares: float

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.weight + other.weight, self.squares + other.squares)


def effective_size(hits: Tally, misses: Tally) -> float:
    """How many unweighted individuals would measure the rate as precisely."""
    whole = hits + misses
    if not hits.weight or not misses.weight:  # no variance to go by: Kish's size
        return share(whole.weight**2, whole.squares)
    rate = hits.weight / whole.weight
    variance = (hits.squares * (1 - rate) ** 2 + misses.squares * rate**2) / whole.weight**2
    return rate * (1 - rate) / variance


def wilson(hits: Tally, misses: Tally, confidence: float, odds_factor: float = 1) -> Interval:
    """Wilson's interval for the share of hits. `odds_factor` then weighs each hit that many times."""
    if not hits.weight + misses.weight:
        return UNDEFINED
    rate = hits.weight / (hits.weight + misses.weight)
    pull = critical_value(confidence) ** 2 / effective_size(hits, misses)
    half = float(np.sqrt(pull * rate * (1 - rate) + pull**2 / 4))
    low = (rate + pull / 2 - half) / (1 + pull) if hits.weight else 0.0
    high = (rate + pull / 2 + half) / (1 + pull) if misses.weight else 1.0
    return Interval(*(p * odds_factor / (p * odds_factor + (1 - p)) for p in (rate, low, high)))


def rate_intervals(
    counts: Confusion, squares: Confusion, confidence: float, prevalence: float | None = None
) -> dict[str, Interval]:
    """`squares` holds each cell's total squared weight."""
    tn, fp, fn, tp = map(Tally, astuple(counts), astuple(squares))
    sensitivity, specificity = wilson(tp, fn, confidence), wilson(tn, fp, confidence)
    if prevalence is None:
        factor, accuracy = 1.0, wilson(tp + tn, fp + fn, confidence)
        # F1 is the share of true positives among tp + fp + fn, with each of them counted twice.
        f1 = wilson(tp, fp + fn, confidence, 2)
    else:
        factor = prevalence / (1 - prevalence) * (tn + fp).weight / (tp + fn).weight
        accuracy, f1 = _blend(sensitivity, specificity, prevalence), UNDEFINED
    return {
        "accuracy": accuracy,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": wilson(tp, fp, confidence, factor),
        "npv": wilson(tn, fn, confidence, 1 / factor),
        "f1": f1,
        "balanced_accuracy": _blend(sensitivity, specificity, 0.5),
        "lr_positive": _ratio((tp, fn), (fp, tn), confidence),
        "lr_negative": _ratio((fn, tp), (tn, fp), confidence),
    }


def _blend(first: Interval, second: Interval, first_share: float) -> Interval:
    """Of a weighted mean of two independent rates, by Newcombe's squaring and adding."""
    a, b = first_share, 1 - first_share
    value = a * first.value + b * second.value
    return Interval(
        value,
        value - float(np.hypot(a * (first.value - first.low), b * (second.value - second.low))),
        value + float(np.hypot(a * (first.high - first.value), b * (second.high - second.value))),
    )


def _ratio(above: tuple[Tally, Tally], below: tuple[Tally, Tally], confidence: float) -> Interval:
    """Of two independent rates, each given as (hits, misses), on the log scale."""
    if not above[0].weight or not below[0].weight:
        return UNDEFINED
    rates = [hits.weight / (hits + misses).weight for hits, misses in (above, below)]
    variance = sum(
        (1 - rate) / (rate * effective_size(*tallies))
        for rate, tallies in zip(rates, (above, below), strict=True)
    )
    ratio, reach = rates[0] / rates[1], float(np.exp(critical_value(confidence) * np.sqrt(variance)))
    return Interval(ratio, ratio / reach, ratio * reach)
