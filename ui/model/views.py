"""The Model page's tabs: what the model says, its curve, and how well it fits."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.charts.model import forest_plot, response_plot, score_histogram
from core.charts.penalty import deviance_plot, path_plot
from core.design.coding import Numeric
from core.errors import listed
from core.evaluate.assessment import Assessment
from core.evaluate.response import Response, codings_by_column, response_to
from core.explain.class_sheets import proportional_odds_sheet, proportional_odds_verdict
from core.explain.effects import effects, equation_terms, equation_text, odds_name
from core.explain.glossary import GLOSSARY
from core.explain.model_sheets import coefficient_sheet, estimates_sheet, fit_sheet, r2_sheet, residual_sheet
from core.explain.names import event_name
from core.explain.numbers import interval_name, plain
from core.explain.penalty import path_frame, penalty_verdict
from core.explain.scored_on import ON_ROWS, on_population
from core.jobs import Progress
from core.model.fitted import Model
from core.model.methods import MULTINOMIAL
from core.model.proportional import proportional_odds
from core.web.markup import equation_html
from core.workspace.remedies import Refit
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..remedies import remedy_button
from ..runtime.background import required, when_ready
from ..runtime.cache import cached
from ..widgets import button, scoped
from .editing import edit_spec


def estimates(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    table = when_ready(
        ("coefficients", assessment),
        lambda _: coefficient_sheet(model, with_rows=True),
        "Working out the intervals",
    )
    if table is None:
        show.sheet(estimates_sheet(model))
        return
    above = st.container()  # filled last: the browser takes longer over the chart than over all the rest
    show.sheet(table)
    if model.has_textbook_errors:
        button(
            "Use the textbook errors",
            edit_spec,
            saved,
            lambda spec: replace(spec, errors="model"),
            help="Tests and intervals as in R's summary(lm). Change back under Errors and intervals.",
            type="tertiary",
            icon=":material/swap_horiz:",
        )
    _in_words(model)
    forest = cached(("forest", assessment, saved.colour), lambda: forest_plot(model, saved.colour))
    if forest:
        with above:
            show.chart(forest, "Forest plot of the effects")


def _in_words(model: Model) -> None:
    if sentences := [effect.sentence for effect in effects(model)]:
        show.heading(
            "In words"
            if len(model.spec.predictors) == 1
            else "In words, with the other predictors held fixed"
        )
        show.bullets(sentences)
    show.heading("Equation")
    if model.method.single_score:
        st.html(equation_html(equation_terms(model), model.method.scale, event_name(model.spec)))
    else:
        levels = model.cases.classes[1:]
        show.bullets(
            f"Log-odds of {odds_name(model, level)} = {equation_text(model, level)}" for level in levels
        )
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

        def trace(_: Progress) -> tuple[Response, go.Figure]:
            response = response_to(model, column)
            return response, response_plot(model, response, saved.colour, with_rows=True)

        response, figure = required(("curve", assessment, column, saved.colour), trace, "Drawing the curve")
        show.chart(figure, "Fitted curve over the data")
        held = listed(f"{name} = {_shown(model, name, value)}" for name, value in response.held.items())
        others = (
            f" The curve holds the other predictors at their median or commonest level: {held}. The observed "
            "rates mix all rows, so they need not lie on it."
            if held
            else ""
        )
        banded = model.has_errors and model.method.single_score
        interval = f", with the curve's {interval_name(model.spec.confidence)}" if banded else ""
        where = on_population(assessment.train) if model.method.single_score else ON_ROWS["train"]
        show.note(f"{where}{interval}.{others}")
    if model.method.single_score:
        _histograms(assessment)
    elif not model.spec.predictors:
        show.note("Add a predictor to see how the classes' probabilities follow it.")


def _histograms(assessment: Assessment) -> None:
    model = assessment.model
    show.heading("Fitted values")
    scores = {"Fitted probability": assessment.train.probability}
    if model.method.scale != "probability":
        scores = {f"Fitted {model.method.scale}": model.fitted_linear} | scores
    figures = required(
        ("histograms", assessment),
        lambda _: [score_histogram(model, values, title) for title, values in scores.items()],
        "Counting the fitted values",
    )
    for place, title, figure in zip(st.columns(len(scores)), scores, figures, strict=True):
        with place:
            show.chart(figure, f"Histogram: {title.lower()}")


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
    if assessment.model.method.single_score:
        show.sheet(residual_sheet(assessment.model))


def penalty(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    (path,) = required(("path", assessment), lambda _: (model.path,), "Tracing the penalty's path")
    if path is None or len(model.params) == 1:
        show.note("Add a predictor to see how the penalty shrinks it.")
        return
    show.answer(penalty_verdict(model, path))
    show.chart(path_plot(model, path), "Coefficients at each penalty")
    if path.folds:
        show.chart(deviance_plot(model, path, saved.colour), "Cross-validated deviance at each penalty")
        show.note(f"Lower is better. The band is one standard error over {path.folds} folds.")
    show.download("Download the path", lambda: path_frame(model, path), "Penalty path")


def odds_at_cuts(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    check = required(
        ("proportional odds", assessment), lambda _: proportional_odds(model), "Fitting each cut"
    )
    show.answer(proportional_odds_verdict(check))
    show.note(GLOSSARY["proportional_odds"].help)
    if check.matters:
        free = replace(saved.spec, method=MULTINOMIAL.name, levels=model.cases.classes)
        remedy_button(Refit("Refit as a multinomial model", "multinomial", free))
    show.sheet(proportional_odds_sheet(model, check))
