"""The outcome column and which of its values is the event."""

import re

import pandas as pd

from ..errors import InputError, named, quoted
from .cases import Weighting, cases_of
from .columns import levels_of, sorted_levels
from .subset import Subset
from .table import Table

MOST_CLASSES = 20

# (non-event, event), in lower case.
_CODINGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))

_NUMBERING = re.compile(r"[(\[]?(\d+)(?:\s*[.):=\]_–-]\s*|\s+)(?=[^\W\d])")
_NEGATIONS = {"no", "not", "non", "never", "without"}
_AUXILIARIES = {"did", "do", "does", "is", "was", "has", "had", "have", "with", "ever", "any"}
_ENDING = re.compile(r"(?<=...)(e[ds]?|s)$")

_LEADING_NUMBER = re.compile(r"-?\d+(\.\d+)?(?![\d,])")
_TIME_UNIT = re.compile(r"(?i)(?<![a-z])(minute|hour|day|week|month|year)s?\b")
_OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("oppose", "support"),
)


def _two_sided(low: str, high: str) -> str:
    degrees = ("completely ", "extremely ", "strongly ", "very ", "", "somewhat ", "slightly ")
    pairs = ((high, low), (low, high))
    middle = [
        "neutral",
        "undecided",
        *(f"neither {a} {word} {b}" for a, b in pairs for word in ("nor", "or")),
    ]
    return ", ".join([*(one + low for one in degrees), *middle, *(one + high for one in reversed(degrees))])


_SCALES = [
    scale.split(", ")
    for scale in (
        "none, very low, low, medium, moderate, high, very high",
        "none, mild, moderate, severe",
        "very poor, poor, fair, good, very good, excellent",
        "never, almost never, very rarely, rarely, seldom, occasionally, sometimes, often, frequently, "
        "very often, usually, most of the time, almost always, always",
        "not at all, slightly, a little, somewhat, moderately, quite a bit, very, very much, extremely",
        *(_two_sided(*ends) for ends in _OPPOSITES),
        "i, ii, iii, iv, v",
    )
]


def outcome_levels(table: Table, outcome: str, subset: Subset | None = None) -> list[str]:
    """The outcome's values in order; of three or more, those that the subset leaves.

    Refuses a column that has too few or too many.
    """
    column = pd.Series(table.column(outcome).unique()).dropna()
    distinct = len(column)
    if distinct > MOST_CLASSES:
        raise InputError(
            f"The outcome {quoted(outcome)} has {distinct:,} different values. "
            "Logistic regression needs an outcome with two, such as 0 and 1 or no and yes. "
            "If it counts events, name the column of trials, under how the rows were collected."
        )
    levels = levels_of(column)
    where = ""
    if subset and len(levels) > 2:
        left = levels_of(pd.Series(table.column(outcome)[subset.holds(table)].unique()).dropna())
        levels = [level for level in levels if level in left]
        where = f" in this model's subset ({subset.describe()})"
    if len(levels) < 2:
        holds = f"only the value {named(levels)}" if levels else "no values"
        raise InputError(f"The outcome {quoted(outcome)} has {holds}{where}, so there is nothing to predict.")
    return levels


def binary_levels(table: Table, outcome: str, subset: Subset | None = None) -> list[str]:
    """The outcome's two values. More than two are refused."""
    levels = outcome_levels(table, outcome, subset)
    if len(levels) > 2:
        raise InputError(
            f"The outcome {quoted(outcome)} has {len(levels)} values ({named(levels)}), "
            "but this model needs exactly two. Choose a multinomial or an ordinal model, or merge values."
        )
    return levels


def class_order(
    table: Table, outcome: str, order: tuple[str, ...], ranked: bool, subset: Subset | None = None
) -> tuple[str, ...]:
    """Three classes or more, in the given order or else the column's own. `ranked` needs a true one."""
    levels = outcome_levels(table, outcome, subset)
    if len(levels) == 2:
        raise InputError(
            f"The outcome {quoted(outcome)} has only two values ({named(levels)}), but this model needs "
            "three or more. Choose a logistic model."
        )
    if order:
        left_out = set(outcome_levels(table, outcome)).difference(levels) if subset else set()
        return checked_order(outcome, levels, tuple(level for level in order if level not in left_out))
    if found := natural_order(levels) if ranked else tuple(levels):
        return found
    raise InputError(
        f"An ordinal model needs the values of {quoted(outcome)} from lowest to highest, and the "
        f"alphabet is no guide to that. Give the order of its levels, {named(levels, 20)}."
    )


def checked_order(outcome: str, levels: list[str], order: tuple[str, ...]) -> tuple[str, ...]:
    """`order` itself, which is refused unless it names each level once."""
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
    """The event, where the coding itself says which value that is: 1, yes, or the one not negated."""
    if len(levels) != 2:
        return None
    for no, yes in (levels, levels[::-1]):
        if _denies(_words(no), _words(yes)):
            return yes
    numbered = {found[1]: level for level in levels if (found := _NUMBERING.match(level))}
    return numbered["1"] if set(numbered) == {"0", "1"} else None


def _words(level: str) -> list[str]:
    """In lower case, without a questionnaire's numbering such as "2. "."""
    numbering = _NUMBERING.match(level)
    text = re.sub(r"n['’]t\b", " not", level[numbering.end() if numbering else 0 :].casefold())
    return re.findall(r"-?\d[\d.]*|[^\W\d_]+|[<>=≤≥+]", text)


def _denies(no: list[str], yes: list[str]) -> bool:
    if (" ".join(no), " ".join(yes)) in _CODINGS or (no[:1], yes[:1]) == (["no"], ["yes"]):
        return True
    denied, affirmed = (
        "".join(_ENDING.sub("", word) for word in words if word not in _NEGATIONS | _AUXILIARIES)
        for words in (no, yes)
    )
    if not yes or _NEGATIONS.intersection(yes):
        return False
    return denied == (affirmed if _NEGATIONS.intersection(no) else f"non{affirmed}")


def rarer_level(
    table: Table, outcome: str, weighting: Weighting | None = None, subset: Subset | None = None
) -> str:
    """The best guess at an event: the rarer value, or the later one in a tie."""
    levels = outcome_levels(table, outcome, subset)
    totals = cases_of(table, outcome, tuple(levels), weighting).class_totals
    return levels[::-1][totals[::-1].argmin()]


def event_last(table: Table, outcome: str, event: str, subset: Subset | None = None) -> tuple[str, str]:
    """(non-event, event)."""
    first, second = binary_levels(table, outcome, subset)
    if event not in (first, second):
        raise InputError(
            f"The event {quoted(event)} is not a value of {quoted(outcome)}, "
            f"which holds {named([first, second])}."
        )
    return (second, first) if event == first else (first, second)
