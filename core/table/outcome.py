"""The outcome column and which of its values is the event."""

import re

import pandas as pd

from ..errors import InputError, named, quoted
from .cases import Weighting, cases_of
from .columns import levels_of, sorted_levels
from .table import Table

MOST_CLASSES = 20

# (non-event, event), in lower case.
_CODINGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))

_LEADING_NUMBER = re.compile(r"-?\d+(\.\d+)?(?![\d,])")
_TIME_UNIT = re.compile(r"(?i)(?<![a-z])(minute|hour|day|week|month|year)s?\b")
_SCALES = [
    scale.split(", ")
    for scale in (
        "none, very low, low, medium, moderate, high, very high",
        "none, mild, moderate, severe",
        "very poor, poor, fair, good, very good, excellent",
        "never, rarely, sometimes, often, always",
        "strongly disagree, disagree, neutral, agree, strongly agree",
        "i, ii, iii, iv, v",
    )
]


def outcome_levels(table: Table, outcome: str) -> list[str]:
    """The outcome's values in order. Refuses a column that has too few or too many."""
    column = pd.Series(table.column(outcome).unique()).dropna()
    distinct = len(column)
    if distinct > MOST_CLASSES:
        raise InputError(
            f"The outcome {quoted(outcome)} has {distinct:,} different values. "
            "Logistic regression needs an outcome with two, such as 0 and 1 or no and yes. "
            "If it counts events, name the column of trials."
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
            "but this model needs exactly two. Choose a multinomial or an ordinal model, or merge values."
        )
    return levels


def class_order(table: Table, outcome: str, order: tuple[str, ...], ranked: bool) -> tuple[str, ...]:
    """Three classes or more, in the given order or else the column's own. `ranked` needs a true one."""
    levels = outcome_levels(table, outcome)
    if len(levels) == 2:
        raise InputError(
            f"The outcome {quoted(outcome)} has only two values ({named(levels)}), but this model needs "
            "three or more. Choose a logistic model."
        )
    if order:
        return checked_order(outcome, levels, order)
    if found := natural_order(levels) if ranked else tuple(levels):
        return found
    raise InputError(
        f"An ordinal model needs the values of {quoted(outcome)} from lowest to highest, and the "
        f"alphabet is no guide to that. Give the order of its levels, {named(levels, 20)}."
    )


def checked_order(outcome: str, levels: list[str], order: tuple[str, ...]) -> tuple[str, ...]:
    if sorted(order) != sorted(levels):
        raise InputError(
            f"The order of {quoted(outcome)} must name each of its values once ({named(levels, 20)}), "
            f"not {named(order, 20)}."
        )
    return order


def natural_order(levels: list[str]) -> tuple[str, ...] | None:
    """From low to high, where numbers, well-known words or a file's own order say which that is."""
    folded = {level.casefold().replace("_", " "): level for level in levels}
    for scale in _SCALES:
        if len(folded) == len(levels) and set(folded) <= set(scale):
            return tuple(folded[word] for word in scale if word in folded)
    numbers = [_LEADING_NUMBER.match(level) for level in levels]
    ranks = {float(found[0]): level for found, level in zip(numbers, levels, strict=True) if found}
    units = {found[1].lower() for level in levels if (found := _TIME_UNIT.search(level))}
    if len(ranks) == len(levels) and len(units) < 2:  # 1 year is not less than 6 months
        return tuple(ranks[rank] for rank in sorted(ranks))
    return None if levels == sorted_levels(levels) else tuple(levels)


def coded_event(levels: list[str]) -> str | None:
    """The event, where the coding itself says which value that is."""
    folded = {level.casefold(): level for level in levels}
    return next((folded[yes] for no, yes in _CODINGS if set(folded) == {no, yes}), None)


def rarer_level(table: Table, outcome: str, weighting: Weighting | None = None) -> str:
    """The best guess at an event: the rarer value, or the later one in a tie."""
    levels = outcome_levels(table, outcome)
    totals = cases_of(table, outcome, tuple(levels), weighting).class_totals
    return levels[::-1][totals[::-1].argmin()]


def event_last(table: Table, outcome: str, event: str) -> tuple[str, str]:
    """(non-event, event)."""
    first, second = binary_levels(table, outcome)
    if event not in (first, second):
        raise InputError(
            f"The event {quoted(event)} is not a value of {quoted(outcome)}, "
            f"which holds {named([first, second])}."
        )
    return (second, first) if event == first else (first, second)
