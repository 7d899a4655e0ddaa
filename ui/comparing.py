"""The Compare page's models side by side."""

import streamlit as st

from core.charts.comparison import delta_aic_plot
from core.compare.comparison import compare
from core.explain.comparison_sheets import journal_sheet, nested_sheet
from core.explain.numbers import STAR_LEVELS
from core.explain.verdicts import comparison_verdict
from core.workspace import SavedModel, Workspace

from . import results, show
from .background import required

_STAR_NAMES = {"R": "0.05, 0.01, 0.001 (R)", "economics": "0.1, 0.05, 0.01 (economics)"}


def side_by_side(workspace: Workspace, models: list[SavedModel]) -> None:
    assessments = results.assessed_all(workspace, models)
    if len(assessments) < 2:
        show.answer("A comparison needs two models or more.")
        show.link("model", "Duplicate a model or drop a term on the Model page")
        return
    comparison = required(
        ("comparison", tuple(assessments.items())), lambda _: compare(assessments), "Comparing the models"
    )
    colours = results.colours(workspace)
    show.answer(comparison_verdict(comparison))
    show.notices(comparison.notices)
    if len(comparison.ranked) > 1:
        show.chart(delta_aic_plot(comparison, colours), "Difference in AIC from the best model")
    levels = STAR_LEVELS[st.session_state.get("star levels") or "R"]
    key = ("journal", comparison, workspace.cutoff, tuple(colours.items()), levels)
    show.sheet(
        required(
            key,
            lambda _: journal_sheet(comparison, workspace.cutoff, colours, levels),
            "Working out the tests",
        )
    )
    st.radio(
        "Stars at p below",
        list(STAR_LEVELS),
        format_func=_STAR_NAMES.__getitem__,
        key="star levels",
        horizontal=True,
        persist_state="session",
    )
    tests = nested_sheet(comparison, colours)
    if tests.rows:
        show.sheet(tests)
    else:
        show.note("There is no likelihood-ratio test: none of these models contains another of its kind.")
