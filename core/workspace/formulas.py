"""A typed formula as an edit to one of a workspace's models."""

from dataclasses import replace
from itertools import count

from ..design.formula import Formula, parse_formula
from ..errors import InputError, quoted
from ..model import editing
from ..model.made_columns import with_made_columns
from ..model.rules import refuse_impossible
from ..model.specifying import with_weighting
from ..prepare.originals import repeatable
from ..table.cases import Weighting
from .edits import add_step
from .faults import model_fault
from .workspace import Workspace


def with_formula(workspace: Workspace, model_id: int, typed: str) -> Workspace:
    before = workspace.model(model_id).spec
    parsed = parse_formula(typed, workspace.table.frame, (*workspace.reserved, *before.roles))
    if parsed.outcome != before.outcome:
        raise InputError(
            f"This is a model of {quoted(before.outcome)}. To predict {quoted(parsed.outcome)}, choose it "
            "as the outcome on the Data page."
        )
    spec = replace(before, made=tuple({step.into: step for step in (*before.made, *parsed.made)}.values()))
    # Matching is a fact about the rows. Leaving it out of a formula must not quietly bias the odds ratios.
    groups = parsed.groups or (before.groups if workspace.design.kind == "matched" else None)
    if groups != parsed.groups:
        typed = ""
    spec = editing.with_terms(editing.with_groups(spec, groups), parsed.terms)
    if spec.groups != before.groups:
        refuse_impossible(spec)
    with_made_columns(workspace.table, spec)  # refuses what cannot be worked out
    if parsed.trials:
        workspace, trials = _with_trials_column(workspace, parsed)
        if spec.weighting and not spec.has_trials:
            raise InputError(
                f"cbind() gives trials, but the rows are weighted by {quoted(spec.weighting.column)}."
            )
        spec = with_weighting(workspace.table, spec, Weighting("trials", trials), workspace.event)
        if fault := model_fault(workspace.table, spec):
            raise InputError(fault)
    return workspace.edit_model(model_id, spec, typed)


def _with_trials_column(workspace: Workspace, parsed: Formula) -> tuple[Workspace, str]:
    """Trials belong to the data set, so their sum is a step, and not one model's own column."""
    table, total = workspace.table, next((step for step in parsed.made if step.into == parsed.trials), None)
    if total is None:
        return workspace, str(parsed.trials)
    for step in repeatable(table.steps):
        if step.expression == total.expression:
            return workspace, step.into
    name = next(name for n in count(1) if (name := f"trials{n if n > 1 else ''}") not in table.frame)
    return add_step(workspace, replace(total, into=name)), name
