"""The Calibration tab: are the probabilities honest?"""

from functools import partial

import streamlit as st

from core.charts.calibration import calibration_plot
from core.errors import quoted
from core.evaluate.calibration import Calibration, calibrations
from core.evaluate.scores import Scores
from core.explain.validation_sheets import calibration_bins_sheet, calibration_sheet, calibration_verdict
from core.jobs import Progress
from core.workspace import Workspace

from .. import results, show
from ..background import required
from ..latest import keep_only
from .judged import Judged, legend, pick_rows


def view(workspace: Workspace, judged: Judged) -> None:
    name, colours = judged.leader, results.colours(workspace)
    leading = {rows: _calibrated(judged, name, rows) for rows in judged.row_sets}
    show.answer(calibration_verdict(name, leading))
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(judged, colours)
        rows = pick_rows(judged.scores[name], "calibration rows")
    drawn = {other: _calibrated(judged, other, rows) for other in judged.scores}
    picture, table = st.columns([5, 4], gap="medium")
    with picture:
        show.chart(calibration_plot(drawn, colours), "Calibration curve")
        whose = " The band and points are the first model's." if len(drawn) > 1 else ""
        show.note(
            "Honest probabilities follow the grey diagonal. The curve is smoothed, with its confidence band; "
            f"each point is a tenth of the rows.{whose}"
        )
    with table:
        show.sheet(calibration_sheet(leading, name))
    with st.expander("The points as a table"):
        show.sheet(calibration_bins_sheet(leading[rows], rows))


def _calibrated(judged: Judged, name: str, rows: str) -> Calibration:
    scores = judged.scores[name][rows]
    keep_only(key := ("calibration", (judged.fitted[name], rows), scores))
    return required(key, partial(_worked_out, rows, scores), f"Working out the calibration of {quoted(name)}")


def _worked_out(rows: str, scores: Scores, progress: Progress) -> Calibration:
    found = calibrations({rows: scores})[rows]
    _ = found.figures
    progress(0.5)
    _ = found.curve
    return found
