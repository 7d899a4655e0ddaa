"""The threshold table: the one count behind every confusion matrix, cutoff rule and curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..errors import InputError


@dataclass(frozen=True)
class Confusion:
    """The four cells of a confusion matrix, as weighted counts."""

    tn: float
    fp: float
    fn: float
    tp: float

    @property
    def total(self) -> float:
        return self.tn + self.fp + self.fn + self.tp

    @property
    def events(self) -> float:
        return self.tp + self.fn

    @property
    def non_events(self) -> float:
        return self.tn + self.fp

    @property
    def flagged(self) -> float:
        return self.tp + self.fp

    @property
    def unflagged(self) -> float:
        return self.tn + self.fn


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

    def recounted(self, cells: Floats | Ints, kept: Ints | slice = slice(None)) -> "ThresholdTable":
        """At the `kept` thresholds, from other totals: each entry's non-events and events, in turn."""
        tp, fp = (side[kept].cumsum(dtype=float) for side in (cells[1::2], cells[::2]))
        return ThresholdTable(self.thresholds[kept], tp, fp)


def checked_cutoff(cutoff: float) -> float:
    if not 0 <= cutoff <= 1:
        raise InputError(f"The cutoff must be from 0 to 1, not {cutoff:g}.")
    return float(cutoff)
