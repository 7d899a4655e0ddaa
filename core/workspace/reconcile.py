"""After a change to the table: which models and choices it suits, and what to say of those that wait."""

import re
from dataclasses import replace

from ..errors import Notice, named, quoted, unknown_column
from ..prepare.columns import Rename
from ..table.columns import levels_of
from ..table.outcome import MOST_CLASSES, coded_event
from ..table.references import references
from ..table.table import Table
from .faults import absent_column, model_fault, split_fault
from .workspace import SavedModel, Workspace


def unfinished_models(workspace: Workspace) -> set[int]:
    """The ids of those that are still being built and cannot be fitted yet. They stay within reach."""
    return {m.id for m in workspace.all_models if workspace.has_data and model_fault(workspace.table, m.spec)}


def reconciled(before: Workspace, workspace: Workspace) -> Workspace:
    """`reconciled_with` the models that were unfinished before the change."""
    return reconciled_with(unfinished_models(before), workspace)


def reconciled_with(unfinished: set[int], workspace: Workspace) -> Workspace:
    """Sets aside the models that the table does not suit, and brings back all that it does."""
    workspace = _with_choices_back(workspace)
    table, held = workspace.table, held_models(workspace)
    models = sorted((*workspace.all_models, *workspace.waiting), key=lambda model: model.id)
    waiting = tuple(
        model
        for model in models
        if model.id in held or (absent_column if model.id in unfinished else model_fault)(table, model.spec)
    )
    suited = tuple(model for model in models if model not in waiting)
    outcome, event = workspace.outcome, None
    if outcome not in table.columns:
        outcome = None
    elif levels := _classes(table, outcome):
        used = (model.spec.event for model in suited if model.spec.outcome == outcome)
        event = next((level for level in (workspace.event, *used) if level in levels), coded_event(levels))
    return replace(
        workspace, all_models=suited, waiting=waiting, outcome=outcome, event=event
    ).at_real_prevalence()


def set_aside(workspace: Workspace) -> tuple[Workspace, list[str]]:
    """The choices that a new file does not suit begin to wait. `waiting_parts` speaks of the split."""
    workspace = _with_choices_back(workspace)
    table, choices, sentences = workspace.table, workspace.waiting_choices, []
    if split_fault(table, workspace.split):
        ids = tuple(sorted(model.id for model in (*workspace.all_models, *workspace.waiting)))
        choices, workspace = (
            replace(choices, split=workspace.split, models=ids),
            replace(workspace, split=None),
        )
    if (folds := workspace.validation.fold_column) and folds not in table.frame:
        sentences.append(f"Cross-validation will follow {quoted(folds)} again when a file has it.")
        choices = replace(choices, validation=workspace.validation)
        workspace = replace(workspace, validation=replace(workspace.validation, fold_column=None))
    outcome, event = workspace.outcome, workspace.event
    if outcome is not None and not _has_event(table, outcome, event):
        lost = f"event {quoted(str(event))}" if outcome in table.frame else f"outcome {quoted(outcome)}"
        sentences.append(f"The {lost} is not in this file.")
        if choices.outcome != outcome:
            choices = replace(choices, outcome=outcome, event=event)
    return replace(workspace, waiting_choices=choices), sentences


def held_models(workspace: Workspace) -> set[int]:
    """The ids of those that wait for a step, for the split or for the groups."""
    by_steps = (one for step in workspace.waiting_steps for one in step.models)
    by_groups = (*workspace.all_models, *workspace.waiting) if lacks_groups(workspace) else ()
    return {*workspace.waiting_choices.models, *by_steps, *(model.id for model in by_groups)}


def lacks_groups(workspace: Workspace) -> bool:
    """Whether the rows are grouped by a column that the table does not have."""
    return workspace.group_column is not None and workspace.group_column not in workspace.table.frame


def waiting_parts(workspace: Workspace) -> list[Notice]:
    """One for each waiting step, in order, and then one for the groups or else for a waiting split."""
    table, choices = workspace.table, workspace.waiting_choices
    parts = [(f"The step “{one.step.describe()}”", one.models, one.reason) for one in workspace.waiting_steps]
    if lacks_groups(workspace):
        reason = str(unknown_column(str(workspace.group_column), table.columns))
        parts.append(("The grouping of the rows", tuple(held_models(workspace)), reason))
    elif choices.split:
        parts.append(("The split", choices.models, split_fault(table, choices.split)))
    notices = []
    for part, ids, reason in parts:
        names = [model.name for model in workspace.waiting if model.id in ids]
        company = f", with {named(names)}," if names else ""
        message = f"{part} is set aside{company} until the data suit it again. {reason}"
        notices.append(Notice("set_aside", message, serious=True))
    return notices


def mending_renames(workspace: Workspace) -> list[Rename]:
    """For each column that something waits for, and that the table has in other case or spacing."""

    def folded(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold())

    choices, columns = workspace.waiting_choices, workspace.table.columns
    wanted = (
        *(name for one in workspace.waiting_steps for name in one.step.inputs),
        *references((choices, workspace.waiting)),
    )
    present = {folded(name): name for name in columns if name not in wanted and folded(name)}
    absent = (name for name in dict.fromkeys(wanted) if name not in columns)
    return [Rename(present[folded(name)], name) for name in absent if folded(name) in present]


def waiting_alone(workspace: Workspace) -> list[SavedModel]:
    """The waiting models that nothing else holds back."""
    held = held_models(workspace)
    return [model for model in workspace.waiting if model.id not in held]


def waiting_notices(workspace: Workspace, verb: str = "is") -> list[Notice]:
    """One for each of `waiting_alone`, in order, saying why."""
    return [
        Notice(
            "model_shelved",
            f"{quoted(model.name)} {verb} set aside until the data suit it again. "
            f"{model_fault(workspace.table, model.spec)}",
            serious=True,
        )
        for model in waiting_alone(workspace)
    ]


def _with_choices_back(workspace: Workspace) -> Workspace:
    """A choice that the user has made meanwhile stands, and the one that waited is forgotten."""
    table, choices = workspace.table, workspace.waiting_choices
    if choices.split and (workspace.split or not split_fault(table, choices.split)):
        workspace = replace(workspace, split=workspace.split or choices.split)
        choices = replace(choices, split=None, models=())
    if choices.validation and all(name in table.frame for name in choices.validation.columns):
        workspace = (
            workspace if workspace.validation.columns else replace(workspace, validation=choices.validation)
        )
        choices = replace(choices, validation=None)
    if choices.outcome and _has_event(table, choices.outcome, choices.event):
        if workspace.outcome in (None, choices.outcome):
            workspace = replace(workspace, outcome=choices.outcome, event=choices.event)
        choices = replace(choices, outcome=None, event=None)
    return workspace if choices is workspace.waiting_choices else replace(workspace, waiting_choices=choices)


def _has_event(table: Table, outcome: str, event: str | None) -> bool:
    return outcome in table.frame and (event is None or event in _classes(table, outcome))


def _classes(table: Table, outcome: str | None) -> list[str]:
    if outcome is None or table.column(outcome).nunique() > MOST_CLASSES:
        return []
    return levels_of(table.column(outcome))
