"""What a preparation step does to this table, in figures."""

from ...errors import counted, listed, quoted
from ...prepare.columns import MarkMissing
from ...prepare.computed import Compute
from ...prepare.corrections import CorrectCell
from ...prepare.fills import FillLevel, FillMedian
from ...prepare.replay import prepared
from ...prepare.stacked import Unstack
from ...prepare.steps import Preparation
from ...table.columns import kind_of, level_name
from ...table.table import Table
from .computed import computed_effect


def step_effect(source: Table, steps: tuple[Preparation, ...]) -> str:
    """Of the last step; empty where its description says it all."""
    step, before, after = steps[-1], prepared(source, steps[:-1]), prepared(source, steps)
    if isinstance(step, Unstack):
        return f"{counted(len(after), 'row')}, with {len(after.imputations):,} imputations."
    if isinstance(step, CorrectCell):
        return "Made before all other steps, and never to new rows."
    if step.output is None:
        return f"Leaves out {len(before) - len(after):,} of {counted(len(before), 'row')}."
    old, new = before.column(step.inputs[0]), after.column(step.output)
    if isinstance(step, FillMedian | FillLevel):
        return f"{counted(int(old.isna().sum()), 'gap')} to fill. Intervals will be too narrow."
    sentences = []
    if isinstance(step, Compute):
        sentences += computed_effect(step, after)
    elif len(lost := old[old.notna() & new.isna()]):
        examples = listed((quoted(level_name(value)[:30]) for value in lost.unique()[:4]), last="or")
        which = "" if isinstance(step, MarkMissing) else f", such as {examples}"
        sentences.append(f"Makes {counted(len(lost), 'cell')} missing{which}.")
    if kind_of(new) == "categorical":
        rows = new.value_counts(sort=False)
        some = [f"{str(level)[:30]} ({count:,})" for level, count in rows[rows > 0].items()]
        sentences.append(f"Levels: {listed(some, 6)}.")
    return " ".join(sentences)
