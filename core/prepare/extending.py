"""More computed columns on a table that is already prepared: for a formula, a flag or a preview."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from ..errors import InputError
from ..table.step import LearntStep
from ..table.table import Table
from .computed import Compute, Computed, parse_computed
from .replay import prepared
from .stacked import Unstack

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
        shown = [step.new_column for step in learnt if step.new_column]
        bare = table.frame.drop(columns=shown) if shown else table.frame
        more = prepared(replace(table, frame=bare, steps=()), (*learnt, *steps))
        added = tuple(step for step in more.steps if not isinstance(step, LearntStep))
        copies = tuple(prepared(Table(copy), added).frame for copy in table.imputations)
        found = replace(table, frame=more.frame, steps=(*fixed, *more.steps), imputations=copies)
        _EXTENDED[table, steps] = found
    return cast(AnyTable, found)


def with_computed(table: AnyTable, texts: str | Iterable[str]) -> AnyTable:
    """Each text is "NAME = EXPR", and may use the columns that earlier ones make."""
    for text in [texts] if isinstance(texts, str) else texts:
        table = extended(table, (parse_computed(text, table.frame),))
    return table


def with_imputations(table: AnyTable, column: str | None) -> AnyTable:
    """A table as it was read, with the imputations that this column numbers set apart."""
    if column is None:
        return table
    if table.steps:
        raise InputError(
            "These data have preparation steps. Add “Pool stacked imputations” on the Data page."
        )
    return cast(AnyTable, prepared(table, (Unstack(column),)))


def without_computed(table: AnyTable) -> AnyTable:
    """The table as it was read, if its steps only added computed columns; otherwise the table itself."""
    if not table.steps or not all(isinstance(step, Computed | Unstack) for step in table.steps):
        return table
    made = [step.output for step in table.steps if step.output]
    return replace(table, frame=table.frame.drop(columns=made), steps=())
