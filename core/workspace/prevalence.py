"""The real prevalence of a data set that was sampled by outcome, and what it comes to for each model."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..model.fitting import classes_of, divide
from ..model.rules import why_impossible
from ..model.spec import Spec
from ..table.references import ColumnName, OutcomeLevel
from ..table.subset import Subset
from ..table.table import Table


@dataclass(frozen=True)
class Prevalence:
    """The share of the real population in which `outcome` is `event`."""

    outcome: ColumnName
    event: OutcomeLevel
    share: float

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(f"The prevalence must lie between 0% and 100%, not {100 * self.share:g}%.")

    def of_event(self, table: Table, spec: Spec) -> float | None:
        """The share of this model's event, which may be the other class. None if it is neither."""
        if spec.event == self.event:
            return self.share
        if not len(table):  # a project without data, whose models were all fitted
            return complement(self.share) if spec.event else None
        try:
            classes = classes_of(table, replace(spec, prevalence=None))
        except InputError:
            return None
        return complement(self.share) if set(classes) == {spec.event, self.event} else None


def complement(share: float) -> float:
    """Rounded, so that the complement of the complement is what was typed."""
    return round(1 - share, 15)


def why_uncorrected(spec: Spec) -> str:
    """Why such a model cannot take a real prevalence; empty when it can."""
    fault = why_impossible(replace(spec, prevalence=0.5))
    return "" if fault == why_impossible(replace(spec, prevalence=None)) else fault


def within_subset(table: Table, spec: Spec, share: float) -> float:
    """The real prevalence among a model's rows, given that of the whole data set.

    Events and non-events were drawn at the same two rates in a subset as outside it.
    """
    if not spec.subset.conditions:
        return share
    try:
        whole, part = (
            divide(table, replace(spec, subset=subset, prevalence=None), None)[0].class_totals
            for subset in (Subset(), Subset(spec.subset.conditions))
        )
    except InputError:  # the fit will say why
        return share
    if not part.all():
        return share
    real = np.array([1 - share, share]) * part / whole
    return float(real[1] / real.sum())
