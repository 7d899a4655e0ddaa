"""More computed columns on a table that is already prepared: for a formula, a flag or a preview."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from ..table.step import LearntStep
from ..table.table import Table
from .computed import Compute, Computed, ComputeInFit, parse_computed
from .replay import prepared

AnyTable = TypeVar("AnyTable", bound=Table)

# As in `prepared`, the same steps must give the same object for as long as anything holds it.
_EXTENDED: WeakValueDictionary[tuple[Table, tuple[Compute, ...]], Table] = WeakValueDictionary()


def extended(table: AnyTable, steps: tuple[Compute, ...]) -> AnyTable:
    """As if the steps had followed the table's own, of which the fixed ones do not run again."""
    if not steps:
        return table
    found = _EXTENDED.get((table, steps))
    if found is None:
        learnt = tuple(step for step in table.steps if isinstance(step, LearntStep))
        fixed = table.steps[: len(table.steps) - len(learnt)]
        bare = table.frame.drop(columns=[step.new_column for step in learnt if step.new_column])
        more = prepared(replace(table, frame=bare, steps=()), (*learnt, *map(_in_fit, steps)))
        found = _EXTENDED[table, steps] = replace(table, frame=more.frame, steps=(*fixed, *more.steps))
    return cast(AnyTable, found)


def _in_fit(step: Compute) -> Computed:
    return ComputeInFit(step.into, step.expression) if step.learns else step


def with_computed(table: AnyTable, texts: str | Iterable[str]) -> AnyTable:
    """Each text is "NAME = EXPR", and may use the columns that earlier ones make."""
    for text in [texts] if isinstance(texts, str) else texts:
        table = extended(table, (parse_computed(text, table.frame),))
    return table


def without_computed(table: AnyTable) -> AnyTable:
    """The table as it was read, if its steps only added computed columns; otherwise the table itself."""
    if not table.steps or not all(isinstance(step, Computed) for step in table.steps):
        return table
    return replace(table, frame=table.frame.drop(columns=[step.output for step in table.steps]), steps=())
