"""Any column's cells for the rows that were scored, whether they are the first file's or a second's."""

import numpy as np
import pandas as pd

from ..errors import InputError, named, quoted
from ..prepare.replay import replayed_table, source_columns
from ..table.step import LearntStep
from ..table.table import Table
from .scores import Scores


def why_absent(scores: Scores, column: str) -> str:
    """Where a second file cannot give this column of the first; otherwise empty."""
    if scores.table is None or scores.second is None:
        return ""
    lacking = [
        name for name in source_columns(scores.table.steps, [column]) if name not in scores.second.frame
    ]
    return f"{quoted(scores.second.name)} has no column {named(lacking, last='or')}." if lacking else ""


def row_values(scores: Scores, column: str) -> pd.Series:
    """One for each case, in the model or not."""
    assert scores.table is not None
    values = scores.table.column(column)
    if scores.second is not None:
        if why := why_absent(scores, column):
            raise InputError(why)
        values = _in_second(scores.table, scores.second, column)
    return values.take(scores.cases.rows)


def _in_second(first: Table, second: Table, column: str) -> pd.Series:
    """Bins and pooled levels are those that the first file shows, so that a level means the same in both."""
    learnt = [step for step in first.steps if isinstance(step, LearntStep)]
    if not any(step.new_column == column for step in learnt):
        return replayed_table(second, first.steps, [column]).column(column)
    shown, frame = first.frame, replayed_table(second, first.steps, [column]).frame
    for step in learnt:
        if set(step.inputs) <= set(frame.columns):
            fixed = step.learn(shown, np.ones(len(shown)))
            shown, frame = fixed.apply(shown), fixed.apply(frame)
    return frame[column]
