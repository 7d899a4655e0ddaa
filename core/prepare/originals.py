"""Which computed columns can be worked out again from the prepared table, and from which of its columns.

Effects and the calculator move those original columns, so that a made column never contradicts them.
"""

from collections.abc import Iterable, Sequence

import pandas as pd

from ..table.references import renamed
from ..table.step import LearntStep, Step
from .columns import Rename
from .computed import Compute
from .expressions.tree import Call, Expression
from .levels import OrderLevels


def repeatable(steps: Iterable[Step]) -> tuple[Compute, ...]:
    """A table's fixed computed steps that no later step disturbs, under their final names."""
    found: tuple[Compute, ...] = ()
    for step in steps:
        if isinstance(step, Rename):
            found = renamed(found, step.column, step.into)
        elif isinstance(step, Compute):
            found += (step,) * (not _tells_gaps(step.expression))
        elif not isinstance(step, OrderLevels):
            # What a learnt step does to a made column, it does again to the new values.
            last = () if isinstance(step, LearntStep) else (step.output,)
            found = tuple(one for one in found if step.output not in one.inputs and one.into not in last)
    return found


def _tells_gaps(node: Expression) -> bool:
    """No value of the original would move such a column."""
    if not isinstance(node, Call):
        return False
    return node.operation == "is.na" or (node.operation == "!" and _tells_gaps(node.arguments[0]))


def leading_to(steps: Sequence[Step], columns: Iterable[str]) -> tuple[Step, ...]:
    """The steps that these columns come through, in order."""
    wanted, found = set(columns), []
    for step in reversed(steps):
        if step.output in wanted:
            wanted.update(step.inputs)
            found.append(step)
    return tuple(reversed(found))


def applied(steps: Iterable[Step], frame: pd.DataFrame) -> pd.DataFrame:
    for step in steps:
        frame = step.apply(frame)
    return frame


def dates_from_days(days: pd.Series) -> pd.Series:
    """Effects and the calculator hold a date as a number, and an expression may compare it as a date."""
    return (days.astype(float) * 86_400e6).round().astype("int64").astype("datetime64[us]")
