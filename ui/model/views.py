"""The Model page's results, and the controls in their tabs."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.evaluate.assessment import Assessment
from core.explain.model.model_sheets import estimates_sheet
from core.infer.linked_columns import moved_columns
from core.model.methods import MULTINOMIAL
from core.sections.curve import CURVE
from core.sections.estimates import ESTIMATES
from core.sections.forest import FOREST
from core.sections.proportional_odds import PROPORTIONAL_ODDS
from core.sections.subject import Subject
from core.workspace.remedies import Refit
from core.workspace.workspace import SavedModel, Workspace

from .. import rewording, sections, show
from ..effects.view import effects
from ..remedies import remedy_button
from ..widgets import button, scoped
from . import headline
from .code import code
from .editing import edit_spec
from .options import fold


def results(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    """The finding and its picture stand first but are drawn last: the estimates must not wait for them."""
    subject = sections.subject_of(workspace, {saved.name: assessment})
    top = st.container()
    places: list[DeltaGenerator] = []  # for the picture, while its tab is open
    _tabs(saved, subject, places)
    with top:
        found = headline.finding(subject)
    if found and places:
        with places[0]:
            headline.pictures(subject, found)


def _tabs(saved: SavedModel, subject: Subject, places: list[DeltaGenerator]) -> None:
    workspace, assessment = subject.workspace, subject.main
    views = {
        ESTIMATES.title: partial(_estimates, saved, subject, places),
        "Effects": partial(effects, saved, subject),
        CURVE.title: partial(_curve, subject),
        "Code": partial(code, workspace, saved, assessment),
    }
    if not CURVE.offered(subject):
        del views[CURVE.title]
    if PROPORTIONAL_ODDS.offered(subject):
        views[PROPORTIONAL_ODDS.title] = partial(_odds_at_cuts, saved, subject)
    sections.tabs("model", subject, views)


def _estimates(saved: SavedModel, subject: Subject, places: list[DeltaGenerator]) -> None:
    def offer_textbook_errors() -> None:
        if subject.model.has_textbook_errors:
            button(
                "Use the textbook errors",
                edit_spec,
                saved,
                lambda spec: replace(spec, errors="model"),
                help="Tests and intervals as in R's summary(lm). Change back under Errors and intervals.",
                type="tertiary",
                icon=":material/swap_horiz:",
            )

    places.append(st.container())
    with st.container():  # progress bars come and go in here, and the table keeps its place
        housekeeping = headline.figures(subject)
    with st.container(gap="xsmall"):
        if not sections.draw(ESTIMATES, subject, {"errors": offer_textbook_errors}):
            show.sheet(estimates_sheet(subject.model))
            return
        if subject.model.spec.terms and (forest := fold("Forest plot of every coefficient")).open:
            with forest:
                sections.draw(FOREST, subject)
        if housekeeping:
            with st.expander("Notes on the cross-validation"):
                rewording.notices(housekeeping)


def _curve(subject: Subject) -> None:
    if predictors := moved_columns(subject.model):
        key = scoped("curve along")
        column = st.selectbox(
            "Fitted curve along",
            predictors,
            format_func=subject.model.naming.column,
            key=key,
            width=300,
            persist_state="session",
        )
        subject = subject.selecting(predictor=column)
    sections.draw(CURVE, subject)


def _odds_at_cuts(saved: SavedModel, subject: Subject) -> None:
    def offer_refit() -> None:
        free = replace(saved.spec, method=MULTINOMIAL.name, levels=subject.model.cases.classes)
        remedy_button(Refit("Refit as a multinomial model", "multinomial", free))

    sections.draw(PROPORTIONAL_ODDS, subject, {"remedy": offer_refit})
