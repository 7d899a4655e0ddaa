"""The Diagnose page's verdict list: each line opens to its picture, remedies and table."""

from collections.abc import Callable
from typing import Any, NoReturn

import plotly.graph_objects as go
import streamlit as st

from core.charts.diagnosis import check_figures
from core.charts.style import model_colour
from core.diagnose.influence import Influence
from core.diagnose.remedies import without_rows
from core.errors import InputError, counted
from core.evaluate.assessment import Assessment
from core.explain.diagnose.diagnosis import STATUS_NAMES, Verdict
from core.explain.diagnose.diagnosis_sheets import MOST_LISTED, check_sheet, row_sheet
from core.explain.rows_shown import fitted_rows
from core.model.fitted import Model
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..remedies import refusal, remedy_button, remedy_buttons
from ..rewording import worded
from ..runtime import inbox
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound, scoped

# By status: a colour, and an icon that says the same without it.
_BADGES = {
    "warning": ("orange", "warning"),
    "note": ("blue", "info"),
    "fine": ("green", "check"),
    "skipped": ("gray", "remove"),
}

_FIGURES: Topic[dict[str, go.Figure]] = Topic()


def verdict_line(
    finding: Verdict,
    assessment: Assessment,
    saved: SavedModel,
    sample_size: Callable[[], None],
    *,
    first: bool,
) -> None:
    """Only the first warning starts open, so that the whole list stays in view."""
    status = finding.check.status
    colour, icon = _BADGES[status]
    badge = f":{colour}-badge[:material/{icon}: {STATUS_NAMES[status]}]"
    # Each fit has its own widgets, so that a changed model opens on its own warnings.
    key = scoped(f"{finding.key} {hash(assessment.model.spec)} {status}")
    line = st.expander(
        f"{badge} **{finding.title}** {show.code(worded(finding.sentence))}",
        expanded=first and status == "warning",
        key=f"line {key}",
        on_change="rerun",
    )
    if line.open:
        with line:
            _details(finding, assessment, saved, key)
            if finding.key == "events":
                sample_size()


def _details(finding: Verdict, assessment: Assessment, saved: SavedModel, key: str) -> None:
    check, model, colour = finding.check, assessment.model, model_colour(saved.colour)
    figures = when_ready(
        _FIGURES.key(assessment, check, colour),
        lambda _: check_figures(check, model, colour),
        "Drawing the picture",
    )
    if figures is None:
        return
    if not figures:
        show.note(finding.guide)
        return
    picture, beside = st.columns([5, 2], gap="medium")
    with beside:
        remedy_buttons(check.remedies, finding.key)
        caption = next(iter(figures))
        if len(figures) > 1:
            caption = st.selectbox("Show", list(figures), key=f"picture {key}")
        show.note(finding.guide)
    rows = f"{fitted_rows({saved.name: assessment})} {finding.guide}"
    if isinstance(check, Influence):
        with picture:
            chart = f"{finding.title} of {saved.name}"
            _clickable_rows(figures[caption], chart, rows, f"row {key}")
        _chosen_row(check, model, f"row {key}")
    else:
        with picture:
            show.chart(figures[caption], f"{finding.title}: {caption}", rows)
    if sheet := check_sheet(check, model):
        with st.expander("The numbers", type="compact"):
            show.sheet(worded(sheet))


def _clickable_rows(figure: go.Figure, name: str, rows: str, key: str) -> None:
    def choose(chart: Any) -> None:
        if points := chart.selection.points:
            st.session_state[key] = int(points[0]["customdata"][0]) - 1

    show.chart(figure, name, rows, on_select=inbox.callback(f"chart {name}", choose), selection_mode="points")


def _chosen_row(check: Influence, model: Model, key: str) -> None:
    """The list does from the keyboard what a click on the picture does."""
    rows = check.rows.set_index("row_id")
    clicked = [st.session_state[key]] if st.session_state.get(key) in rows.index else []
    options = dict.fromkeys([*check.influential[:MOST_LISTED], *rows.index[:MOST_LISTED].tolist(), *clicked])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row_id = bound(
            st.selectbox,
            "Click a dot, or choose a row",
            next(iter(clicked or options)),
            lambda row: st.session_state.update({key: row}),
            options=list(options),
            format_func=lambda row: f"Row {row + 1}",
            key=key,
            width=230,
        )
        remedy_button(without_rows(model.spec, (row_id,)), "chosen row")
    show.sheet(row_sheet(model, row_id))
    if (individuals := rows.individuals[row_id]) > 1:
        show.note(f"This row stands for {counted(individuals, 'case')}, and the refit leaves them all out.")


def not_fitted(workspace: Workspace, saved: SavedModel, error: InputError) -> NoReturn:
    refusal(workspace, saved, error)
    show.link("model", "Change it on the Model page")
    st.stop()
