"""The Compare page's models side by side."""

from dataclasses import replace

import streamlit as st

from core.charts.comparison import delta_aic_plot
from core.charts.model import shared_forest_plot
from core.compare.comparison import Comparison, compare
from core.evaluate.validation import Validation
from core.explain.comparison_sheets import DELONG_NEEDS, delong_sheet, journal_sheet, nested_sheet
from core.explain.numbers import STAR_LEVELS
from core.explain.verdicts import comparison_verdict
from core.jobs import Progress
from core.workspace.workspace import SavedModel, Workspace

from .. import results, show
from ..runtime.background import required, when_ready
from ..runtime.cache import Key
from ..runtime.latest import keep_only

_STAR_NAMES = {"R": "0.05, 0.01, 0.001 (R)", "economics": "0.1, 0.05, 0.01 (economics)"}


def side_by_side(workspace: Workspace, models: list[SavedModel]) -> None:
    assessments = results.assessed_all(workspace, models)
    if len(assessments) < 2:
        show.answer("A comparison needs two models or more.")
        show.link("model", "Duplicate a model or drop a term on the Model page")
        return
    # Only the latest is kept: on common rows, it holds a second fit of every model.
    fitted = tuple(assessments.items())
    keep_only(latest := ("comparison", workspace.table, fitted))
    comparison = required(latest, lambda _: _with_figures(compare(assessments)), "Comparing the models")
    with st.container():  # a progress bar comes and goes in here
        comparison = _with_folds(comparison, replace(workspace.validation, draws=0), fitted)
    colours = results.colours(workspace)
    show.answer(comparison_verdict(comparison))
    show.notices(comparison.notices)
    if len(comparison.ranked) > 1:
        show.chart(delta_aic_plot(comparison, colours), "Difference in AIC from the best model")
    if any(entry.apart for entry in comparison.entries):
        _shared_forest(comparison, colours)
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
        show.note(
            "There is no likelihood-ratio test: it needs one unpenalised model that contains another of its "
            "kind, on the same rows."
        )
    areas = delong_sheet(comparison, colours)
    if areas.rows:
        show.sheet(areas)
    elif not comparison.entries[0].model.method.single_score:
        show.note("There is no DeLong test: it needs one probability a row.")
    else:
        show.note(f"There is no DeLong test of these models' AUCs. {DELONG_NEEDS}")


def _with_figures(comparison: Comparison) -> Comparison:
    for entry in comparison.entries:
        results.with_figures(entry.assessment)
    return comparison


def _with_folds(comparison: Comparison, validation: Validation, fitted: Key) -> Comparison:
    """Cross-validated once that is ready, unless there are test rows."""
    if all(entry.assessment.held_out for entry in comparison.entries):
        return comparison

    def work(progress: Progress) -> Comparison:
        return _with_figures(comparison.cross_validated(validation, progress))

    keep_only(key := ("folds of", comparison, validation, fitted))
    return when_ready(key, work, "Cross-validating") or comparison


def _shared_forest(comparison: Comparison, colours: dict[str, int]) -> None:
    """A sensitivity analysis asks whether the estimates move."""
    first = comparison.entries[0].model.method
    models = {
        entry.name: entry.model
        for entry in comparison.entries
        if (entry.model.method.scale, entry.model.method.ordered) == (first.scale, first.ordered)
    }
    key = ("shared forest", comparison, tuple(colours.items()))
    (figure,) = required(key, lambda _: (shared_forest_plot(models, colours),), "Working out the intervals")
    if figure and len(models) > 1:
        show.chart(figure, "The models' estimates side by side")
