"""Choosing the outcome and its event, and the step from there to a first model."""

from collections.abc import Mapping

import streamlit as st

from core.errors import InputError, counted, listed, quoted
from core.explain.numbers import percent
from core.model.specifying import starting_spec
from core.table.columns import as_categorical
from core.table.outcome import MOST_CLASSES
from core.table.profile import Profile
from core.workspace import Workspace

from .. import show, state
from ..memory import remembered
from ..results import profiles
from ..widgets import bound


def fair_predictors(workspace: Workspace) -> list[str]:
    """What "all predictors" means."""
    return [name for name, profile in _candidates(workspace).items() if not profile.unsuited]


def left_out(workspace: Workspace) -> str:
    """Names the columns that "all predictors" skips, and why; empty if there are none."""
    skipped = [
        f"{quoted(name)} {profile.unsuited}"
        for name, profile in _candidates(workspace).items()
        if profile.unsuited
    ]
    return f"Left out of “all predictors”: {listed(skipped)}." if skipped else ""


def _candidates(workspace: Workspace) -> Mapping[str, Profile]:
    taken = (workspace.outcome, *workspace.reserved)
    return {name: profile for name, profile in profiles(workspace.table).items() if name not in taken}


def outcome_sentence(workspace: Workspace) -> str:
    table = workspace.table
    size = (
        f"{quoted(table.name)} has {counted(len(table), 'row')} and {counted(len(table.columns), 'column')}."
    )
    if workspace.outcome is None:
        return f"{size} Choose the outcome: a column with two values, such as yes and no."
    if workspace.event is None:
        return size
    rows = _rows_by_level(workspace, workspace.outcome)
    events = rows.get(workspace.event, 0)
    share = percent(events / sum(rows.values()))
    return (
        f"{size} You are predicting {workspace.outcome} = {workspace.event}, which holds in "
        f"{counted(events, 'row')} ({share})."
    )


def _rows_by_level(workspace: Workspace, column: str) -> dict[str, int]:
    def tally() -> dict[str, int]:
        counts = as_categorical(workspace.table.column(column)).value_counts(sort=False)
        return {str(level): int(rows) for level, rows in counts.items() if rows}

    return remembered(("rows by level", workspace.table, column), tally)


def outcome_picker(workspace: Workspace) -> None:
    found = profiles(workspace.table)
    possible = [
        p for p in found.values() if 2 <= p.distinct <= MOST_CLASSES and p.name not in workspace.reserved
    ]
    bound(
        st.selectbox,
        "Outcome",
        workspace.outcome,
        lambda name: state.change(lambda now: now if name is None else now.with_outcome(found[name])),
        key="outcome",
        options=[profile.name for profile in sorted(possible, key=lambda profile: profile.distinct > 2)],
        format_func=lambda name: (
            name if found[name].two_levels else f"{name} ({found[name].distinct} values)"
        ),
        placeholder="What do you want to predict?" if possible else "No column has two values",
        help="The column that the model predicts.",
    )


def event_picker(workspace: Workspace) -> None:
    if workspace.outcome is None or not profiles(workspace.table)[workspace.outcome].two_levels:
        return
    rows = _rows_by_level(workspace, workspace.outcome)
    bound(
        st.selectbox,
        "Event",
        workspace.event,
        lambda level: state.change(lambda now: now if level is None else now.with_event(level)),
        key=f"event {workspace.outcome}",
        options=list(rows),
        format_func=lambda level: f"{level} ({counted(rows[level], 'row')})",
        placeholder="Which value is the event?",
        help=show.help_for("event"),
    )


def first_model_buttons(workspace: Workspace) -> None:
    if workspace.outcome is None:
        return
    predictors = fair_predictors(workspace)
    try:
        spec = starting_spec(workspace.table, workspace.outcome, workspace.event, predictors)
    except InputError as error:
        show.error(str(error))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if any(model.spec.terms for model in workspace.models):
            if st.button(
                "Go to the models", type="primary", icon=":material/arrow_forward:", icon_position="right"
            ):
                st.switch_page("pages/model.py")
        else:
            if st.button("Fit a model with all predictors", type="primary", disabled=not predictors):
                empty = workspace.active
                state.change(lambda now: now.edit_model(empty.id, spec) if empty else now.add_model(spec))
                st.switch_page("pages/model.py")
            show.link("model", "Choose predictors myself")
    if skipped := left_out(workspace):
        show.note(skipped)
