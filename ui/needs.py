"""What a page needs before it can say anything. Each stops the page with a way forward."""

from collections.abc import Callable

import streamlit as st

from core.errors import named
from core.model.methods import method_named
from core.workspace.workspace import SavedModel, Workspace

from . import show
from .data.samples import sample_cards
from .data.steps import waiting_models
from .runtime import state
from .widgets import button


def data(title: str, without: Callable[[], None] = lambda: None) -> Workspace:
    """`without` draws what the page can do with no data."""
    workspace = state.current()
    if workspace is None:
        st.title(title, anchor=False)
        show.answer("This page needs data. Open your own file, or try a sample.")
        show.link("data", "Open a file on the Data page")
        without()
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


def probabilities(workspace: Workspace, models: list[SavedModel], lack: str) -> list[SavedModel]:
    """The models that give a probability, which the first must. `lack` is as in "There is no cutoff"."""
    if why := method_named(models[0].spec.method).why_no_probability:
        show.answer(f"{lack}.")
        show.note(why)
        if workspace.has_data:
            show.link("model", "Read its odds ratios on the Model page")
        else:
            show.link("data", "See its coefficients on the Data page")
        st.stop()
    kept = [one for one in models if method_named(one.spec.method).has_probability]
    if others := [one.name for one in models if one not in kept]:
        show.note(f"Left out, with no probability to show: {named(others)}.")
    return kept


def model(title: str) -> tuple[Workspace, SavedModel]:
    workspace = outcome(title)
    if workspace.active is None:
        st.title(title, anchor=False)
        show.dead_end("This page needs a model.", "model", "Build one on the Model page")
    return workspace, workspace.active
