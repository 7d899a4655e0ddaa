"""Imputations made elsewhere, stacked in one file: the table keeps each person once, and the copies apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, counted, quoted
from ..jobs import checkpoint
from ..table.columns import as_numbers, level_name
from ..table.references import ColumnName
from ..table.step import Step
from .columns import Rename

# What SPSS, mice, Stata and SAS call the column.
USUAL_NAMES = {"imputation_", ".imp", "_mi_m", "_mj", "_imputation_", "imputation", "imp"}


@dataclass(frozen=True)
class Unstack(Step):
    """The steps that follow it run on every copy: see `unstacked`."""

    column: ColumnName  # numbers the copies; 0 marks the original rows
    kind: Literal["unstack"] = "unstack"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def output(self) -> None:
        return None

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.take(self.places(frame)[0])

    def describe(self) -> str:
        return (
            f"Count each person once, and keep the imputations numbered by {quoted(self.column)} for pooling"
        )

    def has_originals(self, frame: pd.DataFrame) -> bool:
        return bool((as_numbers(frame[self.column]) == 0).any())

    def places(self, frame: pd.DataFrame) -> Ints:
        """Shape (copies, persons), any original rows first. Every copy has its rows in the same order."""
        numbers, name = as_numbers(frame[self.column]), quoted(self.column)
        if (bad := ~(np.isfinite(numbers) & (numbers >= 0) & (numbers == numbers.round()))).any():
            raise InputError(
                f"{name} must number the imputations 1, 2, 3 and so on, with 0 for any original rows. "
                f"In row {frame.index[int(bad.argmax())] + 1} it does not."
            )
        copies, sizes = np.unique(numbers, return_counts=True)
        if (count := int((copies > 0).sum())) < 2:
            raise InputError(
                f"{name} numbers {counted(count, 'imputation')}, and pooling needs at least two."
            )
        if (odd := sizes != sizes[0]).any():
            first, other = level_name(copies[0]), level_name(copies[odd][0])
            raise InputError(
                f"Each imputation must hold every row, but {name} is {first} in "
                f"{counted(int(sizes[0]), 'row')} and {other} in {sizes[odd][0]:,}. "
                "Save them in the full long form, and filter afterwards."
            )
        return np.argsort(numbers, kind="stable").reshape(len(copies), -1)


def unstacked(
    step: Unstack,
    frame: pd.DataFrame,
    later: Sequence[Step],
    run: Callable[[Step, pd.DataFrame], pd.DataFrame],
) -> tuple[pd.DataFrame, tuple[pd.DataFrame, ...]]:
    """Each person as observed, and in each imputation, after the `later` steps have run on all the copies."""
    if any(isinstance(one, Unstack) for one in later):
        raise InputError(f"The imputations are already told apart by {quoted(step.column)}.")
    places, has_originals = step.places(frame), step.has_originals(frame)
    blank = _imputed_cells(step, frame, places)
    if not has_originals:
        # The first copy lends its row numbers to the originals, and takes new ones itself.
        originals = frame.take(places[0]).mask(blank)
        moved = frame.index.to_numpy(copy=True)
        moved[places[0]] += frame.index.max() + 1
        originals[step.column] = 0.0
        numbered = frame.assign(**{step.column: as_numbers(frame[step.column])}).set_axis(moved)
        places = np.vstack([len(frame) + np.arange(len(originals)), places])
        frame = pd.concat([numbered, originals])
    done = frame
    for one in later:
        done = run(one, done)
    places = done.index.get_indexer(frame.index)[places]
    # A filter keeps a person only if it keeps every copy.
    first, *copies = (done.take(one) for one in places[:, (places >= 0).all(axis=0)])
    return first, tuple(copy.set_axis(first.index) for copy in copies)


def _imputed_cells(step: Unstack, frame: pd.DataFrame, places: Ints) -> pd.DataFrame:
    """Where the copies differ. Refuses copies whose rows are not the same people in the same order."""
    found, fixed, has_originals = {}, [], step.has_originals(frame)
    for name, column in frame.items():
        checkpoint()
        codes = pd.factorize(column)[0][places]
        found[name] = differs = (codes != codes[0]).any(axis=0)
        if name == step.column or len(np.unique(codes)) == codes.size:  # or numbers the stacked rows
            continue
        if has_originals and (clash := differs & (codes[0] >= 0)).any():
            rows = frame.index[places[:, clash.argmax()]] + 1
            other = rows[(codes[:, clash.argmax()] != codes[0, clash.argmax()]).argmax()]
            raise InputError(
                f"Rows {rows[0]:,} and {other:,} should be copies of one person, but differ in "
                f"{quoted(str(name))}, which was not missing. Sort every imputation's rows in the same order."
            )
        fixed.append(not differs.any())
    if not any(fixed) and not has_originals:
        raise InputError(
            f"No column is the same in all the copies that {quoted(step.column)} numbers, so their rows "
            "cannot be matched. Sort every imputation's rows in the same order."
        )
    return pd.DataFrame(found, frame.index[places[0]])


def numbering_columns(steps: Sequence[Step]) -> list[str]:
    """The column that numbers the imputations, if any, under the name that the steps leave it."""
    names: list[str] = []
    for step in steps:
        if isinstance(step, Unstack):
            names.append(step.column)
        elif isinstance(step, Rename) and step.column in names:
            names = [step.into]
    return names


def likely_unstack(frame: pd.DataFrame) -> Unstack | None:
    """Where a column has a usual name, and the copies that it numbers are of the same people."""
    for name in frame.columns:
        if name.casefold() in USUAL_NAMES:
            try:
                _imputed_cells(Unstack(name), frame, Unstack(name).places(frame))
            except InputError:
                continue
            return Unstack(name)
    return None
