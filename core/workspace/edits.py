"""Changing a workspace's steps or file, so that its outcome, split and models follow.

What the new table does not suit waits, is never lost, and returns as soon as it fits again.
"""

from dataclasses import replace
from functools import reduce

from ..arrays import Ints
from ..errors import InputError, Notice, quoted
from ..model.editing import without_column
from ..model.grouping import split_in_groups
from ..model.imputing import pooling_supplied
from ..model.typed_coefficients import with_references_fixed
from ..prepare.columns import MarkMissing, Rename
from ..prepare.conditions import MakeOutcome
from ..prepare.fills import FillLevel, FillMedian
from ..prepare.levels import MergeLevels
from ..prepare.replay import labels_after, prepared, running_order
from ..prepare.stacked import Unstack
from ..prepare.steps import Preparation
from ..table.additions import combined, first_file
from ..table.cases import check_weights
from ..table.columns import levels_of
from ..table.references import references, relevelled, renamed
from ..table.split import Split
from ..table.table import Table
from .corrections import correction, earlier_correction, with_moved_corrections
from .faults import split_fault
from .following import with_column_name, with_each_model, with_merged_levels, with_parted_level
from .labels import carried_over, without_level
from .moved_rows import with_moved_rows, with_same_sides
from .overwritten import overwritten, restored
from .reconcile import (
    lacks_groups,
    reconciled,
    reconciled_with,
    set_aside,
    unfinished_models,
    waiting_notices,
    waiting_parts,
)
from .step_list import StepEntry, applied, checked_entries, entries_of, steps_fault, with_entries
from .study_design import StudyDesign
from .workspace import Workspace

_NEEDED = "A later step needs this one, so remove that first."


def add_step(workspace: Workspace, step: Preparation) -> Workspace:
    """A new yes/no column becomes the outcome. Waiting steps that apply after this one return."""
    if isinstance(step, FillMedian | FillLevel) and step.column == workspace.outcome:
        raise InputError("The outcome is never filled in. Rows without one are kept as cases to score.")
    prepared(workspace.source, (*workspace.steps, step))
    entries = [*entries_of(workspace), StepEntry(step)]
    resumed = _resumed_last(workspace, entries)
    changed = _with_references_fixed(workspace)
    if isinstance(step, Rename):
        name = _final_name(step.into, resumed[len(workspace.steps) + 1 :] if resumed else [])
        changed = with_column_name(changed, step.column, name)
    elif isinstance(step, MergeLevels) and step.into is None:
        members = _members(workspace.table, step)
        changed = with_merged_levels(changed, step, members)
        if members != [step.name]:
            changed = replace(changed, labels=without_level(changed.labels, step.column, step.name))
    elif isinstance(step, Unstack):
        changed = _pooling(changed, step, prepared(workspace.source, (*workspace.steps, step)))
    elif isinstance(step, MakeOutcome):
        changed = replace(changed, outcome=step.into, event="yes")
    unfinished = unfinished_models(workspace)
    changed = reconciled_with(
        unfinished, _keeping_split(workspace, with_entries(changed, resumed or entries))
    )
    record = overwritten(workspace, _with_names_back(changed, step, workspace.table, []))
    record = replace(
        record, resumed=workspace.waiting_steps if resumed else (), unfinished=tuple(sorted(unfinished))
    )
    changed = _keeping_sides(workspace, changed, step)
    if record.was == record.left and not (resumed or unfinished):
        return changed
    entries, at = entries_of(changed), len(workspace.steps) if resumed else len(entries) - 1
    entries[at] = replace(entries[at], overwritten=record)
    return with_entries(changed, entries)


def correct_cell(workspace: Workspace, column: str, row: int, typed: str) -> Workspace:
    """It takes the place of an earlier correction of the cell. The file's own value needs none."""
    step = correction(workspace, column, row, typed)
    if (earlier := earlier_correction(workspace, column, row)) is not None:
        workspace = remove_step(workspace, earlier)
    return workspace if step.new == step.old else add_step(workspace, step)


def insert_step(workspace: Workspace, at: int, step: MarkMissing) -> Workspace:
    """Before the step at this place, so that what is made from its column follows."""
    entries = entries_of(workspace)
    entries.insert([place for place, e in enumerate(entries) if not e.waiting][at], StepEntry(step))
    prepared(workspace.source, applied(entries))
    changed = with_entries(_with_references_fixed(workspace), entries)
    return with_same_sides(workspace, reconciled(workspace, _keeping_split(workspace, changed)))


def _pooling(workspace: Workspace, step: Unstack, table: Table) -> Workspace:
    """Every model that can is pooled, and none has the copies' number as a predictor."""
    models = (
        m.with_spec(pooling_supplied(table, without_column(m.spec, step.column)))
        for m in workspace.all_models
    )
    return replace(workspace, all_models=tuple(models))


def remove_step(workspace: Workspace, at: int) -> Workspace:
    """Refused if a later step needs this one. What the step overwrote comes back."""
    return _removed(workspace, [place for place, e in enumerate(entries_of(workspace)) if not e.waiting][at])


def undo_step(workspace: Workspace) -> Workspace:
    """Removes the step that the user added last, which need not be one that it brought back."""
    places = [place for place, entry in enumerate(entries_of(workspace)) if not entry.waiting]
    if not places:
        return workspace
    bringing = (r.at for r in workspace.overwritten if r.at in places and r.at + len(r.resumed) >= places[-1])
    return _removed(workspace, next(bringing, places[-1]))


def give_up(workspace: Workspace, at: int) -> Workspace:
    """One of `waiting_parts`. The models that waited with it go on without it."""
    if at < len(workspace.waiting_steps):
        return _removed(workspace, workspace.waiting_steps[at].at)
    if not lacks_groups(workspace):
        return with_split(workspace, None)
    choices = replace(workspace.waiting_choices, split=split_in_groups(workspace.waiting_choices.split, None))
    return reconciled(workspace, replace(workspace.with_cluster(None), waiting_choices=choices))


def with_design(workspace: Workspace, design: StudyDesign, *, everywhere: bool = False) -> Workspace:
    """Refuses a column that cannot be such weights. Models that waited for the earlier columns return."""
    if design.weighting and design.weighting != workspace.design.weighting:
        check_weights(workspace.table, design.weighting)
    changed = workspace.with_design(design, everywhere=everywhere)
    if split := changed.waiting_choices.split:
        split = split_in_groups(split, changed.group_column, design.in_force.strata)
        changed = replace(changed, waiting_choices=replace(changed.waiting_choices, split=split))
    # A model that cannot take the design stays within reach, and says why.
    return reconciled_with({m.id for m in changed.all_models}, changed) if changed.waiting else changed


def with_split(workspace: Workspace, split: Split | None) -> Workspace:
    """It takes the place of a split that waits, whose models then return."""
    if workspace.waiting_choices.split is None:
        return replace(workspace, split=split)
    choices = replace(workspace.waiting_choices, split=None, models=())
    return reconciled(workspace, replace(workspace, split=split, waiting_choices=choices))


def with_corrected_file(workspace: Workspace, source: Table) -> tuple[Workspace, tuple[Notice, ...]]:
    """The same work on another version of the file, and a notice for each part that waits or moved."""
    return with_source(workspace, combined(first_file(source), workspace.source.additions))


def with_source(
    workspace: Workspace, source: Table, places: Ints | None = None
) -> tuple[Workspace, tuple[Notice, ...]]:
    """`places` are those of the old rows in `source`, or -1, where they need not be worked out."""
    labels = carried_over(
        workspace.labels, workspace.table, labels_after(source, running_order(workspace.steps))
    )
    changed = replace(_with_references_fixed(workspace), source=source, fits=(), labels=labels)
    entries, followed = with_moved_corrections(entries_of(workspace), source)
    changed = with_entries(changed, checked_entries(workspace, entries, source))
    changed, sentences = set_aside(changed)
    changed, moved = with_moved_rows(workspace, changed, places) if workspace.has_data else (changed, [])
    changed = reconciled(workspace, changed)
    notices = (
        *(Notice("no_longer_applies", sentence, serious=True) for sentence in sentences),
        *(Notice("rows_moved", sentence) for sentence in (*followed, *moved)),
    )
    return changed, (*waiting_parts(changed), *notices, *waiting_notices(changed))


def _removed(workspace: Workspace, at: int) -> Workspace:
    entries = entries_of(workspace)
    step, record = entries[at].step, entries[at].overwritten
    table = prepared(workspace.source, applied(entries[:at]))
    brought = entries[at + 1 : at + 1 + len(record.resumed)] if record else []
    later = entries[at + 1 + len(brought) :]
    if not entries[at].waiting:
        _refuse_if_its_level_is_named(step, table, later)
    changed = _with_names_back(workspace, step, table, later)
    later = _with_old_names(step, table, later)
    entries = [*(_without_claim_on(at, place, entry) for place, entry in enumerate(entries[:at])), *later]
    if record:
        renames = (entry.step for entry in later if isinstance(entry.step, Rename))
        changed = restored(
            changed, reduce(lambda now, one: renamed(now, one.column, one.into), renames, record)
        )
        for waiting, entry in zip(record.resumed, brought, strict=False):
            entries.insert(waiting.at, replace(entry, waiting=waiting))
    if fault := steps_fault(workspace.source, applied(entries)):
        raise InputError(f"{_NEEDED} {fault}")
    if not steps_fault(
        workspace.source, applied(retried := checked_entries(workspace, entries, workspace.source))
    ):
        entries = retried if applied(retried) != applied(entries) else entries
    changed = with_entries(changed, entries)
    if changed.outcome == step.new_column and changed.outcome not in changed.table.frame:
        others = [model.spec.outcome for model in changed.all_models if model.spec.outcome != changed.outcome]
        changed = replace(changed, outcome=others[-1] if others else None, event=None)
    unfinished = unfinished_models(workspace).union(record.unfinished if record else ())
    return _keeping_sides(workspace, reconciled_with(unfinished, _keeping_split(workspace, changed)), step)


def _without_claim_on(removed: int, at: int, entry: StepEntry) -> StepEntry:
    """A step no longer counts as having brought back one that the user has removed."""
    record = entry.overwritten
    if record is None or at + len(record.resumed) < removed:
        return entry
    kept = tuple(one for place, one in enumerate(record.resumed, at + 1) if place != removed)
    return replace(entry, overwritten=replace(record, resumed=kept))


def _resumed_last(workspace: Workspace, entries: list[StepEntry]) -> list[StepEntry] | None:
    """With the waiting steps moved to the end, if that lets any of them apply."""
    for at, entry in enumerate(entries):
        # After a rename of its column, the name that a step knows may be another column's.
        renames = (step.column for step in applied(entries[at:]) if isinstance(step, Rename))
        if entry.waiting and not references(entry.step).keys().isdisjoint(renames):
            return None
    moved = checked_entries(
        workspace, sorted(entries, key=lambda entry: bool(entry.waiting)), workspace.source
    )
    return moved if len(applied(moved)) > len(applied(entries)) else None


def _with_names_back(
    workspace: Workspace, step: Preparation, table: Table, later: list[StepEntry]
) -> Workspace:
    """As if the step had given no new name. `table` is what it applied to."""
    if (
        isinstance(step, Rename)
        and not _is_in_the_file(step, table)
        and _final_name(step.into, later) == step.into
    ):
        return with_column_name(workspace, step.into, step.column)
    if isinstance(step, MergeLevels) and (members := _parted(step, table)):
        return with_parted_level(workspace, _final_name(step.column, later), step.name, members)
    return workspace


def _is_in_the_file(step: Rename, table: Table) -> bool:
    return step.into in table.frame and step.column not in table.frame


def _with_old_names(step: Preparation, table: Table, later: list[StepEntry]) -> list[StepEntry]:
    """Later steps go back to the old name, as far as the column's next rename."""
    found = []
    if isinstance(step, MergeLevels) and (members := _parted(step, table)):
        back = MergeLevels(step.column, (step.name,), members[0]).level_for
        return [relevelled(one, _final_name(step.column, later[:at]), back) for at, one in enumerate(later)]
    if not isinstance(step, Rename) or _is_in_the_file(step, table):
        return later
    for at, entry in enumerate(later):
        found.append(renamed(entry, step.into, step.column))
        if isinstance(entry.step, Rename) and entry.step.column == step.into:
            return [*(found[:-1] if entry.step.into == step.column else found), *later[at + 1 :]]
    return found


def _final_name(name: str, later: list[StepEntry]) -> str:
    for entry in later:
        if isinstance(entry.step, Rename) and entry.step.column == name:
            name = entry.step.into
    return name


def _members(table: Table, step: MergeLevels) -> list[str]:
    wanted = {*step.levels, step.name}
    return [level for level in levels_of(table.column(step.column)) if level in wanted]


def _parted(step: MergeLevels, table: Table) -> list[str]:
    """The levels that take the merged one's place; none if that stays without the step."""
    if step.into is not None or step.column not in table.frame:
        return []
    members = _members(table, step)
    return [] if step.name in members else members


def _refuse_if_its_level_is_named(step: Preparation, table: Table, later: list[StepEntry]) -> None:
    if isinstance(step, MergeLevels) and _parted(step, table):
        for at, entry in enumerate(later):
            if step.name in references(entry.step).get(_final_name(step.column, later[:at]), ()):
                raise InputError(f"{_NEEDED} The step “{entry.step.describe()}” names {quoted(step.name)}.")


def _with_references_fixed(workspace: Workspace) -> Workspace:
    table, split = workspace.table, workspace.split
    return with_each_model(
        workspace,
        lambda model: (
            model
            if model in workspace.waiting
            else replace(model, spec=with_references_fixed(table, model.spec, split))
        ),
    )


def _keeping_sides(before: Workspace, after: Workspace, step: Preparation) -> Workspace:
    """A rename moves no row, and sides that were dealt to stacked copies are not those of people."""
    return after if isinstance(step, Rename | Unstack) else with_same_sides(before, after)


def _keeping_split(before: Workspace, after: Workspace) -> Workspace:
    fault = split_fault(after.table, after.split)
    if fault and not split_fault(before.table, before.split):
        raise InputError(f"This would break the split, so change the split first. {fault}")
    return after
