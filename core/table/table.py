"""The table: the user's data, never changed once made."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from ..arrays import Ints
from ..errors import InputError, Notice, named, unknown_column
from ..lazy import cached_property
from .columns import Kind, kind_of, standard_column
from .naming import NO_LABELS, Naming
from .step import Step

if TYPE_CHECKING:
    from .additions import AddedTable


@dataclass(frozen=True, eq=False)
class Table:
    """Tables compare and hash by identity, so a cache key never reads the cells.

    The frame's index holds the stable row ids: each row's place in the source, from 0.
    """

    frame: pd.DataFrame
    name: str = "data"
    labels: Mapping[str, str] = field(default_factory=dict)  # what a column's name stands for
    notices: tuple[Notice, ...] = ()
    steps: tuple[Step, ...] = ()  # those that made this table from its source
    # By column, what a coded value such as "1" stands for: words that can follow "the probability of".
    level_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Where a filter left rows out, what gives the frame that the other steps make of them all.
    before_filters: Callable[[], pd.DataFrame] | None = None
    # Where other tables were joined or appended: those, and the table as it was opened.
    additions: "tuple[AddedTable, ...]" = ()
    first: "Table | None" = None
    # Where the source stacked imputations made elsewhere: `frame` as each one completes it.
    imputations: tuple[pd.DataFrame, ...] = ()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "data") -> "Table":
        return cls(standard_frame(frame).reset_index(drop=True), name)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    def column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            raise unknown_column(name, self.columns)
        return self.frame[name]

    def kind(self, name: str) -> Kind:
        return kind_of(self.column(name))

    @cached_property
    def naming(self) -> Naming:
        """Whatever shows a column or a level to a reader asks this."""
        if not (self.labels or self.level_labels):
            return NO_LABELS
        levels = {
            name: self.frame[name].cat.categories
            for name, kind in self.frame.dtypes.items()
            if isinstance(kind, pd.CategoricalDtype)
        }
        names = list(self.labels)
        ambiguous = {self.name, *(name for found in levels.values() for name in found[found.isin(names)])}
        labelled = {name: levels[name].tolist() for name in self.level_labels if name in levels}
        return Naming(self.labels, self.level_labels, self.columns, labelled, ambiguous)

    def level_label(self, column: str, level: str) -> str:
        """Empty where it has none."""
        return self.level_labels.get(column, {}).get(level, "")

    def select(self, columns: Iterable[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self.column(name) for name in columns}, self.frame.index, copy=False)

    def unfiltered(self, columns: Sequence[str]) -> pd.DataFrame:
        """These columns, with the rows that filters left out. A learnt column lacks those."""
        whole = self.before_filters() if self.before_filters else self.frame
        known = all(name in whole for name in columns) and self.frame.index.isin(whole.index).all()
        return whole[list(columns)] if known else self.select(columns)

    def take(self, rows: Ints, columns: Iterable[str]) -> pd.DataFrame:
        """The given columns at the given row positions."""
        return self.select(columns).take(rows)


def standard_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Any DataFrame with string names and standard columns."""
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        repeated = named(names[names.duplicated()].unique())
        raise InputError(f"More than one column is named {repeated}. Give each its own name.")
    columns = {name: standard_column(frame.iloc[:, at]).array for at, name in enumerate(names)}
    return pd.DataFrame(columns, frame.index, copy=False)
