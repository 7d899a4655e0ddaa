"""Making, naming and deleting models."""

import streamlit as st

from core.design.terms import Term, term_label
from core.model.editing import without_term
from core.workspace.workspace import MOST_NAME_CHARACTERS, SavedModel, Workspace

from .. import show
from ..runtime import state
from ..sidebar import active_model_picker
from ..widgets import bound


def toolbar(workspace: Workspace, model: SavedModel) -> None:
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if len(workspace.models) > 1:
            active_model_picker(
                workspace, "Model to show", "shown model", label_visibility="collapsed", width=210
            )
        st.button("New", icon=":material/add:", on_click=state.change, args=(Workspace.add_fresh_model,))
        st.button(
            "Duplicate",
            icon=":material/content_copy:",
            on_click=state.change,
            args=(lambda now: now.add_model(model.spec, typed=model.typed),),
        )
        _drop_menu(model)
        st.button(
            "Delete",
            icon=":material/delete:",
            on_click=state.change,
            args=(lambda now: now.delete_model(model.id),),
        )


def _drop_menu(model: SavedModel) -> None:
    key = f"drop from {model.id}"

    def drop() -> None:
        term: Term = model.spec.terms[st.session_state[key]]
        state.change(lambda now: now.add_model(without_term(model.spec, term)))

    st.menu_button(
        "Drop a term",
        range(len(model.spec.terms) or 1),
        key=key,
        icon=":material/remove:",
        format_func=lambda at: show.code(term_label(model.spec.terms[at])) if model.spec.terms else "None",
        on_click=drop,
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
        max_chars=MOST_NAME_CHARACTERS,
    )
