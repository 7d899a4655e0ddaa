"""Correcting a cell by hand, and finding its row again in another version of the file."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..errors import InputError, named, quoted
from ..prepare.columns import Rename
from ..prepare.corrected_keys import rejoined
from ..prepare.corrections import CorrectCell
from ..prepare.replay import name_in_file, source_columns
from ..table.table import Table
from .step_list import StepEntry, applied
from .workspace import Workspace


def file_column(workspace: Workspace, column: str) -> str:
    """The file's name for one of the table's columns. Refuses one that a step makes."""
    name = column
    for step in reversed(workspace.steps):
        if step.new_column == name and not isinstance(step, Rename):
            sources = source_columns(workspace.table.steps, [column])
            raise InputError(f"{quoted(column)} is worked out from {named(sources)}. Correct the cell there.")
        name = step.column if isinstance(step, Rename) and step.into == name else name
    return name


def correction(workspace: Workspace, column: str, row: int, typed: str) -> CorrectCell:
    step = CorrectCell.of(workspace.source.frame, file_column(workspace, column), row, typed)
    return replace(step, column=column)


def corrected_rows(workspace: Workspace, rows: pd.Index) -> pd.DataFrame:
    """These rows of the file as corrected, for scoring them as new rows, which skip corrections."""
    steps = workspace.table.steps
    frame = rejoined(workspace.source, steps).frame.loc[rows]
    for step in steps:
        if isinstance(step, CorrectCell) and step.row in rows:
            frame = step.apply(frame)
    return frame


def earlier_correction(workspace: Workspace, column: str, row: int) -> int | None:
    """The place among the steps of one that corrects this cell."""
    name, steps = file_column(workspace, column), workspace.steps
    found = (
        at
        for at, step in enumerate(steps)
        if isinstance(step, CorrectCell) and step.row == row and name_in_file(steps[:at], step.column) == name
    )
    return next(found, None)


def with_moved_corrections(entries: Sequence[StepEntry], file: Table) -> tuple[list[StepEntry], list[str]]:
    """Each correction follows its row where just one row can be it. The sentences say which moved."""
    found, sentences = list(entries), []
    for at, entry in enumerate(entries):
        if isinstance(step := entry.step, CorrectCell):
            name = name_in_file(applied(entries[:at]), step.column)
            rows = replace(step, column=name if name in file.frame else step.column).rows_in(file.frame)
            if len(rows) == 1 and rows[0] != step.row:
                found[at] = replace(entry, step=replace(step, row=int(rows[0])))
                sentences.append(
                    f"The correction of {quoted(step.column)} follows its row, "
                    f"which was row {step.row + 1:,} and is now row {rows[0] + 1:,}."
                )
    return found, sentences
