"""The columns that a formula's expressions make. They belong to the model, and follow all other steps."""

from collections.abc import Iterable, Iterator

from ..errors import Notice, quoted
from ..prepare.computed import Computed, ComputeInFit, undefined_rows, why_undefined
from ..prepare.extending import AnyTable, extended
from ..prepare.originals import leading_to, repeatable
from ..prepare.replay import running_order
from ..table.cases import Cases
from ..table.step import Step
from ..table.table import Table
from .spec import Spec


def with_made_columns(table: AnyTable, spec: Spec) -> AnyTable:
    """The table that the model is fitted to. One that has its columns already stays as it is."""
    if not spec.made:
        return table
    present = {(step.into, step.expression) for step in table.steps if isinstance(step, Computed)}
    return extended(table, tuple(s for s in spec.made_in_use if (s.into, s.expression) not in present))


def steps_with_made(steps: Iterable[Step], specs: Iterable[Spec]) -> tuple[Step, ...]:
    """A table's own steps and those of these models, where there are no rows to run them on."""
    return running_order((*steps, *dict.fromkeys(step for spec in specs for step in spec.made_in_use)))


def undefined_notices(table: Table, spec: Spec, cases: Cases) -> Iterator[Notice]:
    """Of the computed columns behind a model's predictors, on the cases that it was offered."""
    steps = (*repeatable(table.steps), *(step for step in table.steps if isinstance(step, ComputeInFit)))
    for step in leading_to(steps, spec.predictors):
        assert isinstance(step, Computed)
        if rows := cases.counts[undefined_rows(step, table.frame)[cases.rows]].sum():
            message = f"{quoted(step.into)} is missing in {cases.counted(int(rows))} {why_undefined(step)}."
            yield Notice("undefined_results", message, (step.into,))
