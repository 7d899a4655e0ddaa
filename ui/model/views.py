"""The Model page's tabs: what the model says, its curve, and how well it fits."""

import pandas as pd
import streamlit as st

from core.charts.model import forest_plot, response_plot, score_histogram
from core.design.coding import Numeric
from core.errors import listed
from core.evaluate.assessment import Assessment
from core.evaluate.response import codings_by_column, response_to
from core.explain.effects import effects, equation_terms
from core.explain.model_sheets import coefficient_sheet, fit_sheet, r2_sheet, residual_sheet
from core.explain.names import event_name
from core.explain.numbers import interval_name, plain
from core.model.fitted import Model
from core.web.markup import equation_html
from core.workspace import SavedModel, Workspace

from .. import show
from ..background import required
from ..memory import remembered
from ..widgets import scoped


def estimates(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    table = required(
        ("coefficients", assessment), lambda _: coefficient_sheet(model), "Working out the intervals"
    )
    if figure := forest_plot(model, saved.colour):
        show.chart(figure, "Forest plot of the effects")
    show.sheet(table)
    if sentences := [effect.sentence for effect in effects(model)]:
        show.heading(
            "In words"
            if len(model.spec.predictors) == 1
            else "In words, with the other predictors held fixed"
        )
        show.bullets(sentences)
    show.heading("Equation")
    st.html(equation_html(equation_terms(model), model.method.scale, event_name(model.spec)))
    if any(part.is_level for column in model.design.columns for part in column.parts):
        show.note("A statement in square brackets counts as 1 when it is true and 0 when it is not.")


def curve(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    if model.spec.predictors:
        column = st.selectbox(
            "Fitted curve along",
            model.spec.predictors,
            key=scoped("curve along"),
            width=300,
            persist_state="session",
        )
        response = remembered(("response", assessment, column), lambda: response_to(model, column))
        show.chart(
            remembered(
                ("response plot", response, saved.colour),
                lambda: response_plot(model, response, saved.colour),
            ),
            "Fitted curve over the data",
        )
        held = listed(f"{name} = {_shown(model, name, value)}" for name, value in response.held.items())
        others = f" The other predictors are held at their median or commonest level: {held}." if held else ""
        show.note(f"Training rows, with the curve's {interval_name(model.spec.confidence)}.{others}")
    show.heading("Fitted values")
    scores = {"Fitted probability": assessment.train.probability}
    if model.method.scale != "probability":
        scores = {f"Fitted {model.method.scale}": model.fitted_linear} | scores
    for place, (title, values) in zip(st.columns(len(scores)), scores.items(), strict=True):
        with place:
            show.chart(score_histogram(model, values, title), f"Histogram: {title.lower()}")


def _shown(model: Model, column: str, value: float | str) -> str:
    coding = codings_by_column(model)[column]
    if isinstance(value, str):
        return value
    return (
        str(pd.Timestamp(value, unit="D").date())
        if isinstance(coding, Numeric) and coding.is_date
        else plain(value)
    )


def fit(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    left, right = st.columns([4, 3], gap="medium")
    with left:
        show.sheet(fit_sheet(assessment.model))
    with right:
        show.sheet(r2_sheet(assessment.model))
    show.sheet(residual_sheet(assessment.model))
