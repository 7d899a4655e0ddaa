"""What a page needs before it can say anything. Each stops the page with a way forward."""

import streamlit as st

from core.workspace.workspace import SavedModel, Workspace

from . import show
from .data.samples import sample_cards
from .data.steps import waiting_models
from .runtime import state
from .widgets import button


def data(title: str) -> Workspace:
    workspace = state.current()
    if workspace is None:
        st.title(title, anchor=False)
        show.answer("This page needs data. Open your own file, or try a sample.")
        show.link("data", "Open a file on the Data page")
        sample_cards()
        st.stop()
    return workspace


def outcome(title: str) -> Workspace:
    workspace = data(title)
    if workspace.outcome is None:
        st.title(title, anchor=False)
        show.dead_end(
            "This page needs to know what you want to predict.", "data", "Choose the outcome on the Data page"
        )
    if workspace.active is None and any(one.spec.outcome == workspace.outcome for one in workspace.waiting):
        st.title(title, anchor=False)
        waiting_models(workspace)
        button("Start a new model", state.change, Workspace.add_fresh_model)
        st.stop()
    return workspace


def model(title: str) -> tuple[Workspace, SavedModel]:
    workspace = outcome(title)
    if workspace.active is None:
        st.title(title, anchor=False)
        show.dead_end("This page needs a model.", "model", "Build one on the Model page")
    return workspace, workspace.active
