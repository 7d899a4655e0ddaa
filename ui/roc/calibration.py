"""The Calibration tab: are the probabilities honest?"""

from functools import partial

import streamlit as st

from core.charts.calibration import calibration_plot
from core.errors import quoted
from core.evaluate.calibration import Calibration, calibrations
from core.evaluate.scores import Scores
from core.explain.scored_on import models_note
from core.explain.validation_sheets import calibration_bins_sheet, calibration_sheet, calibration_verdict
from core.jobs import Progress
from core.workspace.workspace import Workspace

from .. import results, show
from ..runtime.background import required
from ..runtime.latest import keep_only
from .scores import ModelScores, legend, pick_rows


def view(workspace: Workspace, scored: ModelScores) -> None:
    name, colours = scored.leader, results.colours(workspace)
    leading = {rows: _calibrated(scored, name, rows) for rows in scored.row_sets}
    show.answer(calibration_verdict(name, leading))
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(scored, colours)
        rows = pick_rows(scored.scores[name], "calibration rows")
    drawn = {other: _calibrated(scored, other, rows) for other in scored.scores}
    picture, table = st.columns([5, 4], gap="medium")
    with picture:
        show.chart(calibration_plot(drawn, colours), "Calibration curve")
        whose = " The band and points are the first model's." if len(drawn) > 1 else ""
        weighting = models_note({other: [one.scores] for other, one in drawn.items()})
        show.note(
            "Honest probabilities follow the grey diagonal. The curve is smoothed, with its confidence band; "
            f"each point is a tenth of the rows.{whose} {weighting}"
        )
    with table:
        show.sheet(calibration_sheet(leading, name))
    with st.expander("The points as a table"):
        show.sheet(calibration_bins_sheet(leading[rows]))


def _calibrated(scored: ModelScores, name: str, rows: str) -> Calibration:
    scores = scored.scores[name][rows]
    keep_only(key := ("calibration", (scored.fitted[name], rows), scores))
    return required(key, partial(_computed, rows, scores), f"Working out the calibration of {quoted(name)}")


def _computed(rows: str, scores: Scores, progress: Progress) -> Calibration:
    found = calibrations({rows: scores})[rows]
    _ = found.figures
    progress(0.5)
    _ = found.curve
    return found
