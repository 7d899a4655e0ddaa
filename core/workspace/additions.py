"""Joining and appending other tables, and taking them out again, so that steps, split and models follow."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..errors import InputError, quoted
from ..table.additions import AddedTable, combined, first_file
from ..table.combining import refuse_senseless
from ..table.table import Table
from .edits import undo_step, with_source
from .workspace import NO_DATA, Workspace


def add_table(workspace: Workspace, addition: AddedTable) -> Workspace:
    """A join takes the place of an earlier one with a file of its name, as a corrected version."""
    if not workspace.has_data:
        raise InputError(NO_DATA)
    addition = replace(addition, earlier_steps=tuple(step.describe() for step in workspace.steps))
    earlier, outdated = workspace.source.additions, replaced_by(workspace, addition)
    later = (
        tuple(addition if one is outdated else one for one in earlier) if outdated else (*earlier, addition)
    )
    source = combined(first_file(workspace.source), later)
    refuse_senseless(workspace.source, source, addition)
    return _moved_to(workspace, source, f"{quoted(addition.name)} does not suit one of your steps.")


def replaced_by(workspace: Workspace, join: AddedTable) -> AddedTable | None:
    alike = (
        one for one in workspace.source.additions if (one.name, one.our_keys) == (join.name, join.our_keys)
    )
    return next(alike, None) if join.keys else None


def names_taken(workspace: Workspace) -> set[str]:
    """By the steps, which run after every join."""
    return {step.new_column for step in workspace.steps if step.new_column}


def without(source: Table, addition: AddedTable | None) -> Table:
    return combined(first_file(source), tuple(one for one in source.additions if one != addition))


def remove_table(workspace: Workspace, addition: AddedTable) -> Workspace:
    """Refused if a step or another join needs it. Models that do wait for it."""
    source = workspace.source
    changed = _moved_to(
        workspace, without(source, addition), "A later step needs this table, so remove that first."
    )
    for one in changed.source.additions:
        if any(name in source.frame and name not in changed.source.frame for name in one.our_keys):
            raise InputError(f"The join of {quoted(one.name)} needs this table, so remove that first.")
    return changed


def undo_last(workspace: Workspace) -> Workspace:
    """Takes back the step or the table that was added last."""
    for addition in workspace.source.additions[-1:]:
        if all(step.describe() in addition.earlier_steps for step in workspace.steps):
            return remove_table(workspace, addition)
    return undo_step(workspace)


def _moved_to(workspace: Workspace, source: Table, refusal: str) -> Workspace:
    changed = with_source(workspace, source, _places(workspace.source, source))[0]
    waited = [one.step for one in workspace.waiting_steps]
    for one in changed.waiting_steps:
        if one.step not in waited:
            raise InputError(f"{refusal} The step is “{one.step.describe()}”. {one.reason}")
    return changed


def _places(old: Table, new: Table) -> Ints:
    """Of each old row in the new table, or -1."""
    kept = [one for one in new.additions if not one.keys]
    parts = [(first_file(old), True), *((one.table, one in kept) for one in old.additions if not one.keys)]
    stays = np.concatenate([np.full(len(table), is_kept) for table, is_kept in parts])
    return np.asarray(np.where(stays, np.cumsum(stays) - 1, -1))
