"""What the steps share."""

from abc import abstractmethod
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError, quoted
from ..table.columns import Kind, kind_of
from ..table.references import ColumnName
from ..table.step import Step

KIND_WORDS: dict[Kind, str] = {"numeric": "numbers", "categorical": "categories", "date": "dates"}


@dataclass(frozen=True)
class ColumnStep(Step):
    """Reads one column, and changes it or, where `into` is given, makes a new one."""

    column: ColumnName

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def output(self) -> str:
        return self.new_column or self.column

    @property
    def new_column(self) -> str | None:
        into: str | None = getattr(self, "into", None)
        return into

    def _in_copy(self) -> str:
        return "" if self.output == self.column else f", in a copy named {quoted(self.output)}"


class FixedColumnStep(ColumnStep):
    """A step that makes one column from one other, and learns nothing from the rows."""

    @abstractmethod
    def values(self, column: pd.Series) -> pd.Series:
        """The output column. New rows may hold the input as any kind, or hold nothing at all."""

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        return with_column(frame, self.output, self.values(frame[self.column]))


def with_column(frame: pd.DataFrame, name: str, values: pd.Series) -> pd.DataFrame:
    """A frame with that column added or replaced. It shares the other columns with `frame`."""
    changed = frame.copy(deep=False)
    changed[name] = values
    return changed


def require_kind(frame: pd.DataFrame, name: str, kind: Kind) -> None:
    found = kind_of(frame[name])
    if found != kind:
        raise InputError(
            f"This step needs {KIND_WORDS[kind]}, but {quoted(name)} holds {KIND_WORDS[found]}. "
            "Change its kind first."
        )


def require_name(name: str, what: str) -> None:
    if not name.strip():
        raise InputError(f"The {what} needs a name.")
