"""The folds that a validation asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..errors import InputError, counted, quoted
from ..table.cases import Cases
from ..table.resampling import dealt_folds, units_by_class
from ..table.table import Table
from .validation import MOST_FOLDS, Validation


@dataclass(frozen=True, eq=False)
class Folds:
    cases: Cases  # grouped by the validation's fold or group column, if it has one
    validation: Validation
    count: int  # in each repeat

    @classmethod
    def of(cls, table: Table, cases: Cases, validation: Validation) -> "Folds":
        cases = kept_together(table, cases, validation)
        name, spread = cases.sample_design.group_column, units_by_class(cases)
        _refuse_lone_class(
            cases, spread, "only one row" if name is None else f"only one value of {quoted(name)}"
        )
        count = cases.units.count if validation.fold_column else min(validation.folds, int(spread.min()))
        if count > MOST_FOLDS:
            raise InputError(
                f"The fold column {quoted(str(name))} has {count:,} values; the limit is "
                f"{MOST_FOLDS:,} folds. To keep its rows together, make it the group column."
            )
        return cls(
            cases, validation if validation.fold_column else replace(validation, group_column=name), count
        )

    def __len__(self) -> int:
        return self.count * self.validation.repeats

    def __iter__(self) -> Iterator[Ints]:
        """The individuals held out, fold by fold and repeat by repeat."""
        cases = self.cases
        if self.validation.fold_column:
            yield from (cases.individuals * (cases.units.codes == fold) for fold in range(self.count))
            return
        for repeat in range(self.validation.repeats):
            yield from dealt_folds(cases, self.count, (self.validation.seed + repeat) % 2**32)

    def describe(self) -> str:
        validation = self.validation
        if validation.fold_column:
            return f"{self.count:,} folds given by {quoted(validation.fold_column)}"
        kind = (
            f"folds that keep each {quoted(validation.group_column)} together"
            if validation.group_column
            else "stratified folds"
        )
        if strata := self.cases.sample_design.strata:
            whole = (
                f"keep each {quoted(validation.group_column)} together and "
                if validation.group_column
                else ""
            )
            kind = f"folds that {whole}share out each {quoted(strata)}"
        limit = "the groups allow" if validation.group_column else "the rarer outcome allows"
        fewer = f" (as many as {limit})" if self.count < validation.folds else ""
        repeats = f", repeated {validation.repeats} times" if validation.repeats > 1 else ""
        return f"{self.count:,} {kind}{fewer}{repeats}, seed {validation.seed}"


def kept_together(table: Table, cases: Cases, validation: Validation) -> Cases:
    """The cases, grouped by the validation's fold or group column if it has one, and else as they were."""
    if not validation.columns or (name := validation.columns[0]) == cases.sample_design.group_column:
        return cases
    if lacking := len(np.unique(cases.rows[table.column(name).isna().to_numpy()[cases.rows]])):
        raise InputError(
            f"{quoted(name)} is missing in {counted(lacking, 'row')}, so it cannot divide the rows. "
            "Fill those cells, filter the rows out, or choose another column."
        )
    return cases.grouped_by(table, name)


def _refuse_lone_class(cases: Cases, occurrences: Ints, where: str) -> None:
    if occurrences.min() < 2:
        raise InputError(
            f"The outcome {quoted(cases.classes[occurrences.argmin()])} occurs in {where}, "
            "so it cannot be both learnt from and held out."
        )
