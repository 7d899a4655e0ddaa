"""ROC and precision-recall curves, and the areas under them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..model.uncertainty.wald import critical_value
from .thresholds import ThresholdTable


@dataclass(frozen=True)
class Interval:
    """An estimate with its confidence limits."""

    value: float
    low: float
    high: float

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


UNDEFINED = Interval(np.nan, np.nan, np.nan)


def around(
    value: float,
    variance: float,
    confidence: float,
    limits: tuple[float, float] = (-np.inf, np.inf),
    df: float = np.inf,
) -> Interval:
    """A normal or t interval, cut to the limits."""
    half = critical_value(confidence, df) * np.sqrt(variance)
    return Interval(float(value), *np.clip([value - half, value + half], *limits).tolist())


def coordinates(table: ThresholdTable) -> pd.DataFrame:
    """Every point of both curves, from nothing flagged to everything flagged."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return pd.DataFrame(
            {
                "threshold": table.thresholds,
                "sensitivity": table.tp / table.events,
                "specificity": (table.non_events - table.fp) / table.non_events,
                "precision": table.tp / (table.tp + table.fp),
                "tp": table.tp,
                "fp": table.fp,
                "fn": table.events - table.tp,
                "tn": table.non_events - table.fp,
            }
        )


def drawn_points(table: ThresholdTable, most: int = 1000) -> Ints:
    """The entries worth drawing: all of a short curve, and evenly spaced along a long one."""
    if len(table.thresholds) <= most:
        return np.arange(len(table.thresholds))
    travelled = table.tp / (table.events or 1) + table.fp / (table.non_events or 1)
    return np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], most)))


def placements(table: ThresholdTable) -> tuple[Floats, Floats]:
    """At each distinct score: the share of non-events below it, and of events above it. Ties count half."""
    return (
        1 - (table.fp[1:] + table.fp[:-1]) / (2 * table.non_events),
        (table.tp[1:] + table.tp[:-1]) / (2 * table.events),
    )


def area_under_roc(table: ThresholdTable, confidence: float = 0.95) -> Interval:
    """AUC with DeLong's interval, cut to [0, 1]. The interval takes the weights for counts."""
    from sklearn.metrics import auc

    if not table.events or not table.non_events:
        return UNDEFINED
    area = float(auc(table.fp, table.tp)) / (table.events * table.non_events)
    if min(table.events, table.non_events) < 2:
        return Interval(area, np.nan, np.nan)
    variance = sum(
        np.diff(counts) @ (placed - area) ** 2 / (counts[-1] * (counts[-1] - 1))
        for counts, placed in zip((table.tp, table.fp), placements(table), strict=True)
    )
    return around(area, variance, confidence, (0, 1))


def average_precision(table: ThresholdTable) -> float:
    """The step sum that scikit-learn uses; a trapezoid would flatter."""
    if not table.events:
        return np.nan
    return float(np.diff(table.tp) @ (table.tp[1:] / (table.tp[1:] + table.fp[1:])) / table.events)
