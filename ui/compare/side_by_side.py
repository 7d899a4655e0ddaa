"""The Compare page's models side by side."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from core.compare.comparison import Comparison
from core.evaluate.validation import Validation
from core.explain.numbers import STAR_LEVELS
from core.jobs import Progress
from core.sections.comparison import COMPARISON
from core.workspace.workspace import SavedModel, Workspace

from .. import results, sections, show
from ..runtime.background import when_ready
from ..runtime.cache import Topic

_STAR_NAMES = {"R": "0.05, 0.01, 0.001 (R)", "economics": "0.1, 0.05, 0.01 (economics)"}

_FOLDED: Topic[Comparison] = Topic()


def side_by_side(workspace: Workspace, models: list[SavedModel]) -> None:
    assessments = results.assessed_all(workspace, models)
    stars, as_ratios = st.session_state.get("star levels") or "R", st.session_state.get("compared as ratios")
    subject = sections.subject_of(workspace, assessments, stars=stars, odds_ratios=bool(as_ratios))
    if why := COMPARISON.why_not(subject):
        show.answer(why)
        show.link("model", "Duplicate a model or drop a term on the Model page")
        return
    if (found := sections.result_when_ready(COMPARISON, subject)) is None:
        return
    with st.container():  # a progress bar comes and goes in here
        comparison = _with_folds(*found, replace(workspace.validation, draws=0), tuple(assessments.items()))
    sections.draw(
        COMPARISON, subject, {"stars": _star_picker, "odds ratios": _ratio_switch}, result=comparison
    )
    sections.draw_each(
        (one for one in sections.on_page("compare", subject) if one is not COMPARISON), subject
    )


def _ratio_switch() -> None:
    st.toggle("Show odds ratios", key="compared as ratios", persist_state="session")


def _star_picker() -> None:
    st.radio(
        "Stars at p below",
        list(STAR_LEVELS),
        format_func=_STAR_NAMES.__getitem__,
        key="star levels",
        horizontal=True,
        persist_state="session",
    )


def _with_folds(comparison: Comparison, validation: Validation, fitted: Hashable) -> Comparison:
    """Cross-validated once that is ready, unless there are test rows."""
    # Only the latest is kept: on common rows, it holds a second fit of every model.
    key = _FOLDED.latest(None, comparison, validation, fitted)
    if all(entry.assessment.held_out for entry in comparison.entries):
        return comparison

    def work(progress: Progress) -> Comparison:
        folded = comparison.cross_validated(validation, progress)
        for entry in folded.entries:
            results.with_figures(entry.assessment)
        return folded

    return when_ready(key, work, "Cross-validating") or comparison
