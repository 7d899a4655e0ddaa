"""A model's probabilities for a set of cases, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from ..arrays import Flags, Floats, share
from ..model.fitted import Model
from ..table.cases import Cases
from .curves import Interval, area_under_roc, average_precision
from .thresholds import ThresholdTable


@dataclass(frozen=True, eq=False)
class Scores:
    cases: Cases
    probability: Floats
    confidence: float = 0.95

    @classmethod
    def of(cls, model: Model, cases: Cases) -> "Scores":
        """Cases that the model cannot score are left out."""
        linear = (
            model.fitted_linear if cases is model.cases else model.linear_predictor(model.frame_of(cases))
        )
        return cls(cases, model.probability(linear), model.spec.confidence).where(~np.isnan(linear))

    def where(self, keep: Flags) -> "Scores":
        if keep.all():
            return self
        return replace(self, cases=self.cases.where(keep), probability=self.probability[keep])

    @cached_property
    def thresholds(self) -> ThresholdTable:
        return ThresholdTable.of(self.cases.outcome, self.probability, self.cases.weight)

    @cached_property
    def auc(self) -> Interval:
        return area_under_roc(self.thresholds, self.confidence)

    @cached_property
    def overall(self) -> dict[str, float]:
        """The figures that need no cutoff."""
        weight = self.cases.weight
        return {
            "auc": self.auc.value,
            "auc_low": self.auc.low,
            "auc_high": self.auc.high,
            "average_precision": average_precision(self.thresholds),
            "brier": share(float(weight @ (self.cases.outcome - self.probability) ** 2), float(weight.sum())),
        }

    def figures(self, cutoff: float) -> dict[str, float]:
        return {"n": self.cases.size} | self.thresholds.at(cutoff).figures | self.overall


def shared_cases(groups: Sequence[Cases]) -> list[Flags]:
    """For each group, which of its cases are in all of the groups."""
    keys = [cases.keys for cases in groups]
    size = max(int(found.max(initial=0)) for found in keys) + 1
    shared = reduce(np.logical_and, (np.bincount(found, minlength=size) > 0 for found in keys))
    return [shared[found] for found in keys]


def on_shared_rows(scores: Sequence[Scores]) -> list[Scores]:
    shared = shared_cases([one.cases for one in scores])
    return [one.where(keep) for one, keep in zip(scores, shared, strict=True)]
