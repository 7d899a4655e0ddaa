"""The preparation steps: their list, and adding, undoing and removing one."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import InputError, Notice
from core.explain.data.step_effects import step_effect
from core.jobs import Progress
from core.prepare.steps import Preparation
from core.table.step import Step
from core.table.table import Table
from core.workspace.additions import undo_last
from core.workspace.edits import add_step, give_up, remove_step
from core.workspace.reconcile import (
    lacks_groups,
    mending_renames,
    waiting_alone,
    waiting_notices,
    waiting_parts,
)
from core.workspace.workspace import Workspace

from .. import show
from ..results import profiles
from ..runtime import inbox, state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..runtime.pending import revise, under_way
from ..widgets import bound, button, scoped
from . import additions
from .computing import computed_column
from .forms import FORMS, MAKE_OUTCOME, Fields, Form

_MOST_RENAMES = 3  # offered at a time

# A form that is not about one column draws all of itself, from the table and a key.
_AnyForm = Form | Callable[[Table, str], Preparation | None]
_FORMS: dict[str, _AnyForm] = {"Compute a column": computed_column, **FORMS}

_WAITING: Topic[tuple[list[Notice], list[Notice]]] = Topic()
_TRIAL: Topic[tuple[str, str, list[Notice]]] = Topic()
_EFFECTS: Topic[list[str]] = Topic()


def view(workspace: Workspace) -> None:
    adding, added = st.columns([2, 3], gap="large")
    with adding:
        show.heading("Add a step")
        kind = st.selectbox(
            "Step",
            [*_FORMS, *additions.FORMS],
            index=None,
            key=scoped(f"step after {hash(_listed(workspace))}"),
            placeholder="What do you want to do?",
            label_visibility="collapsed",
        )
        if kind in additions.FORMS:
            additions.FORMS[kind](workspace)
        elif kind:
            _form(workspace, _FORMS[kind], f"step {kind}", "Add step")
    with added:
        _step_list(workspace)
        _left_out(workspace)


def outcome_maker(workspace: Workspace) -> None:
    """Offered until there is an outcome with two values."""
    if workspace.outcome is None or not profiles(workspace.table)[workspace.outcome].two_levels:
        with st.expander(MAKE_OUTCOME, expanded=workspace.active is None):
            _form(
                workspace,
                FORMS[MAKE_OUTCOME],
                "outcome maker",
                "Make it the outcome",
                workspace.outcome,
                True,
            )


def waiting_models(workspace: Workspace) -> None:
    """Whatever is set aside, each with the way to give it up."""
    if not (any(_waiting(workspace)[:3]) or lacks_groups(workspace)):
        return
    parts, reasons = when_ready(
        _WAITING.key(workspace.table, _waiting(workspace)),
        lambda _: (waiting_parts(workspace), waiting_notices(workspace)),
        "Checking the models",
        quick_on=workspace.table,
    ) or ((), ())
    for at, notice in enumerate(parts):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(notice)
            button(
                "Go on without it", revise, partial(give_up, at=at), key=f"give up {at}", depends_on=_waiting
            )
    for model, notice in zip(waiting_alone(workspace), reasons, strict=False):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(notice)
            delete = partial(Workspace.delete_model, model_id=model.id)
            button("Delete it", state.change, delete, key=f"delete waiting {model.id}")
    for step in mending_renames(workspace)[:_MOST_RENAMES]:
        label = f"Rename {show.code(step.column)} to {show.code(step.into)}"
        button(label, revise, partial(add_step, step=step), key=f"mend {step.into}", type="primary")


def _waiting(workspace: Workspace) -> tuple[Hashable, ...]:
    return workspace.waiting, workspace.waiting_steps, workspace.waiting_choices.split, workspace.group_column


def _form(
    workspace: Workspace, form: _AnyForm, key: str, action: str, column: str | None = None, wide: bool = False
) -> None:
    key = scoped(f"{key} after {hash(workspace.steps)} {column}")
    clicked, step = f"{key} clicked", None
    try:
        with st.container(horizontal=wide, vertical_alignment="bottom"):
            step = _step_asked(workspace, form, key, column)
    except InputError as error:
        show.error(str(error))
    if step is None:
        st.session_state.pop(clicked, None)
        return
    tried = _TRIAL.key(workspace.table, step, workspace.all_models, workspace.split, workspace.outcome)
    trial = when_ready(tried, lambda _: _trial(workspace, step), "Trying the step", quick_on=workspace.table)
    fault, effect, warnings = trial or ("", "", [])
    # A click is acted on here, where the step includes whatever was typed just before it.
    was_clicked = st.session_state.get(clicked)
    if was_clicked and not fault:
        inbox.uninterrupted(partial(_add, step, clicked))
        st.rerun()
    st.session_state.pop(clicked, None)
    if trial:
        show.notices(warnings)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            # Not while a step is being added, or a second click would add it again.
            button(
                action,
                st.session_state.update,
                {clicked: True},
                type="primary",
                key=f"{key} add",
                disabled=under_way(),
            )
            (show.error if was_clicked and fault else show.note)(fault or effect)


def _add(step: Preparation, clicked: str) -> None:
    del st.session_state[clicked]
    revise(lambda now: add_step(now, step))


def _step_asked(workspace: Workspace, form: _AnyForm, key: str, column: str | None) -> Preparation | None:
    if not isinstance(form, Form):
        return form(workspace.table, key)
    if isinstance(form.build, Step):
        return form.build
    found = profiles(workspace.table)
    names = [name for name, profile in found.items() if profile.distinct and form.suits(profile)]
    if not names:
        raise InputError(f"This table has no {form.needs or 'values'}.")
    index = names.index(column) if column in names else 0 if len(names) == 1 else None
    name = st.selectbox(
        "Column",
        names,
        index,
        workspace.table.naming.with_name,
        key=f"{key} column",
        placeholder="Choose a column",
    )
    return None if name is None else form.build(Fields(workspace.table, found[name], f"{key} {name}"))


def _trial(workspace: Workspace, step: Preparation) -> tuple[str, str, list[Notice]]:
    """Why the step would be refused, or what it would do and which models it would set aside."""
    try:
        changed = add_step(workspace, step)
    except InputError as error:
        return str(error), "", []
    waiting = replace(changed, waiting=tuple(m for m in changed.waiting if m not in workspace.waiting))
    return "", step_effect(changed.source, changed.steps), waiting_notices(waiting, "would be")


def _listed(workspace: Workspace) -> tuple[Hashable, ...]:
    return (*workspace.source.additions, *workspace.steps)


def _step_list(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.heading("Steps so far")
        if _listed(workspace):
            button(
                "Undo the last",
                revise,
                undo_last,
                icon=":material/undo:",
                type="tertiary",
                depends_on=_listed,
            )
    if not _listed(workspace):
        show.note(
            "None yet. Steps never change your file, and they run again on any new rows that you score."
        )
        return
    source, steps = workspace.source, workspace.steps
    additions.added_tables(workspace)
    effects = when_ready(
        _EFFECTS.key(source, steps),
        partial(_effects, source, steps),
        "Counting what the steps do",
        quick_on=source,
    )
    for at, step in enumerate(steps):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"listed-step-{at}"):
            with st.container(gap=None):
                st.text(f"{len(source.additions) + at + 1}. {step.describe()}")
                if effects and effects[at]:
                    show.note(effects[at])
            _remove_button(step, steps[:at].count(step))


def _remove_button(step: Preparation, alike_before: int) -> None:
    """It goes by the step and not by its place, which an earlier click may have changed."""

    def remove(now: Workspace) -> Workspace:
        return remove_step(now, [at for at, one in enumerate(now.steps) if one == step][alike_before])

    button(
        "Remove",
        revise,
        remove,
        key=f"remove step {hash((type(step), step))} {alike_before}",
        depends_on=lambda now: now.steps.count(step),
        type="tertiary",
    )


def _effects(source: Table, steps: tuple[Preparation, ...], progress: Progress) -> list[str]:
    found = []
    for at in range(len(steps)):
        progress(at / len(steps))
        found.append(step_effect(source, steps[: at + 1]))
    return found


def _left_out(workspace: Workspace) -> None:
    names = [name for name in workspace.table.columns if name != workspace.outcome]
    bound(
        st.multiselect,
        "Never offer as predictors",
        [name for name in workspace.left_out if name in names],
        lambda chosen: state.change(lambda now: replace(now, left_out=tuple(chosen))),
        key="left out",
        options=names,
        placeholder="No column",
        select_all=False,
        help="For IDs, and what is only known after the outcome. Models that use one already keep it.",
    )
