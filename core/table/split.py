"""Dividing cases into training and test rows."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from ..arrays import Ints
from ..errors import InputError, named, quoted
from .cases import Cases
from .columns import as_categorical, levels_of
from .table import Table

MOST_INDIVIDUALS = 200_000_000
_TRAINING_WORDS, _TEST_WORDS = {"train", "training"}, {"test", "testing"}


@dataclass(frozen=True)
class RandomSplit:
    share: float = 0.7
    seed: int = 1
    stratified: bool = True
    kind: Literal["random"] = "random"

    @property
    def columns(self) -> tuple[str, ...]:
        return ()

    def divide(self, table: Table, cases: Cases) -> tuple[Cases, Cases]:
        if not 0 < self.share < 1:
            raise InputError(f"The training share must lie between 0 and 1, not {self.share:g}.")
        owners = shuffled_individuals(cases, self.seed)
        strata = cases.outcome[owners] if self.stratified else np.zeros(len(owners), np.int8)
        training = np.zeros(len(cases), np.int64)
        for stratum in range(len(cases.classes)):
            members = owners[strata == stratum]
            # In floats 0.55 × 100 is just over 55, and its ceiling would be 56.
            size = min(math.ceil(Fraction(str(self.share)) * len(members)), len(members) - 1)
            training += np.bincount(members[:size], minlength=len(cases))
        return cases.holding(training), cases.holding(cases.individuals - training)

    def describe(self) -> str:
        how = "stratified" if self.stratified else "not stratified"
        return f"random, {self.share * 100:g}% for training, {how}, seed {self.seed}"


@dataclass(frozen=True)
class ColumnSplit:
    column: str
    training: str | None = None  # the value that marks training rows, where it is not "train"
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


Split = RandomSplit | ColumnSplit


def training_marks(levels: list[str]) -> list[str]:
    """The levels that mean "train", if every other one means "test"."""
    if all(level.casefold() in _TRAINING_WORDS | _TEST_WORDS for level in levels):
        return [level for level in levels if level.casefold() in _TRAINING_WORDS]
    return []


def shuffled_individuals(cases: Cases, seed: int) -> Ints:
    """The case that each individual belongs to, with the individuals in a seeded random order."""
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {seed}.")
    if cases.size > MOST_INDIVIDUALS:
        raise InputError(
            f"The counts add up to {cases.size:,} individuals; at most {MOST_INDIVIDUALS:,} can be shuffled."
        )
    owners = np.repeat(np.arange(len(cases), dtype=np.int32), cases.individuals)
    # RandomState's stream is frozen across NumPy releases, so a stored seed keeps its rows.
    np.random.RandomState(seed).shuffle(owners)
    return owners
