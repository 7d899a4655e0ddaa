"""A model's probabilities for a set of cases, and what follows from them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, astuple, dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..jobs import checkpoint
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.methods.library import MOST_ROWS
from ..table.cases import Cases
from ..table.resampling import units_by_class
from ..table.subset import Condition
from ..table.table import Table
from .curves import UNDEFINED, Interval, area_under_roc, around, placements
from .metrics import count_figures, score_figures
from .rates import Tally, rate_intervals, tallies, wilson
from .thresholds import ThresholdTable


def probabilities(model: Model, frame: pd.DataFrame) -> Floats:
    """Of the event, or one column a class where the model has no single score. NaN where unscorable."""
    if not model.method.single_score:
        return model.class_probabilities(frame)
    return model.probability(model.linear_predictor(frame))


@dataclass(frozen=True, eq=False)
class ScoredCases:
    """Cases with their probabilities. Count with `size` and `weight`, which allow for repeats."""

    cases: Cases
    probability: Floats
    confidence: float = 0.95
    repeats: int = 1  # repeated cross-validation scores each individual this many times
    _: KW_ONLY
    row_set: str = "train"  # a key of ROW_SETS
    shared: bool = False  # cut down to the rows that other models can score too

    def where(self, keep: Flags) -> Self:
        if keep.all():
            return self
        return replace(self, cases=self.cases.where(keep), probability=self.probability[keep])

    @property
    def size(self) -> int:
        return self.cases.size // self.repeats

    @property
    def weight(self) -> Floats:
        return self.cases.weight if self.repeats == 1 else self.cases.weight / self.repeats

    @property
    def squares(self) -> Floats:
        """The total squared weight of each case's individuals, on which variances rest."""
        return self.weight * (self.cases.weight / self.cases.individuals)

    def covariance(self, values: Floats) -> Floats:
        """Of the weighted totals of `values`, (cases,) or (cases, k), which add up to about zero."""
        units, weighted = self.cases.units, (values.T * self.weight).T
        if self.cases.group is not None:
            return units.careful_variance(weighted)
        if self.cases.sample_design.strata:  # a respondent's repeats are one unit
            return replace(units, codes=pd.factorize(self.cases.rows)[0]).careful_variance(weighted)
        return units.products(weighted) * self.repeats  # an individual's repeats are not independent


@dataclass(frozen=True, eq=False)
class Scores(ScoredCases):
    """The probability of the event for each case, shape (cases,), and the measures that follow."""

    prevalence: float | None = None  # the real event rate, where the sample's own is by design
    fitted_here: bool = False  # the coefficients were estimated from these very rows
    subset: frozenset[Condition] = frozenset()  # what the model's rows had to meet
    as_new_groups: bool = False  # averaged over random intercepts: a group's own would tell of its outcomes
    table: Table | None = None  # the model's, for `row_values`
    second: Table | None = None  # where the rows are a second file's: that file, laid out like the source

    @classmethod
    def of(cls, model: Model, cases: Cases, row_set: str = "train") -> "Scores":
        """Cases that the model cannot score are left out."""
        if cases is model.cases:
            scores = cls.given(model, cases, model.probability(model.fitted_linear), row_set)
            return replace(scores, fitted_here=not model.method.given)
        return cls.given(model, cases, probabilities(model, model.frame_of(cases)), row_set)

    @classmethod
    def given(
        cls, model: Model, cases: Cases, probability: Floats, row_set: str, repeats: int = 1
    ) -> "Scores":
        scores = cls(cases, probability, model.spec.confidence, repeats, model.spec.prevalence)
        scores = replace(scores, row_set=row_set, subset=frozenset(model.spec.subset.conditions))
        scores = replace(scores, as_new_groups=model.estimate.intercepts is not None, table=model.table)
        return scores.where(~np.isnan(probability))

    def part(self, keep: Flags) -> "Scores":
        """A subgroup. A prevalence is that of the whole; a part's follows from the same class weights."""
        part = self.where(keep)
        if not self.reweighted or not len(part.cases):
            return part
        totals = part.cases.class_totals * self.class_weights
        return replace(part, prevalence=float(totals[1] / np.sum(totals)))

    @cached_property
    def thresholds(self) -> ThresholdTable:
        """The counts as observed; with repeats, their mean."""
        checkpoint()
        table = ThresholdTable.of(self.cases.outcome, self.probability, self.cases.weight)
        return (
            table
            if self.repeats == 1
            else replace(table, tp=table.tp / self.repeats, fp=table.fp / self.repeats)
        )

    @cached_property
    def reweighted(self) -> bool:
        return self.prevalence is not None and bool(self.cases.class_totals.all())

    @cached_property
    def class_weights(self) -> Floats:
        """What a non-event and an event count for at the real prevalence. The total stays the same."""
        if self.prevalence is None or not self.reweighted:
            return np.ones(2)
        totals = self.cases.class_totals
        return np.asarray(np.array([1 - self.prevalence, self.prevalence]) * totals.sum() / totals)

    @property
    def population_weight(self) -> Floats:
        return self.weight * self.class_weights[self.cases.outcome] if self.reweighted else self.weight

    @cached_property
    def population(self) -> ThresholdTable:
        """`thresholds` at the real prevalence: the table for predictive values, costs and gains."""
        table, (non_event, event) = self.thresholds, self.class_weights
        return replace(table, tp=table.tp * event, fp=table.fp * non_event) if self.reweighted else table

    @cached_property
    def placements(self) -> Floats:
        """The share of the other class that each case is ranked rightly against. Ties count half."""
        entry = self.thresholds.index(self.probability) - 1
        of_events, of_non_events = placements(self.thresholds)
        return np.where(self.cases.outcome == 1, of_events[entry], of_non_events[entry])

    def placement_variance(self, values: Floats) -> float:
        """DeLong's: the variance of the mean of `values` among events, plus that among non-events.

        With groups, which can hold both, it is the variance of the groups' totals (Obuchowski, 1997).
        """
        cases, totals = self.cases, np.bincount(self.cases.outcome, self.weight, 2)
        sizes = units_by_class(cases) / (self.repeats if cases.group is None else 1)
        if sizes.min() < 2:
            return np.nan
        means = np.bincount(cases.outcome, self.weight * values, 2) / totals
        corrected = cases.group is not None or cases.sample_design.strata  # as `covariance` then is
        scale = (1 if corrected else np.sqrt(sizes / (sizes - 1))) / totals
        return float(self.covariance((values - means[cases.outcome]) * scale[cases.outcome]))

    @cached_property
    def auc(self) -> Interval:
        area = area_under_roc(self.thresholds, self.confidence)
        if not self.cases.sample_design.complications:
            return area
        if np.isnan(area.value):
            return UNDEFINED
        variance = self.placement_variance(self.placements)
        return around(area.value, variance, self.confidence, (0, 1), self.cases.interval_df)

    @property
    def by_scikit_learn(self) -> bool:
        """Its metrics sort the rows again, and need both classes and scores from 0 to 1."""
        if len(self.cases) > MOST_ROWS or not self.cases.class_totals.all():
            return False
        return bool(self.probability.min() >= 0 and self.probability.max() <= 1)

    @cached_property
    def overall(self) -> dict[str, float]:
        """The figures that need no cutoff."""
        return self.auc.named("auc") | score_figures(self)

    def event_rate(self, class_weights: Floats | None = None) -> Interval:
        """Under these scores' own class weights, or those of a whole that they are part of."""
        non_event, event = self.class_weights if class_weights is None else class_weights
        non_events, events = tallies(self.cases, self.cases.outcome, 2, self.repeats)
        return wilson(events, non_events, self.confidence, event / non_event)

    def rate_intervals(self, cutoff: float) -> dict[str, Interval]:
        if self.cases.sample_design.complications:
            cells = tallies(
                self.cases, 2 * self.cases.outcome + (self.probability >= cutoff), 4, self.repeats
            )
        else:  # the counts are at hand, without a pass over the rows
            cells = [Tally(count, count) for count in astuple(self.thresholds.at(cutoff))]
        return rate_intervals(cells, self.confidence, self.prevalence if self.reweighted else None)

    def brief_figures(self, cutoff: float) -> dict[str, float]:
        """The AUC and the rates of `figures`, without the slower rest."""
        return count_figures(self.population.at(cutoff), cutoff) | {"auc": self.auc.value}

    def figures(self, cutoff: float) -> dict[str, float]:
        """The four counts are as observed; every other figure is at the real prevalence."""
        rates = count_figures(self.population.at(cutoff), cutoff)
        found: dict[str, float] = {"n": self.size} | rates | asdict(self.thresholds.at(cutoff))
        for name, interval in self.rate_intervals(cutoff).items():
            found |= interval.named(name) | {name: found[name]}
        return found | self.overall


def shared_cases(groups: Sequence[Cases]) -> list[Flags]:
    """For each group, which of its cases are in all of the groups."""
    keys = [cases.keys for cases in groups]
    size = max(int(found.max(initial=0)) for found in keys) + 1
    shared = reduce(np.logical_and, (np.bincount(found, minlength=size) > 0 for found in keys))
    return [shared[found] for found in keys]


def on_shared_rows(scores: Sequence[Scores]) -> list[Scores]:
    """Rows lost to missing cells leave a prevalence as it is. Another model's subset has its own."""
    narrowest = frozenset().union(*(one.subset for one in scores))
    within = {one.prevalence for one in scores if one.subset == narrowest} - {None}

    def cut(one: Scores, keep: Flags) -> Scores:
        if keep.all():
            return one
        if one.prevalence is None or one.subset == narrowest:
            return replace(one.where(keep), shared=True)
        if len(within) == 1:
            return replace(one.where(keep), prevalence=next(iter(within)), shared=True)
        return replace(one.part(keep), shared=True)

    return list(map(cut, scores, shared_cases([one.cases for one in scores])))


def on_rows_of(scores: Scores, other: Scores) -> Scores:
    """`scores` of the same model, such as its out-of-fold ones, on the shared rows that `other` holds."""
    if not other.shared:
        return scores
    keep, _ = shared_cases([scores.cases, other.cases])
    return replace(scores.where(keep), prevalence=other.prevalence, shared=True)
