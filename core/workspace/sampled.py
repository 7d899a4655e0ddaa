"""A sample that a database drew by outcome brings its real prevalence."""

from dataclasses import replace

from ..model.spec import Spec
from ..prepare.columns import Rename
from ..prepare.levels import MergeLevels
from ..table.profile import profile_columns
from ..table.reading.record import origin_of, reading_of
from ..table.reading.values.cells import tidy
from ..table.table import Table
from .workspace import Workspace


def with_sampled_prevalence(workspace: Workspace, *, is_new: bool = False) -> Workspace:
    """In new work, the column that it was sampled by also becomes the outcome."""
    origin, reading = origin_of(workspace.source), reading_of(workspace.source)
    if not (origin and reading and 0 < origin.events < origin.total):
        return workspace
    column = next((one for one in reading.columns if one.heading == origin.selection.outcome), None)
    if column is None:
        return workspace
    name, event = column.name, dict(column.recoded).get(tidy(origin.event), tidy(origin.event))
    for step in workspace.steps:
        if isinstance(step, Rename) and step.column == name:
            name = step.into
        elif isinstance(step, MergeLevels) and step.column == step.output == name:
            event = step.level_for(event)
    if is_new:
        workspace = workspace.with_outcome(profile_columns(Table(workspace.source.frame[[name]]))[name])
        workspace = replace(workspace, event=workspace.event or event)
    return workspace.with_prevalence(Spec(name, event), origin.events / origin.total)
