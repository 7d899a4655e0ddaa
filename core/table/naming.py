"""What a reader sees in place of a column's name or a level's code.

Formulas, JSON keys, scored files and exported code never use it: they keep the names.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from ..errors import quoted, shortened
from ..lazy import cached_property
from .references import respelled

Value = TypeVar("Value")

# What follows the last comma is a unit if it is this short: "glucose, mg/dl", "pressure, mm Hg".
_WITH_UNIT = re.compile(r"(.+), ([^\s,?]{1,8}|[^\s,?]{1,3} [^\s,?]{1,2})")
_QUOTED = re.compile("“([^“”]+)”")
_TRANSFORMED = re.compile(r"((?:log|sqrt|poly|ns|I)\()(.+?)((?:, \d+|\^[-\d.]+)?\))")
_LONGEST = 80  # characters in a sentence
_LEAST_ROOM = 26  # characters that a chart gives a label
_ANSWERS = {"yes", "no", "true", "false"}


@dataclass(frozen=True, eq=False)
class Naming:
    """No two columns are shown alike, nor two levels of one column. Without a label, each is itself."""

    labels: Mapping[str, str] = field(default_factory=dict)
    level_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    columns: Collection[str] = ()
    levels: Mapping[str, Collection[str]] = field(default_factory=dict)  # of columns with level labels
    ambiguous: Collection[str] = ()  # names that a level or the table has too

    def column(self, name: str) -> str:
        """For sentences and for phrases such as "age × sex": the label, less its unit."""
        return self._short.get(name, name)

    def full(self, name: str) -> str:
        """For an axis, or a cell that holds nothing else: the label with its unit."""
        return self._full.get(name, name)

    def with_name(self, name: str) -> str:
        """For choosing a column to work on: its name, and what the label adds, as "Q3_1: Price"."""
        label = shortened(self.labels.get(name, ""), _LONGEST)
        adds_nothing = label.casefold().replace(" ", "_") in name.casefold().replace(" ", "_")
        return name if adds_nothing else f"{name}: {label}"

    def unit(self, name: str) -> str:
        """What `column` leaves out; empty if nothing."""
        found = _WITH_UNIT.fullmatch(self.labels.get(name, ""))
        return found[2] if found and found[1] == self.column(name) else ""

    def level(self, column: str, level: str) -> str:
        return self._levels.get(column, {}).get(level, level)

    def equals(self, column: str, level: str) -> str:
        """Such as "sex = female"."""
        return f"{self.column(column)} = {self.level(column, level)}"

    def outcome(self, column: str, level: str) -> str:
        """Words to follow "the probability of": a label that can stand alone, or else as `equals`."""
        label = self.level(column, level)
        return self.equals(column, level) if label == level or label.casefold() in _ANSWERS else label

    def applied(self, value: Value) -> Value:
        """A term, subset or step with labels wherever it names columns and levels. Only to describe."""
        return respelled(value, self.column, self.level) if self.labels or self.level_labels else value

    def in_quotes(self, text: str, but: Collection[str] = ()) -> str:
        """A finished message, with a label for each column or term that it names in quotation marks.

        `but` are names that it may use for something else, such as a model.
        """

        def labelled(found: re.Match[str]) -> str:
            name = found[1]
            if name in but or name in self.ambiguous:
                return found[0]
            return quoted(
                self.column(name) if name in self.columns or name in self.labels else self._term(name)
            )

        return _QUOTED.sub(labelled, text) if self.labels else text

    def _term(self, text: str) -> str:
        """Such as "log(age) × sex"."""
        parts = ((part, _TRANSFORMED.fullmatch(part)) for part in text.split(" × "))
        return " × ".join(
            f"{found[1]}{self.column(found[2])}{found[3]}" if found else self.column(part)
            for part, found in parts
        )

    @cached_property
    def _full(self) -> dict[str, str]:
        return _apart(self.labels, self.columns)

    @cached_property
    def _short(self) -> dict[str, str]:
        heads = {
            name: shortened(found[1] if (found := _WITH_UNIT.fullmatch(label)) else label, _LONGEST)
            for name, label in self.labels.items()
        }
        # Where only the units differ, they stay.
        clashing = _clashing(heads, self.columns)
        whole = {name: shortened(self.labels[name], _LONGEST) for name in clashing}
        return _apart(heads | whole, self.columns)

    @cached_property
    def _levels(self) -> dict[str, dict[str, str]]:
        return {name: _apart(labels, self.levels.get(name, ())) for name, labels in self.level_labels.items()}


NO_LABELS = Naming()


def _clashing(labels: Mapping[str, str], names: Collection[str]) -> set[str]:
    """Those whose label, even once a chart has shortened it, is another's label or name."""
    seen = {name: shortened(label, _LEAST_ROOM).casefold() for name, label in labels.items()}
    counts = Counter([*seen.values(), *(name.casefold() for name in names if name not in labels)])
    taken = {*names, *labels}
    return {n for n, label in labels.items() if counts[seen[n]] > 1 or (label != n and label in taken)}


def _apart(labels: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    clashing = _clashing(labels, names)
    return {name: f"{label} ({name})" if name in clashing else label for name, label in labels.items()}
