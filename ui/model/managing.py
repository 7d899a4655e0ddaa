"""Making, naming and deleting models."""

import streamlit as st

from core.design.terms import Term, term_label
from core.model.editing import without_term
from core.workspace.workspace import MOST_NAME_CHARACTERS, SavedModel, Workspace

from .. import show
from ..runtime import inbox, state
from ..widgets import bound, button, scoped
from .editing import exists


def toolbar(model: SavedModel) -> None:
    def duplicate(now: Workspace) -> Workspace:
        original = now.model(model.id)
        return now.add_model(original.spec, typed=original.typed)

    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", key="model-tools"):
        button("New", state.change, Workspace.add_fresh_model, icon=":material/add:")
        button("Duplicate", state.change, duplicate, icon=":material/content_copy:", depends_on=exists(model))
        _drop_menu(model)
        button(
            "Delete",
            state.change,
            lambda now: now.delete_model(model.id),
            icon=":material/delete:",
            key=f"delete model {model.id}",
            depends_on=exists(model),
        )


def _drop_menu(model: SavedModel) -> None:
    # One menu serves every model. Another would take its place, closed, just as the user opens it again.
    key = scoped("drop a term")

    def without(now: Workspace, term: Term) -> Workspace:
        if now.active is None or term not in now.active.spec.terms:
            return now
        return now.add_model(without_term(now.active.spec, term))

    def drop(term: Term) -> None:
        state.change(lambda now: without(now, term))

    st.menu_button(
        "Drop a term",
        model.spec.terms or [()],
        key=key,
        icon=":material/remove:",
        format_func=lambda term: (
            show.code(term_label(term, st.session_state["workspace"].table.naming)) if term else "None"
        ),
        on_click=inbox.callback(key, drop, is_click=True),
        disabled=not model.spec.terms,
        help="Makes the next model: a copy without the term. This one stays as it is.",
    )


def name_box(model: SavedModel) -> None:
    bound(
        st.text_input,
        "Name",
        model.name,
        lambda name: state.change(lambda now: now.rename_model(model.id, name)),
        key=f"name of {model.id}",
        depends_on=exists(model),
        max_chars=MOST_NAME_CHARACTERS,
    )
