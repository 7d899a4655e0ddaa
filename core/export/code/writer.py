"""A script in the making: its lines, the safe name of each column, and what each one holds."""

import keyword
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import pandas as pd

from ...table.columns import Kind, as_dates, is_number
from ...table.reading.record import Calendar
from .syntax import Syntax, number

_R_WORDS = "function repeat next TRUE FALSE NULL Inf NaN NA NA_integer_ NA_real_ NA_character_ NA_complex_"
# What a formula could mistake a column for, and the columns that a script adds.
_OWN_WORDS = "Intercept C I Q np pd data train weights probability points risk_score"
_RESERVED = frozenset([*keyword.kwlist, *_R_WORDS.split(), *_OWN_WORDS.split()])
_LONGEST_NAME = 40


class Writer(ABC):
    """Levels are held as they came, as text or as numbers, until the model needs a factor."""

    syntax: Syntax
    plain_name = re.compile(r"[A-Za-z][A-Za-z0-9_]*")

    def __init__(self) -> None:
        self.holds: dict[str, Kind] = {}  # by safe name; "categorical" means text
        self.spelled_numbers = False  # whether some column of numbers was turned into text
        self._names: dict[str, str] = {}
        self._taken = set(_RESERVED)

    def reserve(self, columns: Iterable[str]) -> None:
        """Lets these columns keep their names, where those are safe."""
        for column in columns:
            if self.plain_name.fullmatch(column) and column not in self._taken:
                self._names[column] = column
                self._taken.add(column)

    def name(self, column: str) -> str:
        """The script's name for one of the table's columns."""
        if column not in self._names:
            self._names[column] = self.fresh(column)
        return self._names[column]

    def fresh(self, stem: str) -> str:
        letters = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
        base = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")[:_LONGEST_NAME]
        base = base if base[:1].isalpha() else f"x{base}"
        name = next(n for at in count(1) if (n := base if at == 1 else f"{base}_{at}") not in self._taken)
        self._taken.add(name)
        return name

    def assign(self, name: str, values: str, holds: Kind = "numeric") -> None:
        self._assign(name, values)
        self.holds[name] = holds

    def made(self, stem: str, values: str, holds: Kind = "numeric") -> str:
        """The name of a new column."""
        self.assign(name := self.fresh(stem), values, holds)
        return name

    def literals(self, name: str, levels: Iterable[str]) -> list[str]:
        """The levels as the column holds them, less those that it cannot hold."""
        if self.holds[name] == "numeric":
            return [number(float(level)) for level in levels if is_number(level)]
        if self.holds[name] == "date":
            dates = as_dates(pd.Series(list(levels), dtype=str)).dropna()
            return [self.syntax.date.format(date.isoformat(sep=" ")) for date in dates]
        return [self.syntax.text(level) for level in levels]

    def among(self, name: str, levels: Iterable[str]) -> str:
        x, values = self.ref(name), self.literals(name, levels)
        if not values:
            return f"{x} != {x}" if self.syntax.name == "SQL" else self._among(x, [])
        return self._among(x, values)

    def _among(self, x: str, values: list[str]) -> str:
        return self.syntax.among.format(x=x, values=self.syntax.vector(values))

    def known(self, name: str) -> str:
        return self.syntax.known.format(x=self.ref(name))

    def blank(self, name: str, test: str) -> None:
        """Makes the column missing where the test holds."""
        self.assign(name, self.syntax.blanked.format(x=self.ref(name), test=test), self.holds[name])

    def as_numbers(self, name: str) -> str:
        forms = {"numeric": "{x}", "date": self.syntax.days, "categorical": self.syntax.text_as_number}
        return forms[self.holds[name]].format(x=self.ref(name))

    def as_text(self, name: str, into: str) -> str:
        """The name of a column with the values as text: its own if they are, or else `into`."""
        if self.holds[name] == "categorical":
            return name
        is_date = self.holds[name] == "date"
        self.spelled_numbers |= not is_date
        form = self.syntax.date_as_text if is_date else self.syntax.number_as_text
        self.assign(into, form.format(x=self.ref(name)), "categorical")
        return into

    @abstractmethod
    def ref(self, name: str) -> str:
        """The column, in an expression."""

    @abstractmethod
    def _assign(self, name: str, values: str) -> None: ...

    @abstractmethod
    def say(self, words: str) -> None:
        """Starts a paragraph with a comment."""

    @abstractmethod
    def keep(self, test: str) -> None:
        """Leaves out the rows where the test does not hold."""

    @abstractmethod
    def recoded(self, x: str, changes: Mapping[str, str]) -> str:
        """Text with some of its values changed."""

    @abstractmethod
    def binned(self, x: str, edges: Sequence[float], levels: Sequence[str], edge_goes_up: bool) -> str: ...

    @abstractmethod
    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: Calendar | None = None) -> None:
        """From text, by the first of strptime's formats that fits. `read` says that one always does."""
