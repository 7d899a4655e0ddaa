"""Steps that ask a question of each row: to keep it, or to make a yes/no outcome."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags
from ..errors import InputError, quoted
from ..jobs import checkpoint
from ..table.columns import at_limit_scale, coded_column, is_number
from ..table.references import ColumnName
from ..table.step import Step
from ..table.subset import Condition
from .base import require_kind, with_column


def _check(condition: Condition, frame: pd.DataFrame) -> None:
    if not condition.values:
        raise InputError(f"Choose a value to compare {quoted(condition.column)} with.")
    if condition.is_ordering:
        at_limit_scale(frame[condition.column].iloc[:0], condition.values[0])
        require_kind(frame, condition.column, "numeric" if is_number(condition.values[0]) else "date")


@dataclass(frozen=True)
class MakeOutcome(Step):
    """A column of "no" and "yes", missing where the condition cannot be told."""

    condition: Condition
    into: ColumnName
    kind: Literal["make_outcome"] = "make_outcome"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.condition.column,)

    @property
    def output(self) -> str:
        return self.into

    @property
    def new_column(self) -> str:
        return self.into

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        holds, known = self.condition.answers(frame)
        answer = coded_column(np.where(known, holds, -1), ("no", "yes"), frame.index)
        return with_column(frame, self.into, answer)

    def check(self, frame: pd.DataFrame) -> None:
        _check(self.condition, frame)
        holds, known = self.condition.answers(frame)
        if not holds.any() or holds[known].all():
            raise InputError(
                f"“{self.condition.describe()}” holds in {'every' if holds.any() else 'no'} row, "
                "so there would be nothing to predict."
            )

    def describe(self) -> str:
        return f"Make {quoted(self.into)}: yes where {self.condition.describe()}"


@dataclass(frozen=True)
class KeepRows(Step):
    """A row whose cell is missing goes too, as with R's `subset`."""

    condition: Condition
    kind: Literal["keep_rows"] = "keep_rows"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.condition.column,)

    @property
    def output(self) -> None:
        return None

    def keeps(self, frame: pd.DataFrame) -> Flags:
        return self.condition.answers(frame)[0]

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[self.keeps(frame)]

    def check(self, frame: pd.DataFrame) -> None:
        _check(self.condition, frame)
        if not self.keeps(frame).any():
            raise InputError(f"There is no row where {self.condition.describe()}, so none would be left.")

    def describe(self) -> str:
        return f"Keep the rows where {self.condition.describe()}"


@dataclass(frozen=True)
class DropDuplicates(Step):
    """Keeps the first of the rows that agree in every column. New rows are all kept."""

    kind: Literal["drop_duplicates"] = "drop_duplicates"

    @property
    def inputs(self) -> tuple[str, ...]:
        return ()

    @property
    def output(self) -> None:
        return None

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        # Each column parts the groups of rows that agree so far. A row left alone needs no further look.
        rows, groups = np.arange(len(frame)), np.zeros(len(frame), np.intp)
        for _, column in frame.items():
            checkpoint()
            codes, values = pd.factorize(column.take(rows), use_na_sentinel=False)
            groups = pd.factorize(groups * len(values) + codes)[0]
            shared = np.bincount(groups)[groups] > 1
            rows, groups = rows[shared], groups[shared]
        kept = np.ones(len(frame), bool)
        kept[rows[pd.Index(groups).duplicated()]] = False
        return frame[kept]

    def describe(self) -> str:
        return "Leave out rows that repeat an earlier row"
