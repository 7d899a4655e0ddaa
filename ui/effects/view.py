"""Odds ratios, crude beside adjusted, marginal effects and term tests, one at a time."""

import streamlit as st

from core.charts.effects import crude_plot, curve_plot, margins_plot, ratios_plot
from core.evaluate.assessment import Assessment
from core.explain.crude_sheet import crude_sheet
from core.explain.effect_sheets import margins_sheet, ratios_sheet, terms_sheet
from core.explain.effect_verdicts import crude_verdict, margins_verdict, ratios_verdict, terms_verdict
from core.explain.numbers import interval_name
from core.infer.changes import Choices
from core.infer.crude import crude_and_adjusted
from core.infer.margins import marginal_effects
from core.infer.predictor import Predictor, predictors_of
from core.infer.ratios import Ratios, effect_curve, ratios_of
from core.infer.terms import term_tests
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..runtime.background import when_ready
from ..runtime.cache import cached
from ..runtime.latest import keep_only
from .choosing import chosen_predictor


def effects(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    if not model.spec.terms:
        show.answer("This model has no predictors yet. Add one to see its effect.")
        return
    views = {
        "Between values": _ratios,
        "Crude and adjusted": _crude,
        "Percentage points": _margins,
        "Term tests": _terms,
    }
    name = st.segmented_control(
        "Kind of effect",
        list(views),
        default=next(iter(views)),
        required=True,
        key="kind of effect",
        label_visibility="collapsed",
        persist_state="session",
    )
    views[name](workspace, saved, assessment)


def _choices(workspace: Workspace, assessment: Assessment) -> tuple[dict[str, Predictor], Choices]:
    predictors = cached(("predictors", assessment), lambda: predictors_of(assessment.model))
    return predictors, workspace.contrasts.suiting(predictors)


def _ratios(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    predictors, choices = _choices(workspace, assessment)
    predictor = chosen_predictor(saved, predictors, choices)

    def work(_: object) -> tuple[Ratios, Ratios | None]:
        varies = not predictor.levels and predictor.sd > 0
        return ratios_of(predictor, choices), effect_curve(predictor, choices) if varies else None

    if found := when_ready(("ratios", assessment, predictor.name, choices), work, "Working out the effect"):
        ratios, curve = found
        show.answer(ratios_verdict(ratios))
        if ratios.rows:
            figure = curve_plot(curve, saved.colour) if curve else ratios_plot(ratios, saved.colour)
            show.chart(figure, "Effect plot")
            if curve:
                interval = interval_name(assessment.model.spec.confidence)
                shaded = "" if assessment.model.why_no_errors else f" The band is the {interval}."
                show.note(f"Drawn across the middle 98% of the training rows.{shaded}")
            show.sheet(cached(("ratios sheet", ratios), lambda: ratios_sheet(assessment.model, [ratios])))


def _crude(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model, (predictors, choices) = assessment.model, _choices(workspace, assessment)
    with st.expander("Units and baselines"):
        chosen_predictor(saved, predictors, choices)
    keep_only(key := ("crude", assessment, choices))
    found = when_ready(
        key,
        lambda progress: crude_and_adjusted(model, choices, progress),
        "Fitting each predictor alone",
    )
    if found:
        show.answer(crude_verdict(model, found))
        show.chart(crude_plot(model, found, saved.colour), "Crude and adjusted effects")
        show.sheet(crude_sheet(model, found))


def _margins(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    model = assessment.model
    margins = when_ready(
        ("margins", assessment), lambda progress: marginal_effects(model, progress), "Averaging over the rows"
    )
    if margins is None:
        return
    show.answer(margins_verdict(model, margins))
    if margins:
        show.chart(margins_plot(model, margins, saved.colour), "Average marginal effects")
        show.sheet(margins_sheet(model, margins))


def _terms(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    found = when_ready(
        ("term tests", assessment),
        lambda progress: term_tests(assessment.model, progress),
        "Testing each term",
    )
    if found:
        show.answer(terms_verdict(found))
        show.sheet(terms_sheet(found))
