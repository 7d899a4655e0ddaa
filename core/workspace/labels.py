"""The labels that the user gives to columns and levels, laid over those that the file brings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from ..table.references import ColumnName
from ..table.table import Table


@dataclass(frozen=True)
class ColumnLabels:
    """All the labels of one column. They outlast the column, and return with it."""

    column: ColumnName
    label: str = ""
    # (code, label). Not `Level`s: a merged level must not take the label of one of its members.
    levels: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, table: Table, column: str) -> "ColumnLabels":
        return cls(column, table.labels.get(column, ""), tuple(table.level_labels.get(column, {}).items()))


Labels = tuple[ColumnLabels, ...]

# As for prepared tables: fits are cached by their table's identity.
_LABELLED: WeakValueDictionary[tuple[Table, Labels], Table] = WeakValueDictionary()


def labelled(table: Table, labels: Labels) -> Table:
    if not labels:
        return table
    found = _LABELLED.get((table, labels))
    if found is None:
        columns = {**table.labels, **{one.column: one.label for one in labels}}
        levels = {**table.level_labels, **{one.column: dict(one.levels) for one in labels}}
        found = _LABELLED[table, labels] = replace(
            table,
            labels={name: label for name, label in columns.items() if label},
            level_labels={name: codes for name, codes in levels.items() if codes},
        )
    return found


def with_labels(labels: Labels, changed: Mapping[str, ColumnLabels]) -> Labels:
    return tuple(({one.column: one for one in labels} | dict(changed)).values())


def carried_over(labels: Labels, old: Table, new: Table) -> Labels:
    """With those that the old file brought and its corrected version does not, as a CSV file cannot."""
    own, kept = {one.column for one in labels}, []
    for name in dict.fromkeys([*old.labels, *old.level_labels]):
        was, now = ColumnLabels.of(old, name), ColumnLabels.of(new, name)
        both = ColumnLabels(name, now.label or was.label, now.levels or was.levels)
        if name not in own and both != now:
            kept.append(both)
    return (*labels, *kept)


def without_level(labels: Labels, column: str, code: str) -> Labels:
    """For a code that has come to stand for something else."""
    return tuple(
        replace(one, levels=tuple(pair for pair in one.levels if pair[0] != code))
        if one.column == column
        else one
        for one in labels
    )
