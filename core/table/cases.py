"""Cases: rows of a table with their outcome and how many individuals each stands for.

Training rows, test rows, a fold and a bootstrap draw are all values of this one type.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, counted, quoted
from ..lazy import cached_property
from .columns import as_categorical, as_numbers, level_name
from .references import ColumnName
from .rounding import people
from .sample_design import SampleDesign, WeightKind
from .survey import Survey, nested_codes, survey_of
from .table import Table
from .units import Units

MOST_COUNT = 10**12
TRIAL_CLASSES = ("no", "yes")


@dataclass(frozen=True)
class Weighting:
    """The column that weights the rows, and how its numbers are meant."""

    kind: WeightKind
    column: ColumnName


@dataclass(frozen=True, eq=False)
class Cases:
    """Parallel arrays, in row order. A row of trials is two cases: its non-events and events."""

    rows: Ints  # positions in the table
    outcome: Ints  # index into `classes`; with two classes, 1 is the event
    weight: Floats  # above zero
    classes: tuple[str, ...]
    sample_design: SampleDesign = field(default_factory=SampleDesign)
    group: Ints | None = None  # where the design has groups: a number for each, the same all over the table
    survey: Survey | None = None  # where there are sampling weights
    is_split: bool = False  # they are on one side of a train/test split

    @classmethod
    def of_every_row(cls, table: Table) -> "Cases":
        """With no outcome, for what does not depend on one."""
        return cls(np.arange(len(table)), np.zeros(len(table), np.int8), np.ones(len(table)), ("",))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def role(self) -> str:
        """What a model's own rows are called. Without a split, none is set aside for training."""
        return "training" if self.is_split else "fitted"

    def counted(self, number: int, noun: str = "row") -> str:
        """So many of a model's own: "538 training rows", or without a split "768 rows"."""
        return counted(number, f"training {noun}" if self.is_split else noun)

    @property
    def individuals(self) -> Ints:
        """How many observed individuals each case stands for."""
        if self.sample_design.has_sampling_weights:
            return np.ones(len(self), np.int64)
        return self.weight.astype(np.int64)

    @property
    def fit_weight(self) -> Floats:
        """Adds up to the number of individuals, since sampling weights come on any scale."""
        return self.weight / self.weight.mean() if self.sample_design.has_sampling_weights else self.weight

    @property
    def effective_weight(self) -> Floats:
        """Sampling weights add up to Kish's effective size; counts stay as they are."""
        weight = self.weight
        return (
            weight * (weight.sum() / (weight @ weight)) if self.sample_design.has_sampling_weights else weight
        )

    def weight_of(self, individuals: Ints | Floats) -> Floats:
        """Of so many of each case's individuals. The cases are along the last axis."""
        if self.sample_design.has_sampling_weights:
            return np.asarray(individuals * self.weight)
        return individuals.astype(float)

    @cached_property
    def units(self) -> Units:
        """What is independent among these cases."""
        codes = None if self.group is None else pd.factorize(self.group)[0]
        if self.survey is None:
            return Units(codes, self.individuals)
        return Units(codes, self.individuals, self.survey.stratum[self.rows], self.survey.sizes)

    @property
    def design_df(self) -> int:
        """Of a model's tests. In a survey, R's `degf`: these cases' clusters, less their strata."""
        units = self.units
        as_in_r = units.count - units.strata_count
        return as_in_r if as_in_r > 0 and not (self.survey and self.survey.is_divided) else units.df

    @property
    def interval_df(self) -> float:
        """Of the t distribution for a rate, an area or a curve. Without groups it is the normal one."""
        return np.inf if self.group is None and not self.sample_design.strata else self.units.df

    @property
    def size(self) -> int:
        return int(self.individuals.sum())

    @property
    def counts(self) -> Ints:
        """What each case adds to `n`."""
        return (
            (np.diff(self.rows, prepend=-1) != 0).astype(np.int64)
            if self.sample_design.has_trials
            else self.individuals
        )

    def people_in(self, groups: Ints, length: int = 0) -> Floats:
        """For each group, by `people`. A case in no group has -1."""
        rows, individuals = (
            np.bincount(np.asarray(groups, np.intp) + 1, each, length + 1)[1:].astype(float)
            for each in (self.counts, self.individuals)
        )
        return people(rows, individuals)

    @property
    def n(self) -> int:
        """R's `nobs`: the individuals, but with trials the rows."""
        return int(self.counts.sum())

    @property
    def by_row(self) -> tuple[Floats, Floats]:
        """Of each distinct row, the events and the trials."""
        starts = np.flatnonzero(np.diff(self.rows, prepend=-1))
        return np.add.reduceat(self.weight * self.outcome, starts), np.add.reduceat(self.weight, starts)

    @property
    def log_orderings(self) -> float:
        """What R's binomial log-likelihood adds to that of the trials taken one by one."""
        if not self.sample_design.has_trials:
            return 0.0
        events, trials = self.by_row
        return float((gammaln(trials + 1) - gammaln(events + 1) - gammaln(trials - events + 1)).sum())

    @cached_property
    def class_totals(self) -> Floats:
        return np.bincount(self.outcome, self.weight, len(self.classes)).astype(float)

    @property
    def keys(self) -> Ints:
        """One number a case, the same in every model of one outcome."""
        return np.asarray(self.rows.astype(np.int64) * len(self.classes) + self.outcome)

    def where(self, keep: Flags) -> "Cases":
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def take(self, at: Ints | Flags) -> "Cases":
        group = None if self.group is None else self.group[at]
        return replace(
            self, rows=self.rows[at], outcome=self.outcome[at], weight=self.weight[at], group=group
        )

    def holding(self, individuals: Ints | Floats) -> "Cases":
        """These cases with a new number of individuals behind each, zero included."""
        return replace(self, weight=self.weight_of(individuals)).where(individuals > 0)

    def unweighted(self) -> "Cases":
        """The individuals as observed: without sampling weights, but with counts."""
        if not self.sample_design.has_sampling_weights:
            return self
        return replace(
            self, weight=np.ones(len(self)), sample_design=replace(self.sample_design, weights=None)
        )

    def weighted(self, table: Table) -> "Cases":
        """A survey's cases with their sampling weights back."""
        if self.survey is None:
            return self
        weight = as_numbers(table.column(self.survey.weights))[self.rows]
        return replace(self, weight=weight, sample_design=replace(self.sample_design, weights="sampling"))

    def ungrouped(self) -> "Cases":
        design = replace(self.sample_design, group_column=None, strata=None)
        return replace(self, group=None, survey=None, sample_design=design)

    def grouped_by(self, table: Table, column: str | None) -> "Cases":
        """With this column's groups, or with none. A row that lacks a value is a group of its own."""
        if column == self.sample_design.group_column:
            return self
        if column is None:
            return self.ungrouped()
        design = replace(self.sample_design, group_column=column, strata=None)
        return replace(self, group=self._groups(table, column), survey=None, sample_design=design)

    def under(
        self, table: Table, weighting: Weighting | None, cluster: str | None, strata: str | None = None
    ) -> "Cases":
        """With these groups. Sampling weights make the cases a domain of the table's whole survey."""
        if weighting is None or weighting.kind != "sampling":
            return self.grouped_by(table, cluster)
        return replace(
            self,
            group=self._groups(table, cluster, *filter(None, [strata])) if cluster else None,
            survey=survey_of(table, weighting.column, cluster, strata),
            sample_design=replace(self.sample_design, group_column=cluster, strata=strata),
        )

    def _groups(self, table: Table, *columns: str) -> Ints:
        codes = nested_codes(table.select(columns), columns)[self.rows]
        return np.where(codes < 0, len(table) + self.rows, codes)


def check_weights(table: Table, weighting: Weighting) -> None:
    """Refuses a column whose cells cannot be weights of this kind."""
    _amounts(table, weighting.column, whole=weighting.kind != "sampling")


def cases_of(
    table: Table, outcome: str, classes: tuple[str, ...], weighting: Weighting | None = None
) -> Cases:
    """Every row that has an outcome, and a weight above zero where there are weights."""
    rows, design = np.arange(len(table)), SampleDesign(weighting.kind if weighting else None)
    if weighting and design.has_trials:
        events, trials = _amounts(table, outcome), _amounts(table, weighting.column)
        _refuse(table, outcome, events > trials, f"is more than {quoted(weighting.column)}")
        weight = np.column_stack([trials - events, np.where(np.isnan(trials), np.nan, events)])
        both = Cases(
            rows.repeat(2), np.tile(np.array([0, 1], np.int8), len(rows)), weight.ravel(), classes, design
        )
        return both.where(both.weight > 0)
    weight = _amounts(table, weighting.column, whole=design.has_counts) if weighting else np.ones(len(rows))
    levels = as_categorical(table.column(outcome)).cat
    codes = np.append(pd.Index(classes).get_indexer(levels.categories), -1).astype(np.int8)
    found = codes[levels.codes.to_numpy()]
    return Cases(rows, found, weight, classes, design).where((found >= 0) & (weight > 0))


def _amounts(table: Table, name: str, whole: bool = True) -> Floats:
    column = table.column(name)
    values, present = as_numbers(column), column.notna().to_numpy()
    _refuse(table, name, present & ~np.isfinite(values), "is not a number")
    _refuse(table, name, values < 0, "is negative")
    if whole:
        _refuse(table, name, values > MOST_COUNT, f"is more than {MOST_COUNT:,}, the limit for a count")
        _refuse(
            table, name, present & (values != np.round(values)), "is not a whole number, as a count must be"
        )
    return values


def _refuse(table: Table, name: str, bad: Flags, fault: str) -> None:
    if bad.any():
        at = int(bad.argmax())
        value = level_name(table.column(name).iloc[at])
        raise InputError(f"In row {table.frame.index[at] + 1}, {quoted(name)} ({value}) {fault}.")
