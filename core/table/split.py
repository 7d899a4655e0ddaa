"""Dividing cases into training and test rows."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..errors import InputError, named, quoted
from .cases import Cases
from .columns import as_categorical, at_limit_scale, level_name, levels_of
from .counted import MOST_INDIVIDUALS, by_class, is_heavily_counted, sample_of
from .references import ColumnName, Level
from .sides import Drawn, KeptSides
from .survey import nested_codes
from .table import Table

_TRAINING_WORDS, _TEST_WORDS = {"train", "training"}, {"test", "testing"}


class _Seeded(ABC):
    """A split that draws at random. After a corrected file or a filter, it keeps the sides that rows had."""

    kept: KeptSides | None

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The column of groups, if any, and then that of the strata within which they are numbered."""

    @property
    @abstractmethod
    def settings(self) -> tuple[float, ...]:
        """What else decides the draw."""

    @property
    def kept_sides(self) -> KeptSides | None:
        """Another share, seed or group column draws afresh."""
        kept = self.kept
        return kept if kept and (kept.settings, kept.columns) == (self.settings, self.columns) else None

    def _kept_words(self) -> str:
        return ", keeping the sides that rows had before the data changed" if self.kept_sides else ""


@dataclass(frozen=True)
class RandomSplit(_Seeded):
    """A seeded draw, which makes `share` of the individuals, or of the groups, the training side."""

    share: float = 0.7
    seed: int = 1
    stratified: bool = True
    kind: Literal["random"] = "random"
    group_column: ColumnName | None = None  # set once the rows are known to be grouped
    by_row: bool = False  # of work that was saved with its groups parted, and keeps those sides
    kept: KeptSides | None = None
    strata: ColumnName | None = None  # of a survey whose clusters are the groups
    shuffles: bool = False  # of work that was saved with every individual shuffled, however many

    @property
    def settings(self) -> tuple[float, ...]:
        return self.share, self.seed, self.stratified

    @property
    def of_groups(self) -> "GroupSplit | None":
        """What this split is where there are groups."""
        if self.group_column is None:
            return None
        return GroupSplit(self.group_column, self.share, self.seed, strata=self.strata)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.of_groups.columns if self.of_groups else ()

    def divide(self, table: Table, cases: Cases) -> tuple[Cases, Cases]:
        if self.of_groups:
            return self.of_groups.divide(table, cases)
        by_counts = is_heavily_counted(cases) and not self.shuffles
        training = self._of_counts(cases) if by_counts else self._of_individuals(cases)
        return cases.holding(training), cases.holding(cases.individuals - training)

    def _of_counts(self, cases: Cases) -> Ints:
        random, strata = _seeded(self.seed), by_class(cases) if self.stratified else [cases.individuals]
        drawn = [
            sample_of(one, _training_size(self.share, int(one.sum())), random) for one in strata if one.any()
        ]
        return np.asarray(np.sum(drawn, axis=0))

    def _of_individuals(self, cases: Cases) -> Ints:
        owners = shuffled_individuals(cases, self.seed)
        strata = cases.outcome[owners] if self.stratified else np.zeros(len(owners), np.int8)
        training = np.zeros(len(cases), np.int64)
        for stratum in range(len(cases.classes)):
            members = owners[strata == stratum]
            size = _training_size(self.share, len(members))
            training += np.bincount(members[:size], minlength=len(cases))
        return training

    def describe(self) -> str:
        if self.of_groups:
            return self.of_groups.describe() + self._kept_words()
        how = "stratified" if self.stratified else "not stratified"
        return f"random, {self.share * 100:g}% for training, {how}, seed {self.seed}{self._kept_words()}"


@dataclass(frozen=True)
class ColumnSplit:
    """The sides that a column of the table already marks."""

    column: ColumnName
    training: Level | None = None  # the value that marks training rows, where it is not "train"
    kind: Literal["column"] = "column"

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def divide(self, table: Table, cases: Cases) -> tuple[Cases, Cases]:
        column = as_categorical(table.column(self.column))
        levels = levels_of(column)
        training = [self.training] if self.training in levels else training_marks(levels)
        if not training or len(levels) == len(training):
            raise InputError(
                f"The split column {quoted(self.column)} must mark rows as "
                f"{named([self.training or 'train', 'test'])}, but it holds {named(levels) or 'nothing'}."
            )
        trains = column.isin(training).to_numpy()[cases.rows]
        return cases.where(trains), cases.where(~trains & column.notna().to_numpy()[cases.rows])

    def describe(self) -> str:
        return f"by the column {quoted(self.column)}"


@dataclass(frozen=True)
class DateSplit:
    """Train on the past and test on what came after."""

    column: ColumnName
    start: str  # the first test day as year-month-day, or a number such as a year
    kind: Literal["date"] = "date"

    @classmethod
    def usual(cls, table: Table, name: str) -> "DateSplit":
        """With about the first 70% of the rows for training."""
        column = table.column(name).dropna()
        if table.kind(name) == "date":
            column = column.dt.normalize()
        later = column[column > column.min()]
        start = column.quantile(0.7, "higher")
        return cls(name, level_name(max(start, later.min()) if len(later) else start))

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def divide(self, table: Table, cases: Cases) -> tuple[Cases, Cases]:
        values, start = at_limit_scale(table.column(self.column), self.start)
        earlier, later = values[cases.rows] < start, values[cases.rows] >= start
        if not earlier.any() or not later.any():
            side, rows = ("from", "test") if earlier.any() else ("before", "training")
            raise InputError(
                f"No row has {quoted(self.column)} {side} {self.start}, so the split leaves no {rows} rows."
            )
        return cases.where(earlier), cases.where(later)

    def describe(self) -> str:
        return f"by {quoted(self.column)}, testing from {self.start} on"


@dataclass(frozen=True)
class GroupSplit(_Seeded):
    """Whole groups go to one side, so that a patient is never on both."""

    column: ColumnName
    share: float = 0.7  # of the groups
    seed: int = 1
    kind: Literal["group"] = "group"
    kept: KeptSides | None = None
    strata: ColumnName | None = None  # of a survey whose clusters are the groups

    @property
    def settings(self) -> tuple[float, ...]:
        return self.share, self.seed

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,) if self.strata is None else (self.column, self.strata)

    def divide(self, table: Table, cases: Cases) -> tuple[Cases, Cases]:
        # Groups are numbered over the whole table, so every model of it gets the same sides.
        groups = nested_codes(table.select(self.columns), self.columns, sort=True)
        if groups.max(initial=0) < 1:
            raise InputError(f"{quoted(self.column)} needs at least two groups to split by.")
        trains, own = self._training_groups(table, groups), groups[cases.rows]
        return cases.where((own >= 0) & trains[own]), cases.where((own >= 0) & ~trains[own])

    def _training_groups(self, table: Table, groups: Ints) -> Flags:
        count, random = int(groups.max()) + 1, _seeded(self.seed)
        size, shuffled = _training_size(self.share, count), random.permutation(count)
        if self.strata is None:
            return shuffled < size
        strata, names = pd.factorize(table.column(self.strata), sort=True)
        of_group = np.zeros(count, np.intp)
        of_group[groups[groups >= 0]] = random.permutation(len(names))[strata[groups >= 0]]
        # Evenly spaced along a line of the strata, so that each gives its share as nearly as it can.
        places = np.argsort(np.lexsort((shuffled, of_group)))
        return np.asarray((places * size + random.randint(count)) % count < size)

    def describe(self) -> str:
        draw = f"{self.share * 100:g}% for training, seed {self.seed}{self._kept_words()}"
        within = f" within {quoted(self.strata)}" if self.strata else ""
        return f"by the groups in {quoted(self.column)}{within}, {draw}"


Split = RandomSplit | ColumnSplit | DateSplit | GroupSplit


def divided(split: Split, drawn: Drawn, table: Table, cases: Cases) -> tuple[Cases, Cases]:
    """The training and test cases, with any sides that the split has kept."""
    cases = replace(cases, is_split=True)
    if cases.survey and group_column_of(split):
        cases = replace(cases, survey=replace(cases.survey, is_divided=True))
    sides = split.divide(table, cases)
    if isinstance(split, _Seeded) and (kept := split.kept_sides):
        return kept.redivide(Drawn() if split.columns else drawn, table, cases, sides)
    return sides


def group_column_of(split: Split | None) -> str | None:
    """The column whose groups the split keeps whole."""
    return next(iter(split.columns), None) if isinstance(split, RandomSplit | GroupSplit) else None


def draws_individuals(split: Split | None) -> bool:
    """Whether a row of counts can lie partly on each side."""
    return isinstance(split, RandomSplit) and split.group_column is None


def _training_size(share: float, members: int) -> int:
    if not 0 < share < 1:
        raise InputError(f"The training share must lie between 0 and 1, not {share:g}.")
    # In floats 0.55 × 100 is just over 55, and its ceiling would be 56.
    return min(math.ceil(Fraction(str(share)) * members), members - 1)


def _seeded(seed: int) -> np.random.RandomState:
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed}.")
    # RandomState's stream is frozen across NumPy releases, so a stored seed keeps its rows.
    return np.random.RandomState(seed)


def training_marks(levels: list[str]) -> list[str]:
    """The levels that mean "train", if every other one means "test"."""
    if all(level.casefold() in _TRAINING_WORDS | _TEST_WORDS for level in levels):
        return [level for level in levels if level.casefold() in _TRAINING_WORDS]
    return []


def shuffled_individuals(cases: Cases, seed: int) -> Ints:
    """The case that each individual belongs to, with the individuals in a seeded random order."""
    if cases.size > MOST_INDIVIDUALS:
        raise InputError(
            f"The counts add up to {cases.size:,} individuals; at most {MOST_INDIVIDUALS:,} can be shuffled."
        )
    owners = np.repeat(np.arange(len(cases), dtype=np.int32), cases.individuals)
    _seeded(seed).shuffle(owners)
    return owners
