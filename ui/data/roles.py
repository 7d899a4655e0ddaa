"""Choosing the outcome and its event, and the step from there to a first model."""

from typing import Literal

import streamlit as st

from core.errors import InputError, counted, listed, quoted
from core.explain.data.outcome import outcome_sentences, size_sentence
from core.model.spec import Spec
from core.model.specifying import starting_spec
from core.table.columns import as_categorical
from core.table.naming import Naming
from core.table.outcome import MOST_CLASSES
from core.table.profile import ColumnProfile
from core.workspace.predictors import fair_predictors, unfair_predictors
from core.workspace.workspace import Workspace

from .. import show
from ..results import profiles
from ..runtime import inbox, state
from ..runtime.cache import Topic, cached
from ..widgets import bound, button

_TALLY: Topic[dict[str, int]] = Topic()
_STARTING_SPEC: Topic[Spec] = Topic()


def _fit(spec: Spec) -> None:
    """In place of the empty model, if there is one."""
    state.change(lambda now: now.edit_model(now.active.id, spec) if now.active else now.add_model(spec))
    inbox.go_to("model")


def left_out_note(workspace: Workspace) -> None:
    if skipped := unfair_predictors(workspace, profiles(workspace.table)):
        reasons = (f"{quoted(name)} {reason}" for name, reason in skipped.items())
        show.note(f"Left out of “all predictors”: {listed(reasons)}.")


def outcome_sentence(workspace: Workspace) -> str:
    size = size_sentence(workspace)
    if workspace.outcome is None:
        return f"{size} Choose the outcome, or make one."
    outcome = profiles(workspace.table)[workspace.outcome]
    rows = _rows_by_level(workspace, outcome.name) if outcome.two_levels else {}
    return " ".join([size, *outcome_sentences(workspace.table, outcome, workspace.event, rows)])


def _rows_by_level(workspace: Workspace, column: str) -> dict[str, int]:
    def tally() -> dict[str, int]:
        counts = as_categorical(workspace.table.column(column)).value_counts(sort=False)
        return {str(level): int(rows) for level, rows in counts.items() if rows}

    return cached(_TALLY.key(workspace.table, column), tally)


def _can_be_outcome(profile: ColumnProfile) -> bool:
    return 2 <= profile.distinct <= MOST_CLASSES or (profile.is_count and not profile.unsuited)


def _outcome_option(profile: ColumnProfile, naming: Naming) -> str:
    name = naming.with_name(profile.name)
    if profile.two_levels:
        return name
    counts = profile.is_count and profile.distinct > MOST_CLASSES
    return f"{name} ({'as a count of events' if counts else f'{profile.distinct:,} values'})"


def outcome_picker(workspace: Workspace) -> None:
    found = profiles(workspace.table)
    taken = *(workspace.split.columns if workspace.split else ()), *workspace.design.columns
    possible = [
        p
        for p in found.values()
        if p.name == workspace.outcome or (_can_be_outcome(p) and p.name not in taken)
    ]
    bound(
        st.selectbox,
        "Outcome",
        workspace.outcome,
        lambda name: state.change(lambda now: now if name is None else now.with_outcome(found[name])),
        key="outcome",
        options=[
            profile.name
            for profile in sorted(possible, key=lambda p: (p.distinct > 2, p.distinct > MOST_CLASSES))
        ],
        format_func=lambda name: _outcome_option(found[name], workspace.table.naming),
        placeholder="What do you want to predict?" if possible else "Make one below",
        help="The column that the model predicts.",
    )


def event_picker(workspace: Workspace) -> None:
    if workspace.outcome is None or not profiles(workspace.table)[workspace.outcome].two_levels:
        return
    rows = _rows_by_level(workspace, workspace.outcome)
    labels = {level: workspace.table.level_label(workspace.outcome, level) for level in rows}
    bound(
        st.selectbox,
        "Event",
        workspace.event,
        lambda level: state.change(lambda now: now if level is None else now.with_event(level)),
        key=f"event {workspace.outcome}",
        options=list(rows),
        format_func=lambda level: (
            f"{level} ({labels[level] and labels[level] + ', '}{counted(rows[level], 'row')})"
        ),
        placeholder="Which value is the event?",
        help=show.help_for("event"),
    )


def first_model_buttons(workspace: Workspace) -> None:
    if workspace.outcome is None:
        return
    found = profiles(workspace.table)
    outcome, predictors = found[workspace.outcome], fair_predictors(workspace, found)
    if outcome.two_levels and workspace.event is None:
        return
    chosen = workspace.table, workspace.outcome, workspace.event, tuple(predictors)
    try:
        spec = cached(_STARTING_SPEC.key(*chosen), lambda: starting_spec(*chosen))
    except InputError as error:
        show.error(str(error))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if any(model.spec.terms for model in workspace.models):
            button(
                "Go to the models",
                inbox.go_to,
                "model",
                type="primary",
                icon=":material/arrow_forward:",
                icon_position="right",
            )
        else:
            what = (
                f"a model of all {outcome.distinct} values"
                if 2 < outcome.distinct <= MOST_CLASSES
                else "a model"
            )
            look: Literal["primary", "secondary"] = "primary" if outcome.two_levels else "secondary"
            button(
                f"Fit {what} with all predictors",
                _fit,
                spec,
                depends_on=lambda now: (now.steps, now.outcome, now.event),
                type=look,
                disabled=not predictors,
            )
            show.link("model", "Choose predictors myself")
    left_out_note(workspace)
