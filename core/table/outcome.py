"""The outcome column and which of its values is the event."""

from ..errors import InputError, named, quoted
from .columns import as_categorical, levels_of
from .table import Table

MOST_CLASSES = 20

# (non-event, event), in lower case.
_CODINGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))


def outcome_levels(table: Table, outcome: str) -> list[str]:
    """The outcome's values in order. Refuses a column that has too few or too many."""
    column = table.column(outcome)
    distinct = column.nunique()
    if distinct > MOST_CLASSES:
        raise InputError(
            f"The outcome {quoted(outcome)} has {distinct:,} different values. "
            "Logistic regression needs an outcome with two, such as 0 and 1 or no and yes."
        )
    levels = levels_of(column)
    if len(levels) < 2:
        holds = f"only the value {named(levels)}" if levels else "no values"
        raise InputError(f"The outcome {quoted(outcome)} has {holds}, so there is nothing to predict.")
    return levels


def binary_levels(table: Table, outcome: str) -> list[str]:
    levels = outcome_levels(table, outcome)
    if len(levels) > 2:
        raise InputError(
            f"The outcome {quoted(outcome)} has {len(levels)} values ({named(levels)}), "
            "but this model needs exactly two."
        )
    return levels


def coded_event(levels: list[str]) -> str | None:
    """The event, where the coding itself says which value that is."""
    folded = {level.casefold(): level for level in levels}
    return next((folded[yes] for no, yes in _CODINGS if set(folded) == {no, yes}), None)


def rarer_level(table: Table, outcome: str) -> str:
    """The best guess at an event: the rarer value, or the later one in a tie."""
    rows = as_categorical(table.column(outcome)).value_counts()
    return min(reversed(outcome_levels(table, outcome)), key=lambda level: rows[level])


def event_last(table: Table, outcome: str, event: str) -> tuple[str, str]:
    """(non-event, event)."""
    first, second = binary_levels(table, outcome)
    if event not in (first, second):
        raise InputError(
            f"The event {quoted(event)} is not a value of {quoted(outcome)}, "
            f"which holds {named([first, second])}."
        )
    return (second, first) if event == first else (first, second)
