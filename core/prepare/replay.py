"""From a source table and its steps to the prepared table, and the same for new rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from ..errors import InputError, named, quoted, unknown_column
from ..jobs import checkpoint
from ..table.references import renamed
from ..table.step import LearntStep, Step
from ..table.table import Table
from .base import require_name, with_column
from .columns import Rename
from .computed import Compute, ComputeInFit
from .conditions import KeepRows
from .corrected_keys import rejoined
from .corrections import CorrectCell, for_new_rows
from .stacked import Unstack, unstacked

# Fits are cached by their table's identity, so the same steps must give the same object for as
# long as anything holds it.
_PREPARED: WeakValueDictionary[tuple[Table, tuple[Step, ...]], Table] = WeakValueDictionary()


def prepared(source: Table, steps: tuple[Step, ...]) -> Table:
    """The table after its fixed steps. Its own `steps` are in running order: see `running_order`."""
    if not steps:
        return source
    table = _PREPARED.get((source, steps))
    if table is None:
        table = _PREPARED[source, steps] = _run(source, running_order(steps))
    return table


def running_order(steps: Iterable[Step]) -> tuple[Step, ...]:
    """Corrections under the file's names, the fixed steps, then the learnt ones under their final names.

    Refuses a fixed step whose result would change by running before a learnt one.
    """
    corrections: list[Step] = []
    fixed: list[Step] = []
    learnt: tuple[LearntStep, ...] = ()
    for step in steps:
        if isinstance(step, LearntStep):
            learnt += (step,)
        elif isinstance(step, Compute) and (step.learns or any(one.output in step.inputs for one in learnt)):
            learnt += (ComputeInFit(step.into, step.expression),)
        elif isinstance(step, CorrectCell):
            corrections.append(replace(step, column=name_in_file(fixed, step.column)))
        elif isinstance(step, Rename):
            if not any(made.new_column == step.column for made in learnt):
                fixed.append(step)
            learnt = renamed(learnt, step.column, step.into)
        else:
            _refuse_after_learnt(step, learnt)
            fixed.append(step)
    return (*corrections, *fixed, *learnt)


def name_in_file(steps: Sequence[Step], column: str) -> str:
    """What a column was called before these steps."""
    for step in reversed(steps):
        if isinstance(step, Rename) and step.into == column:
            column = step.column
    return column


def _refuse_after_learnt(step: Step, learnt: Iterable[LearntStep]) -> None:
    for earlier in learnt:
        if earlier.output in step.inputs or step.output in earlier.inputs:
            remedy = (
                f"Work from {named(earlier.inputs)} instead"
                if earlier.new_column and step.output not in earlier.inputs
                else "Remove that step, add this one, and then add that one again"
            )
            raise InputError(
                f"This step cannot follow the step “{earlier.describe()}”, which is worked out "
                f"afresh inside each fit. {remedy}."
            )


def labels_after(source: Table, steps: tuple[Step, ...]) -> Table:
    """The source's cells, with these as its steps and its labels under the names that they leave."""
    labels, level_labels = dict(source.labels), dict(source.level_labels)
    for step in steps:
        if isinstance(step, Rename) and step.column in labels:
            labels[step.into] = labels.pop(step.column)
        if isinstance(step, Rename) and step.column in level_labels:
            level_labels[step.into] = level_labels.pop(step.column)
        elif step.output and (codes := level_labels.get(step.output)):
            # An old code that the step gives out now stands for something else.
            level_labels[step.output] = {c: label for c, label in codes.items() if c not in step.levels_made}
    return replace(source, labels=labels, steps=steps, level_labels=level_labels)


def _run(source: Table, steps: tuple[Step, ...]) -> Table:
    for step in steps:
        if isinstance(step, CorrectCell) and step.column in source.frame:
            step.check_file(source.frame)
    source = rejoined(source, steps)
    frame, copies = _after(source.frame, [step for step in steps if not isinstance(step, LearntStep)])
    # Pages list the columns that learnt steps make. No fit reads them, and no gap is filled here.
    shown = frame
    for step in steps:
        if isinstance(step, LearntStep):
            shown = _checked(step, shown)
            if step.new_column:
                frame = with_column(frame, step.output, shown[step.output])
    filtered = any(isinstance(step, KeepRows) for step in steps)
    whole = partial(_without_filters, source.frame, steps) if filtered else None
    return replace(labels_after(source, steps), frame=frame, before_filters=whole, imputations=copies)


def _after(frame: pd.DataFrame, steps: Sequence[Step]) -> tuple[pd.DataFrame, tuple[pd.DataFrame, ...]]:
    """The frame after fixed steps, and any imputations that were stacked in it."""
    for at, step in enumerate(steps):
        if isinstance(step, Unstack):
            if step.column not in frame.columns:
                raise unknown_column(step.column, frame.columns)
            return unstacked(step, frame, steps[at + 1 :], _checked)
        frame = _checked(step, frame)
    return frame, ()


def imputed_copies(source: Table, steps: Sequence[Step]) -> int:
    """How many of the source's rows are set apart as copies of others."""
    for at, step in enumerate(steps):
        if isinstance(step, Unstack):
            return int(step.places(prepared(source, tuple(steps[:at])).frame)[1:].size)
    return 0


def _without_filters(frame: pd.DataFrame, steps: Sequence[Step]) -> pd.DataFrame:
    for step in steps:
        if not isinstance(step, LearntStep | KeepRows):
            checkpoint()
            frame = step.apply(frame)
    return frame


def _checked(step: Step, frame: pd.DataFrame) -> pd.DataFrame:
    checkpoint()
    for name in step.inputs:
        if name not in frame.columns:
            raise unknown_column(name, frame.columns)
    if (into := step.new_column) is not None:
        require_name(into, "column")
        if into in frame.columns:
            raise InputError(f"There is already a column named {quoted(into)}. Choose another name.")
    step.check(frame)
    return step.apply(frame)


def source_columns(steps: Sequence[Step], columns: Iterable[str]) -> tuple[str, ...]:
    """The columns of the file that these prepared columns come from. `steps` are a table's own."""
    wanted = dict.fromkeys(columns)
    for step in reversed(steps):
        wanted = {name: None for old in wanted for name in (step.inputs if old == step.output else (old,))}
    return tuple(wanted)


def columns_read(steps: Sequence[Step], columns: Iterable[str]) -> tuple[str, ...]:
    """`source_columns`, and the columns of the file that filters ask about."""
    filters = ((at, step) for at, step in enumerate(steps) if isinstance(step, KeepRows))
    tested = (name for at, step in filters for name in source_columns(steps[:at], step.inputs))
    return tuple(dict.fromkeys((*source_columns(steps, columns), *tested)))


def relatives(steps: Sequence[Step], column: str) -> list[str]:
    """The other columns that come from all that this one comes from, and so may give it away."""
    sources = set(source_columns(steps, [column]))
    touched = dict.fromkeys(name for step in steps for name in (*step.inputs, step.output) if name)
    return [name for name in touched if name != column and sources <= set(source_columns(steps, [name]))]


def rows_without_outcome(source: Table, steps: tuple[Step, ...], outcome: str) -> pd.DataFrame:
    """The prepared rows to score. As with new rows, a filter on the outcome does not apply to them."""
    table = prepared(source, steps)
    frame, fixed = table.frame, [step for step in table.steps if not isinstance(step, LearntStep)]
    unknown = set(source_columns(table.steps, [outcome]))
    applying = [
        step
        for at, step in enumerate(fixed)
        if not isinstance(step, KeepRows) or unknown.isdisjoint(source_columns(fixed[:at], step.inputs))
    ]
    if len(applying) < len(fixed):
        frame = rejoined(source, table.steps).frame
        for step in applying:
            checkpoint()
            frame = step.apply(frame)
    return frame[frame[outcome].isna()] if outcome in frame else frame.iloc[:0]


@dataclass(frozen=True, eq=False)
class Replayed:
    """New rows after the steps. A filter marks rows here, and drops none."""

    frame: pd.DataFrame  # every row, in order, with the columns asked for
    reasons: pd.Series  # why a filter leaves the row out; empty where none does


def replay(
    frame: pd.DataFrame, steps: Sequence[Step], needed: Collection[str], outcome: str | None = None
) -> Replayed:
    """Run a table's fixed steps on new rows, as far as the `needed` columns call for.

    A filter is skipped if the rows lack its column, or if it asks about `outcome`, which cases to
    score do not have yet.
    """
    steps = for_new_rows(steps)
    require_columns(frame, source_columns(steps, needed))
    fixed = [step for step in steps if not isinstance(step, LearntStep)]
    unknown = set(source_columns(steps, [] if outcome is None else [outcome]))
    reasons = np.full(len(frame), "", object)
    for at, step in reversed(list(enumerate(fixed))):
        if isinstance(step, KeepRows):
            sources = set(source_columns(fixed[:at], step.inputs))
            if sources.issubset(frame.columns) and sources.isdisjoint(unknown):
                kept = step.keeps(_columns_after(frame, fixed[:at], step.inputs))
                reasons[~kept] = f"the model is only for rows where {step.condition.describe()}"
    # A column that a learnt step makes is left to the model, which gets what that step reads.
    ready = source_columns([step for step in steps if isinstance(step, LearntStep)], needed)
    return Replayed(_columns_after(frame, fixed, ready), pd.Series(reasons, frame.index, dtype=object))


def require_columns(frame: pd.DataFrame, needed: Iterable[str]) -> None:
    if absent := [name for name in needed if name not in frame.columns]:
        raise InputError(f"The new rows have no column {named(absent)}, which the model needs.")


def _columns_after(frame: pd.DataFrame, steps: Sequence[Step], wanted: Collection[str]) -> pd.DataFrame:
    """Runs only the steps that the wanted columns come through, so that no other can fail."""
    frame = frame[list(source_columns(steps, wanted))]
    for at, step in enumerate(steps):
        if step.output in source_columns(steps[at + 1 :], wanted):
            checkpoint()
            frame = step.apply(frame)
    return frame[list(wanted)]


def replayed_table(new: Table, steps: Sequence[Step], needed: Collection[str]) -> Table:
    """A second file to validate on: the `needed` columns, outcome included, of the rows that filters keep."""
    replayed = replay(new.frame, steps, needed)
    kept = replayed.frame[replayed.reasons == ""]
    return replace(new, frame=kept, steps=tuple(steps), before_filters=lambda: replayed.frame)
