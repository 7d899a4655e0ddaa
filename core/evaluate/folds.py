"""Folds and bootstrap draws. Each is a count of individuals for every case."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, counted, quoted
from ..table.cases import Cases
from ..table.strata import lined_up
from ..table.table import Table
from .validation import MOST_FOLDS, Validation


@dataclass(frozen=True, eq=False)
class Folds:
    cases: Cases
    validation: Validation
    count: int  # in each repeat
    groups: Ints | None = None  # of each case, numbered from 0

    @classmethod
    def of(cls, table: Table, cases: Cases, validation: Validation) -> "Folds":
        if not validation.columns:
            sizes = np.bincount(cases.outcome, cases.individuals)
            _refuse_lone_class(cases, sizes, "only one row")
            return cls(cases, validation, min(validation.folds, int(sizes.min())))
        name = validation.columns[0]
        groups = groups_of(table, cases, name)
        spread = (_class_sizes(cases, groups) > 0).sum(axis=0)
        _refuse_lone_class(cases, spread, f"only one value of {quoted(name)}")
        count = int(groups.max()) + 1 if validation.fold_column else min(validation.folds, int(spread.min()))
        if count > MOST_FOLDS:
            raise InputError(
                f"The fold column {quoted(name)} has {count:,} values; the limit is {MOST_FOLDS:,} folds. "
                "To keep its rows together, make it the group column."
            )
        return cls(cases, validation, count, groups)

    def __len__(self) -> int:
        return self.count * self.validation.repeats

    def __iter__(self) -> Iterator[Ints]:
        """The individuals held out, fold by fold and repeat by repeat."""
        individuals = self.cases.individuals
        for repeat in range(self.validation.repeats):
            seed = (self.validation.seed + repeat) % 2**32
            if self.groups is None:
                # Dealt like cards, so each fold gets its share of a class.
                owners = lined_up(self.cases, seed)
                for fold in range(self.count):
                    yield np.bincount(owners[fold :: self.count], minlength=len(individuals))
            else:
                places = self.groups if self.validation.fold_column else self._dealt(self.groups, seed)
                for fold in range(self.count):
                    yield individuals * (places == fold)

    def _dealt(self, groups: Ints, seed: int) -> Ints:
        """Each case's fold. Groups are dealt back and forth, those richest in the rarer class first."""
        sizes = _class_sizes(self.cases, groups)
        rarer = sizes[:, (sizes > 0).sum(axis=0).argmin()]
        order = np.lexsort((np.random.RandomState(seed).permutation(len(sizes)), -rarer))
        lap, place = np.divmod(np.argsort(order), self.count)
        return np.asarray(np.where(lap % 2, self.count - 1 - place, place)[groups])

    def describe(self) -> str:
        validation = self.validation
        if validation.fold_column:
            return f"{self.count:,} folds given by {quoted(validation.fold_column)}"
        kind = (
            f"folds that keep each {quoted(validation.group_column)} together"
            if validation.group_column
            else "stratified folds"
        )
        limit = "the groups allow" if validation.group_column else "the rarer outcome allows"
        fewer = f" (as many as {limit})" if self.count < validation.folds else ""
        repeats = f", repeated {validation.repeats} times" if validation.repeats > 1 else ""
        return f"{self.count:,} {kind}{fewer}{repeats}, seed {validation.seed}"


def bootstrap_draws(cases: Cases, count: int, seed: int, groups: Ints | None = None) -> Iterator[Ints]:
    """Individuals drawn with replacement within each class, or else whole groups."""
    random = np.random.RandomState([seed, 1])  # not the stream that shuffles
    if groups is None:
        owners = lined_up(cases, seed)
        totals = np.bincount(cases.outcome[owners])
        starts, sizes = (totals.cumsum() - totals).repeat(totals), totals.repeat(totals)
        for _ in range(count):
            # Each place in the line is filled from its own class.
            drawn = starts + (random.random_sample(len(owners)) * sizes).astype(np.intp)
            yield np.bincount(owners[drawn], minlength=len(cases))
    else:
        size, individuals = int(groups.max()) + 1, cases.individuals
        for _ in range(count):
            yield np.bincount(random.randint(size, size=size), minlength=size)[groups] * individuals


def groups_of(table: Table, cases: Cases, name: str) -> Ints:
    """Each case's value in a column, numbered from 0."""
    groups, _ = pd.factorize(table.column(name).take(cases.rows))
    if lacking := len(np.unique(cases.rows[groups < 0])):
        raise InputError(
            f"{quoted(name)} is missing in {counted(lacking, 'row')}, so it cannot divide the rows. "
            "Fill those cells, filter the rows out, or choose another column."
        )
    return groups


def _class_sizes(cases: Cases, groups: Ints) -> Ints:
    """Shape (groups, classes)."""
    width = len(cases.classes)
    sizes = np.bincount(groups * width + cases.outcome, cases.individuals, (groups.max() + 1) * width)
    return sizes.astype(np.int64).reshape(-1, width)


def _refuse_lone_class(cases: Cases, occurrences: Ints, where: str) -> None:
    if occurrences.min() < 2:
        raise InputError(
            f"The outcome {quoted(cases.classes[occurrences.argmin()])} occurs in {where}, "
            "so it cannot be both learnt from and held out."
        )
