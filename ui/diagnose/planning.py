"""The sample-size calculator, which needs no data."""

import streamlit as st

from core.diagnose.sample_size import MOST_PARAMETERS, Plan, plan
from core.errors import InputError
from core.explain.diagnose.sample_size import plan_sentence, plan_sheet
from core.sections.sample_size import SAMPLE_SIZE
from core.sections.subject import Subject

from .. import sections, show


def judged(subject: Subject) -> None:
    """Folded, so that only someone who means to predict meets it."""
    fold = st.expander(
        "Enough data to predict new cases?", key=f"riley {subject.name}", on_change="rerun", type="compact"
    )
    if not fold.open:
        return
    with fold:
        if why := SAMPLE_SIZE.why_not(subject):
            show.note(why)
            calculator("Plan a sample size")
        elif found := sections.result_when_ready(SAMPLE_SIZE, subject):
            sections.draw(SAMPLE_SIZE, subject)
            calculator("Plan with other numbers", *found)


def calculator(label: str, like: Plan | None = None) -> None:
    """Folded. It starts from `like`, the plan of a fitted model."""
    key = f"plan {hash(like)}"
    fold = st.expander(label, key=key, on_change="rerun", type="compact")
    if not fold.open:
        return
    with fold:
        with st.container(horizontal=True):
            parameters = st.number_input(
                "Parameters",
                1,
                MOST_PARAMETERS,
                like.parameters if like else 10,
                key=f"{key} parameters",
                width=170,
                help="The coefficients of every candidate predictor: one for a number, and one less than "
                "its levels for a category.",
            )
            share = max(round(100 * like.prevalence, 1), 0.1) if like else 20.0
            percent = st.number_input(
                "Event rate (%)", value=share, step=1.0, format="%g", key=f"{key} rate", width=170
            )
            measure = st.selectbox(
                "Expected fit",
                ["AUC", "Cox-Snell R²", "Not known"],
                1 if like else 0,
                key=f"{key} measure",
                width=170,
                help="Take it from an earlier model of the same outcome, as validated.",
            )
            usual = {"AUC": 0.75, "Cox-Snell R²": float(f"{like.r2:.3g}") if like else 0.1}
            fit = None
            if measure in usual:
                fit = st.number_input(
                    measure, value=usual[measure], step=0.01, format="%g", key=f"{key} {measure}", width=170
                )
        if not 0 < percent < 100:
            show.error("The event rate must lie between 0% and 100%.")
            return
        try:
            found = plan(parameters, percent / 100, *((None, fit) if measure == "AUC" else (fit, None)))
        except InputError as error:
            show.error(str(error))
            return
        show.answer(plan_sentence(found))
        show.sheet(plan_sheet(found), key="planned")
