"""Cases: rows of a table with their outcome and how many individuals each stands for.

Training rows, test rows, a fold and a bootstrap draw are all values of this one type.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, quoted
from .columns import as_categorical, as_numbers, level_name
from .table import Table

MOST_COUNT = 10**12
TRIAL_CLASSES = ("no", "yes")

WeightKind = Literal["frequency", "sampling", "trials"]


@dataclass(frozen=True)
class Weighting:
    kind: WeightKind
    column: str


@dataclass(frozen=True, eq=False)
class Cases:
    """Parallel arrays, in row order. A row of trials is two cases: its non-events and events."""

    rows: Ints  # positions in the table
    outcome: Ints  # index into `classes`; with two classes, 1 is the event
    weight: Floats  # above zero
    classes: tuple[str, ...]
    sampled: bool = False  # sampling weights: a case is one individual, whatever its weight
    grouped: bool = False  # events out of trials

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def individuals(self) -> Ints:
        """How many observed individuals each case stands for."""
        return np.ones(len(self), np.int64) if self.sampled else self.weight.astype(np.int64)

    @property
    def size(self) -> int:
        return int(self.individuals.sum())

    @property
    def counts(self) -> Ints:
        """What each case adds to `n`."""
        return (np.diff(self.rows, prepend=-1) != 0).astype(np.int64) if self.grouped else self.individuals

    @property
    def n(self) -> int:
        """R's `nobs`: the individuals, but with trials the rows."""
        return int(self.counts.sum())

    @property
    def groups(self) -> tuple[Floats, Floats]:
        """Of each distinct row, the events and the trials."""
        starts = np.flatnonzero(np.diff(self.rows, prepend=-1))
        return np.add.reduceat(self.weight * self.outcome, starts), np.add.reduceat(self.weight, starts)

    @property
    def log_orderings(self) -> float:
        """What R's binomial log-likelihood adds to that of the trials taken one by one."""
        if not self.grouped:
            return 0.0
        events, trials = self.groups
        return float((gammaln(trials + 1) - gammaln(events + 1) - gammaln(trials - events + 1)).sum())

    @property
    def class_totals(self) -> Floats:
        return np.bincount(self.outcome, self.weight, len(self.classes)).astype(float)

    @property
    def keys(self) -> Ints:
        """One number a case, the same in every model of one outcome."""
        return self.rows.astype(np.int64) * len(self.classes) + self.outcome

    def where(self, keep: Flags) -> "Cases":
        if keep.all():
            return self
        return replace(self, rows=self.rows[keep], outcome=self.outcome[keep], weight=self.weight[keep])

    def holding(self, individuals: Ints) -> "Cases":
        """These cases with a new number of individuals behind each, zero included."""
        weight = self.weight * individuals if self.sampled else individuals.astype(float)
        return replace(self, weight=weight).where(individuals > 0)


def cases_of(
    table: Table, outcome: str, classes: tuple[str, ...], weighting: Weighting | None = None
) -> Cases:
    """Every row that has an outcome, and a weight above zero where there are weights."""
    rows = np.arange(len(table))
    if weighting and weighting.kind == "trials":
        events, trials = _amounts(table, outcome), _amounts(table, weighting.column)
        _refuse(table, outcome, events > trials, f"is more than {quoted(weighting.column)}")
        weight = np.column_stack([trials - events, np.where(np.isnan(trials), np.nan, events)])
        both = Cases(
            rows.repeat(2),
            np.tile(np.array([0, 1], np.int8), len(rows)),
            weight.ravel(),
            classes,
            grouped=True,
        )
        return both.where(both.weight > 0)
    sampled = weighting is not None and weighting.kind == "sampling"
    weight = _amounts(table, weighting.column, whole=not sampled) if weighting else np.ones(len(rows))
    levels = as_categorical(table.column(outcome)).cat
    codes = np.append(pd.Index(classes).get_indexer(levels.categories), -1).astype(np.int8)
    found = codes[levels.codes.to_numpy()]
    return Cases(rows, found, weight, classes, sampled).where((found >= 0) & (weight > 0))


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
