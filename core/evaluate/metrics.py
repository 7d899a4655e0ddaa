"""The measures of classification and ranking, each defined once.

A new one is an entry in METRICS and one in the glossary, which has its name and its help. It then joins
"All measures" on the pages and in reports, and each set of rows in the JSON.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, asdict, dataclass
from math import inf, nan
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Flags, Floats, share
from .curves import average_precision
from .thresholds import Confusion

if TYPE_CHECKING:
    from .scores import Scores

# As in scikit-learn: a probability that rounds to 0 or 1 is taken to be this far from it.
LEAST_PROBABILITY = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Metric:
    """Give `of_counts` for one at a cutoff, or `of_scores` for one that needs none. NaN is undefined."""

    key: str  # in the JSON and the glossary
    _: KW_ONLY
    of_counts: Callable[[Confusion, float], float] | None = None  # with the cutoff
    of_scores: Callable[[Scores], float] | None = None
    scikit_learn: str = ""  # the function in sklearn.metrics that takes over on ordinary tables
    better: Literal["higher", "lower"] = "higher"
    range: tuple[float, float] = (0, 1)
    format: Literal["proportion", "ratio", "signed", "difference"] = "proportion"
    main: bool = False  # it is in the short table too, and the Cutoff page explains it

    def on(self, scores: Scores) -> float:
        if self.scikit_learn and scores.by_scikit_learn:
            from sklearn import metrics

            events, weight = scores.cases.outcome, scores.population_weight
            return float(
                getattr(metrics, self.scikit_learn)(events, scores.probability, sample_weight=weight)
            )
        return self.of_scores(scores) if self.of_scores else nan


def log_losses(happened: Flags, probability: Floats) -> Floats:
    """NaN for a linear model's “probability” below 0 or above 1."""
    of_outcome = np.maximum(np.where(happened, probability, 1 - probability), LEAST_PROBABILITY)
    return np.where((probability < 0) | (probability > 1), np.nan, -np.log(of_outcome))


def _mean(values: Floats, scores: Scores) -> float:
    weight = scores.population_weight
    return share(float(weight @ values), float(weight.sum()))


def _widest_gap(scores: Scores) -> float:
    """Between the shares of events and of non-events that a cutoff flags."""
    table = scores.thresholds
    if not (table.events and table.non_events):
        return nan
    return float((table.tp / table.events - table.fp / table.non_events).max())


def _agreement(c: Confusion) -> float:
    return c.tp * c.tn - c.fp * c.fn


_METRICS = (
    Metric("accuracy", of_counts=lambda c, _: share(c.tp + c.tn, c.total), main=True),
    Metric("sensitivity", of_counts=lambda c, _: share(c.tp, c.events), main=True),
    Metric("specificity", of_counts=lambda c, _: share(c.tn, c.non_events), main=True),
    Metric("precision", of_counts=lambda c, _: share(c.tp, c.flagged), main=True),
    Metric("npv", of_counts=lambda c, _: share(c.tn, c.unflagged), main=True),
    Metric("f1", of_counts=lambda c, _: share(2 * c.tp, 2 * c.tp + c.fp + c.fn), main=True),
    Metric(
        "balanced_accuracy", of_counts=lambda c, _: (share(c.tp, c.events) + share(c.tn, c.non_events)) / 2
    ),
    Metric(
        "lr_positive",
        of_counts=lambda c, _: share(c.tp * c.non_events, c.fp * c.events),
        range=(0, inf),
        format="ratio",
    ),
    Metric(
        "lr_negative",
        of_counts=lambda c, _: share(c.fn * c.non_events, c.tn * c.events),
        better="lower",
        range=(0, inf),
        format="ratio",
    ),
    Metric(
        "mcc",
        of_counts=lambda c, _: share(
            _agreement(c), (c.events * c.non_events * c.flagged * c.unflagged) ** 0.5
        ),
        range=(-1, 1),
        format="signed",
    ),
    Metric(
        "kappa",
        of_counts=lambda c, _: share(2 * _agreement(c), c.flagged * c.non_events + c.events * c.unflagged),
        range=(-1, 1),
        format="signed",
    ),
    Metric(
        "net_benefit",  # true positives per case, less false ones at the price that the cutoff implies
        of_counts=lambda c, cutoff: share(c.tp - c.fp * share(cutoff, 1 - cutoff), c.total),
        range=(-inf, 1),
        format="difference",
    ),
    Metric("auc", of_scores=lambda s: s.auc.value, main=True),
    Metric("gini", of_scores=lambda s: 2 * s.auc.value - 1, range=(-1, 1), format="signed"),
    Metric("ks", of_scores=_widest_gap),
    Metric(
        "average_precision",
        of_scores=lambda s: average_precision(s.population),
        scikit_learn="average_precision_score",
    ),
    Metric(
        "brier",
        of_scores=lambda s: _mean((s.cases.outcome - s.probability) ** 2, s),
        scikit_learn="brier_score_loss",
        better="lower",
        main=True,
    ),
    Metric(
        "log_loss",
        of_scores=lambda s: _mean(log_losses(s.cases.outcome == 1, s.probability), s),
        scikit_learn="log_loss",
        better="lower",
        range=(0, inf),
    ),
)
METRICS = {metric.key: metric for metric in _METRICS}  # in the order of the tables


def count_figures(counts: Confusion, cutoff: float) -> dict[str, float]:
    """The four counts, every metric of them, and the accuracy of always guessing the commoner class."""
    found = {key: metric.of_counts(counts, cutoff) for key, metric in METRICS.items() if metric.of_counts}
    guessing = share(max(counts.events, counts.non_events), counts.total)
    return {**asdict(counts), **found, "baseline_accuracy": guessing}


def score_figures(scores: Scores) -> dict[str, float]:
    return {key: metric.on(scores) for key, metric in METRICS.items() if metric.of_scores}
