"""Changing a workspace's steps or file, so that its outcome, split and models follow.

A model that the new table does not suit waits, is never lost, and returns as soon as it fits again.
"""

from dataclasses import replace

import numpy as np

from ..design.terms import columns_of
from ..errors import InputError, Notice, quoted, unknown_column
from ..model.editing import factor_columns
from ..model.fitting import divide
from ..model.spec import Spec
from ..prepare.columns import Rename
from ..prepare.conditions import MakeOutcome
from ..prepare.fills import FillLevel, FillMedian
from ..prepare.levels import MergeLevels
from ..prepare.renaming import renamed
from ..prepare.replay import prepared
from ..prepare.steps import Preparation
from ..table.cases import Cases
from ..table.columns import as_categorical, levels_of
from ..table.outcome import MOST_CLASSES, coded_event
from ..table.references import relevelled
from ..table.split import ColumnSplit, Split
from ..table.table import Table
from .workspace import SavedModel, Workspace, has_event


def add_step(workspace: Workspace, step: Preparation) -> Workspace:
    """A new yes/no column becomes the outcome."""
    if isinstance(step, FillMedian | FillLevel) and step.column == workspace.outcome:
        raise InputError("The outcome is never filled in. Rows without one are kept as cases to score.")
    changed = replace(workspace, steps=(*workspace.steps, step))
    if isinstance(step, Rename):
        changed = _with_column_name(changed, step.column, step.into)
    elif isinstance(step, MergeLevels) and step.into is None:
        changed = _with_merged_levels(changed, step)
    elif isinstance(step, MakeOutcome):
        changed = replace(changed, outcome=step.into, event="yes")
    return settled(workspace, _keeping_split(workspace, changed))


def remove_step(workspace: Workspace, at: int) -> Workspace:
    """Refused if a later step needs this one."""
    earlier, step, later = workspace.steps[:at], workspace.steps[at], workspace.steps[at + 1 :]
    changed = replace(workspace, steps=(*earlier, *later))
    if isinstance(step, Rename):
        changed = _without_rename(workspace, at, step)
    elif isinstance(step, MakeOutcome) and step.into == workspace.outcome:
        before = [model.spec.outcome for model in workspace.all_models if model.spec.outcome != step.into]
        changed = replace(changed, outcome=before[-1] if before else None, event=None)
    if fault := _steps_fault(workspace.source, changed.steps):
        raise InputError(f"A later step needs this one, so remove that first. {fault}")
    if isinstance(step, MergeLevels) and step.into is None and step.column in changed.table.columns:
        # The merged name is gone, so whatever took it goes to the first of its members.
        levels = levels_of(changed.table.column(step.column))
        if step.name not in levels and (members := [level for level in levels if level in step.levels]):
            changed = _with_merged_levels(changed, MergeLevels(step.column, (step.name,), members[0]))
    return settled(workspace, _keeping_split(workspace, changed))


def undo_step(workspace: Workspace) -> Workspace:
    return remove_step(workspace, len(workspace.steps) - 1) if workspace.steps else workspace


def with_corrected_file(workspace: Workspace, source: Table) -> tuple[Workspace, tuple[Notice, ...]]:
    """The same work on another version of the file, and a notice for each part that no longer applies."""
    changed, lost = replace(workspace, source=source, steps=(), fits=()), []
    for step in workspace.steps:
        if fault := _steps_fault(source, (*changed.steps, step)):
            lost.append(f"The step “{step.describe()}” no longer applies. {fault}")
        else:
            changed = replace(changed, steps=(*changed.steps, step))
    if fault := _split_fault(changed.table, changed.split):
        lost.append(f"The split no longer applies, so there are no test rows. {fault}")
        changed = replace(changed, split=None)
    if absent := [name for name in workspace.validation.columns if name not in changed.table.columns]:
        lost.append(f"Cross-validation no longer follows {quoted(absent[0])}, which is not in this file.")
        changed = replace(
            changed, validation=replace(workspace.validation, fold_column=None, group_column=None)
        )
    for model in workspace.all_models:
        if not _same_rows(workspace.source, source, model.spec.subset.excluded):
            lost.append(f"The rows that {quoted(model.name)} left out have moved, so it now leaves none out.")
            subset = replace(model.spec.subset, excluded=())
            changed = changed.edit_model(model.id, replace(model.spec, subset=subset))
    changed = settled(workspace, changed)
    if workspace.outcome and not changed.outcome:
        lost.append(f"The outcome {quoted(workspace.outcome)} is not in this file.")
    notices = (Notice("no_longer_applies", message, serious=True) for message in lost)
    return changed, (*notices, *waiting_notices(changed))


def waiting_notices(workspace: Workspace, verb: str = "is") -> list[Notice]:
    """One for each waiting model, in order, saying why."""
    return [
        Notice(
            "model_shelved",
            f"{quoted(model.name)} {verb} set aside until the data suit it again. "
            f"{_model_fault(workspace.table, model.spec)}",
            serious=True,
        )
        for model in workspace.waiting
    ]


def settled(before: Workspace, workspace: Workspace) -> Workspace:
    table = workspace.table
    # A model that is still being built, and could not be fitted before either, stays within reach.
    unfinished = {m.id for m in before.all_models if before.has_data and _model_fault(before.table, m.spec)}
    models = sorted((*workspace.all_models, *workspace.waiting), key=lambda model: model.id)
    waiting = tuple(
        model
        for model in models
        if (_absent_column if model.id in unfinished else _model_fault)(table, model.spec)
    )
    suited = tuple(model for model in models if model not in waiting)
    outcome, event = workspace.outcome, None
    if outcome not in table.columns:
        outcome = None
    elif outcome is not None and table.column(outcome).nunique() <= MOST_CLASSES:
        levels = levels_of(table.column(outcome))
        used = (model.spec.event for model in suited if model.spec.outcome == outcome)
        event = next((level for level in (workspace.event, *used) if level in levels), coded_event(levels))
    return replace(
        workspace, all_models=suited, waiting=waiting, outcome=outcome, event=event
    ).at_real_prevalence()


def _keeping_split(before: Workspace, after: Workspace) -> Workspace:
    fault = _split_fault(after.table, after.split)
    if fault and not _split_fault(before.table, before.split):
        raise InputError(f"This would break the split, so change the split first. {fault}")
    return after


def _steps_fault(source: Table, steps: tuple[Preparation, ...]) -> str:
    try:
        prepared(source, steps)
    except InputError as error:
        return str(error)
    return ""


def _split_fault(table: Table, split: Split | None) -> str:
    rows = len(table)
    try:
        if split and split.columns:
            split.divide(table, Cases(np.arange(rows), np.zeros(rows, np.int8), np.ones(rows), ("",)))
    except InputError as error:
        return str(error)
    return ""


def _absent_column(table: Table, spec: Spec) -> str:
    searched = columns_of(spec.search.scope) if spec.search else ()
    needed = spec.outcome, *spec.predictors, *spec.roles, *searched
    return next((str(unknown_column(name, table.columns)) for name in needed if name not in table.frame), "")


def _model_fault(table: Table, spec: Spec) -> str:
    """Why the table does not suit a model, as far as can be told without fitting it."""
    if fault := _absent_column(table, spec):
        return fault
    for variable in (variable for term in spec.terms for variable in term):
        if variable.transform not in ("", "factor") and table.kind(variable.column) == "categorical":
            return f"{variable.name} needs numbers, but {quoted(variable.column)} is categorical."
    for name, level in spec.references:
        if name in spec.predictors and (table.kind(name) == "categorical" or name in factor_columns(spec)):
            filled = any(isinstance(step, FillLevel) and step.name == level for step in table.steps)
            if not filled and level not in levels_of(table.column(name)):
                return f"Its reference level {quoted(level)} is not in {quoted(name)}."
    try:
        divide(table, spec, None)
    except InputError as error:
        return str(error)
    return ""


def _with_column_name(workspace: Workspace, old: str, new: str) -> Workspace:
    def followed(model: SavedModel) -> SavedModel:
        spec = renamed(model.spec, old, new)
        return replace(model, spec=spec, typed="" if old in model.typed else model.typed)

    return replace(
        workspace,
        outcome=new if workspace.outcome == old else workspace.outcome,
        split=renamed(workspace.split, old, new),
        validation=renamed(workspace.validation, old, new),
        decision=renamed(workspace.decision, old, new),
        prevalences=renamed(workspace.prevalences, old, new),
        contrasts=renamed(workspace.contrasts, old, new),
        left_out=tuple(new if name == old else name for name in workspace.left_out),
        all_models=tuple(map(followed, workspace.all_models)),
        waiting=tuple(map(followed, workspace.waiting)),
    )


def _without_rename(workspace: Workspace, at: int, step: Rename) -> Workspace:
    """What came later goes back to the old name, as far as the column's next rename."""
    steps = list(workspace.steps[:at])
    for place, later in enumerate(workspace.steps[at + 1 :], at + 2):
        steps.append(renamed(later, step.into, step.column))
        if isinstance(later, Rename) and later.column == step.into:
            if later.into == step.column:
                steps.pop()
            return replace(workspace, steps=(*steps, *workspace.steps[place:]))
    return _with_column_name(replace(workspace, steps=tuple(steps)), step.into, step.column)


def _with_merged_levels(workspace: Workspace, step: MergeLevels) -> Workspace:
    """Events, reference levels and the training mark take the merged level's name."""

    def followed(model: SavedModel) -> SavedModel:
        spec = model.spec
        references = tuple((c, step.level_for(v) if c == step.column else v) for c, v in spec.references)
        if spec.outcome == step.column:
            event = step.level_for(spec.event) if has_event(spec) else spec.event
            spec = replace(spec, event=event, levels=tuple(dict.fromkeys(map(step.level_for, spec.levels))))
        return replace(model, spec=replace(spec, references=references))

    event, split = workspace.event, workspace.split
    if event and workspace.outcome == step.column:
        event = step.level_for(event)
    if isinstance(split, ColumnSplit) and split.column == step.column and split.training:
        split = replace(split, training=step.level_for(split.training))
    models, waiting = (tuple(map(followed, group)) for group in (workspace.all_models, workspace.waiting))
    prevalences = relevelled(workspace.prevalences, step.column, step.level_for)
    return replace(
        workspace, event=event, split=split, all_models=models, waiting=waiting, prevalences=prevalences
    )


def _same_rows(old: Table, new: Table, rows: tuple[int, ...]) -> bool:
    """Whether each of these rows is still in its place, give or take some corrected cells."""
    if not rows:
        return True
    shared = [name for name in old.columns if name in new.columns]
    if not shared or max(rows) >= min(len(old), len(new)):
        return False
    before, after = (
        table.take(np.array(rows), shared).apply(as_categorical).astype(object).fillna("")
        for table in (old, new)
    )
    return bool(((before == after).mean(axis=1) >= 0.75).all())
