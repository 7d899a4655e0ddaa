"""The pages of a project that was saved without its data."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import counted
from core.explain.names import outcome_note, parameter_label
from core.explain.prevalence import prevalence_exceptions
from core.explain.scored_on import shifted_to
from core.explain.sheet import Cell, Heading, Sheet, figure, named_heading
from core.model.scoring_model import ScoringModel
from core.table.reading import ReadOptions, reading_of
from core.workspace.workspace import NO_DATA, SavedModel, Workspace

from . import needs, rewording, show
from .data import reading_attempt
from .predict import cases, files
from .runtime import libraries, state
from .runtime.cache import Topic, cached
from .scorecard import views as scorecard_views
from .widgets import bound, title_with_models

_SCORING_MODEL: Topic[ScoringModel] = Topic()


def page(workspace: Workspace, name: str, title: str) -> None:
    """Stands in for every page but Data and Learn."""
    if name != "predict":
        st.title(title, anchor=False)
        if name == "scorecard" and workspace.active:
            scorecard_views.stored(_scoring_model(workspace, workspace.active))
        show.answer(NO_DATA)
        show.link("predict", "Score new cases on the Predict page")
        show.link("data", "See the models, or add the data, on the Data page")
        return
    shown = needs.probabilities(
        workspace, title_with_models(title, workspace), "This model cannot predict new cases"
    )
    chosen = {model.name: model for model in shown}
    typed = partial(cases.view, training=lambda name: workspace.stored(chosen[name]).training)
    if exceptions := prevalence_exceptions(workspace, chosen.values()):
        show.note(exceptions)
    scoring = {name: _scoring_model(workspace, model) for name, model in chosen.items()}
    uploaded = partial(files.upload_view, {name: workspace.stored(model) for name, model in chosen.items()})
    show.lazy_tabs("predict tabs", {"Type a case": typed, "Score a file": uploaded}, workspace, scoring)


def models(workspace: Workspace) -> None:
    if (saved := workspace.active) is None:
        return
    libraries.load()
    model, stored = _scoring_model(workspace, saved), workspace.stored(saved)
    if not model.why_no_single_score:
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
        [Cell(parameter_label(parameter, model)), figure(estimate)]
        for parameter, estimate in zip(model.layout.parameters, model.estimates, strict=True)
    ]
    fitted = f"{model.method.label} model, fitted to {counted(stored.n, 'row')}{shifted_to(saved.spec)}"
    note = f"{fitted}: {saved.typed or saved.spec.brief_formula}. {outcome_note(model)}"
    show.sheet(Sheet(saved.name, [Heading("Term"), named_heading("estimate")], rows, note))
    rewording.notices(stored.notices)


def add_data(workspace: Workspace) -> None:
    reading = reading_of(workspace.source)
    reading_attempt.uploader(
        "Load the data that these models are for",
        reading.options if reading else ReadOptions(),
        "The models are fitted again, to this file, and every page then works.",
    )


def _scoring_model(workspace: Workspace, model: SavedModel) -> ScoringModel:
    return cached(
        _SCORING_MODEL.key(workspace.source, workspace.labels, model.id),
        partial(workspace.scoring_model, model),
    )
