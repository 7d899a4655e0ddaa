"""The threshold table: the one count behind every confusion matrix, cutoff rule and curve."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, share
from ..errors import InputError


@dataclass(frozen=True)
class Confusion:
    tn: float
    fp: float
    fn: float
    tp: float

    @property
    def total(self) -> float:
        return self.tn + self.fp + self.fn + self.tp

    @property
    def fractions(self) -> dict[str, tuple[float, float]]:
        """Each rate as (part, whole)."""
        tn, fp, fn, tp = self.tn, self.fp, self.fn, self.tp
        return {
            "accuracy": (tp + tn, self.total),
            "sensitivity": (tp, tp + fn),
            "specificity": (tn, tn + fp),
            "precision": (tp, tp + fp),
            "npv": (tn, tn + fn),
            "f1": (2 * tp, 2 * tp + fp + fn),
            "baseline_accuracy": (max(tp + fn, tn + fp), self.total),
        }

    @property
    def figures(self) -> dict[str, float]:
        tn, fp, fn, tp = self.tn, self.fp, self.fn, self.tp
        rates = {name: share(*fraction) for name, fraction in self.fractions.items()}
        events, non_events, flagged, unflagged = tp + fn, tn + fp, tp + fp, tn + fn
        agreement = tp * tn - fp * fn
        return {
            **asdict(self),
            **rates,
            "balanced_accuracy": (rates["sensitivity"] + rates["specificity"]) / 2,
            "lr_positive": share(tp * non_events, fp * events),
            "lr_negative": share(fn * non_events, tn * events),
            "mcc": share(agreement, (events * non_events * flagged * unflagged) ** 0.5),
            "kappa": share(2 * agreement, flagged * non_events + events * unflagged),
        }

    def net_benefit(self, cutoff: float) -> float:
        """True positives per case, less false ones at the price that the cutoff implies."""
        return share(self.tp - self.fp * share(cutoff, 1 - cutoff), self.total)


@dataclass(frozen=True, eq=False)
class ThresholdTable:
    """Entry i counts the cases that score `thresholds[i]` or more.

    Thresholds fall from infinity, where nothing is flagged, through every distinct score.
    """

    thresholds: Floats
    tp: Floats
    fp: Floats

    @classmethod
    def of(cls, events: Ints, scores: Floats, weight: Floats) -> "ThresholdTable":
        from sklearn.metrics import confusion_matrix_at_thresholds

        if not len(scores):
            return cls(np.array([np.inf]), np.zeros(1), np.zeros(1))
        _, fp, _, tp, thresholds = confusion_matrix_at_thresholds(
            events, scores, pos_label=1, sample_weight=None if (weight == 1).all() else weight
        )
        return cls(np.r_[np.inf, thresholds], np.r_[0.0, tp], np.r_[0.0, fp])

    @property
    def events(self) -> float:
        return float(self.tp[-1])

    @property
    def non_events(self) -> float:
        return float(self.fp[-1])

    def index(self, cutoffs: ArrayLike) -> Ints:
        """The entry in force at each cutoff: an event is predicted when score >= cutoff."""
        below = np.searchsorted(self.thresholds[::-1], np.asarray(cutoffs, dtype=float), side="left")
        return np.asarray(len(self.thresholds) - 1 - below)

    def at(self, cutoff: float) -> Confusion:
        entry = int(self.index(cutoff))
        tp, fp = float(self.tp[entry]), float(self.fp[entry])
        return Confusion(self.non_events - fp, fp, self.events - tp, tp)


def checked_cutoff(cutoff: float) -> float:
    if not 0 <= cutoff <= 1:
        raise InputError(f"The cutoff must be from 0 to 1, not {cutoff:g}.")
    return float(cutoff)
