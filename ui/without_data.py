"""The pages of a project that was saved without its data."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import counted
from core.evaluate.assessment import Assessment
from core.explain.names import outcome_note, parameter_label
from core.explain.sheet import Cell, Heading, Sheet, figure, named_heading
from core.predict.scoring_model import NO_DATA
from core.table.reading import ReadOptions, reading_of
from core.workspace.workspace import SavedModel, Workspace

from . import show
from .data import reading_attempt
from .predict import cases, files
from .runtime import libraries, state
from .runtime.cache import cached
from .widgets import bound, title_with_models


def page(workspace: Workspace, name: str, title: str) -> None:
    """Stands in for every page but Data and Learn."""
    if name != "predict":
        st.title(title, anchor=False)
        show.answer(NO_DATA)
        show.link("predict", "Score new cases on the Predict page")
        show.link("data", "See the models, or add the data, on the Data page")
        return
    chosen = {model.name: _unsealed(workspace, model) for model in title_with_models(title, workspace)}
    tabs = {"Type a case": cases.view, "Score a file": files.upload_view}
    show.lazy_tabs("predict tabs", tabs, workspace, chosen)


def models(workspace: Workspace) -> None:
    if (saved := workspace.active) is None:
        return
    libraries.load()
    model = _unsealed(workspace, saved).model
    if model.method.single_score:
        bound(
            st.number_input,
            "Cutoff",
            workspace.cutoff,
            lambda cutoff: state.change(lambda now: replace(now, cutoff=cutoff)),
            key="cutoff",
            min_value=0.0,
            max_value=1.0,
            format="%.4f",
            width=180,
            help=show.help_for("cutoff"),
        )
    rows = [
        [Cell(parameter_label(parameter)), figure(estimate)]
        for parameter, estimate in zip(model.parameters, model.estimates, strict=True)
    ]
    fitted = f"{model.method.label} model, fitted to {counted(model.n, 'row')}"
    note = f"{fitted}: {saved.formula}. {outcome_note(model)}"
    show.sheet(Sheet(saved.name, [Heading("Term"), named_heading("estimate")], rows, note))
    show.notices(model.notices)


def add_data(workspace: Workspace) -> None:
    reading = reading_of(workspace.source)
    reading_attempt.uploader(
        "Load the data that these models are for",
        reading.options if reading else ReadOptions(),
        "The models are fitted again, to this file, and every page then works.",
    )


def _unsealed(workspace: Workspace, model: SavedModel) -> Assessment:
    return cached(("unsealed", workspace.source, model.id), partial(workspace.unsealed, model))
