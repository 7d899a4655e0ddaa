"""All of a workspace's steps in one list, and which of them apply to a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError, named, quoted
from ..prepare.columns import Rename
from ..prepare.corrections import CorrectCell
from ..prepare.replay import prepared
from ..prepare.steps import Preparation
from ..table.columns import holds_any, is_number, levels_of
from ..table.references import references
from ..table.table import Table
from .settings import Overwritten
from .waiting import WaitingStep
from .workspace import Workspace

_Levels = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class StepEntry:
    """A step, with why it waits and what it overwrote, if either."""

    step: Preparation
    waiting: WaitingStep | None = None
    overwritten: Overwritten | None = None


def entries_of(workspace: Workspace) -> list[StepEntry]:
    """The applied and the waiting steps together, in the order added."""
    entries = [StepEntry(step) for step in workspace.steps]
    for waiting in workspace.waiting_steps:
        entries.insert(waiting.at, StepEntry(waiting.step, waiting))
    records = {record.at: record for record in workspace.overwritten}
    return [replace(entry, overwritten=records.get(at)) for at, entry in enumerate(entries)]


def with_entries(workspace: Workspace, entries: Sequence[StepEntry]) -> Workspace:
    """The inverse of `entries_of`: the workspace with these as all of its steps."""
    return replace(
        workspace,
        steps=applied(entries),
        waiting_steps=tuple(
            replace(e.waiting, step=e.step, at=at) for at, e in enumerate(entries) if e.waiting
        ),
        overwritten=tuple(replace(e.overwritten, at=at) for at, e in enumerate(entries) if e.overwritten),
    )


def applied(entries: Iterable[StepEntry]) -> tuple[Preparation, ...]:
    """The steps that do not wait."""
    return tuple(entry.step for entry in entries if not entry.waiting)


def steps_fault(source: Table, steps: tuple[Preparation, ...]) -> str:
    """Why the steps cannot be run on `source`; empty if they can."""
    try:
        prepared(source, steps)
    except InputError as error:
        return str(error)
    return ""


def checked_entries(before: Workspace, entries: Sequence[StepEntry], source: Table) -> list[StepEntry]:
    """Each step either applies to `source`, or waits and says why. `before` has the file that they suited."""
    found: list[StepEntry] = []
    # By column: the places of the waiting steps that would have shaped it.
    unshaped: dict[str, set[int]] = {}
    for at, entry in enumerate(entries):
        step, waiting = entry.step, entry.waiting
        if waiting or source is not before.source:
            table = prepared(source, applied(found))
            levels = waiting.levels if waiting else None
            reason = _needs_a_waiting_step(step, unshaped) or steps_fault(source, (*applied(found), step))
            if levels is None and before.has_data and (reason or _lacks_a_level(step, table)):
                levels = _levels_known(step, prepared(before.source, applied(entries[:at])))
            reason = reason or _respelled(step, table, levels or ())
            models = waiting.models if waiting else ()
            waiting = WaitingStep(step, at, reason, models, levels or ()) if reason else None
            if waiting and step.output and not _is_only_a_name(step, table):
                unshaped.setdefault(step.output, set()).add(at)
        if isinstance(step, Rename) and step.column in unshaped:
            unshaped[step.into] = unshaped.pop(step.column)
        found.append(replace(entry, waiting=waiting))
    return [
        _holding(entry, before, {name for name, places in unshaped.items() if at in places})
        if not entries[at].waiting
        else entry
        for at, entry in enumerate(found)
    ]


def _holding(entry: StepEntry, workspace: Workspace, columns: set[str]) -> StepEntry:
    """A step that has just begun to wait holds back the models that it shaped."""
    if not entry.waiting:
        return entry
    runs_first = isinstance(entry.step, CorrectCell)
    shapes_all = (
        runs_first or entry.step.output is None or not columns.isdisjoint(references(workspace.split))
    )
    models = (*workspace.all_models, *workspace.waiting)
    shaped = (model.id for model in models if shapes_all or not columns.isdisjoint(references(model.spec)))
    return replace(entry, waiting=replace(entry.waiting, models=tuple(sorted(shaped))))


def _is_only_a_name(step: Preparation, table: Table) -> bool:
    """A rename whose column is gone: the file may have the new name already, or else no model finds it."""
    return isinstance(step, Rename) and step.column not in table.frame


def _needs_a_waiting_step(step: Preparation, unshaped: dict[str, set[int]]) -> str:
    needed = [] if isinstance(step, Rename) else [name for name in step.inputs if name in unshaped]
    return f"An earlier step on {named(needed)} is set aside." if needed else ""


def _lacks_a_level(step: Preparation, table: Table) -> bool:
    return any(_absent(table, name, levels) for name, levels in references(step).items() if levels)


def _absent(table: Table, name: str, levels: Iterable[str]) -> list[str]:
    """A number that no longer occurs among numbers cannot have been respelled."""
    if name not in table.frame or table.kind(name) == "date":
        return []
    if table.kind(name) == "numeric":
        return [level for level in levels if not is_number(level)]
    present = set(levels_of(table.column(name)))
    return [level for level in levels if level not in present]


def _levels_known(step: Preparation, table: Table) -> _Levels:
    def known(name: str, named_levels: tuple[str, ...]) -> Iterable[str]:
        column = table.column(name)
        if table.kind(name) == "categorical":
            return levels_of(column)
        return (level for level in named_levels if holds_any(column, [level]).any())

    return tuple((name, tuple(known(name, levels))) for name, levels in references(step).items() if levels)


def _respelled(step: Preparation, table: Table, known: _Levels) -> str:
    """A level that went while another came. One that only went was mended in the file, and does no harm."""
    own = references(step)
    for name, levels in known:
        if absent := _absent(table, name, own.get(name, ())):
            if table.kind(name) == "numeric" and any(map(is_number, levels)):
                continue  # the words among its numbers were mended
            expected = {*levels, *own[name], *step.levels_made}
            new = [level for level in levels_of(table.column(name)) if level not in expected]
            folded = {level.casefold() for level in new}
            if new and (gone := [level for level in absent if level in levels or level.casefold() in folded]):
                return f"{quoted(name)} no longer has {named(gone)}, and now has {named(new)}."
    return ""
