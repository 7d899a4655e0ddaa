"""The controls of the Curves and Calibration tabs."""

import streamlit as st

from core.evaluate.assessment import SECOND_FILE
from core.evaluate.scores import Scores
from core.explain.scored_on import set_name
from core.sections.calibration import CALIBRATION
from core.sections.roc import ROC
from core.workspace.workspace import Workspace

from .. import results, rewording, sections
from ..widgets import scoped
from . import updating
from .scores import ModelScores, legend, pick_rows


def curves(workspace: Workspace, scored: ModelScores) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(scored, results.colours(workspace))
        subject = scored.subject(workspace).selecting(row_sets=tuple(_row_sets(scored.scores[scored.leader])))
    sections.draw(ROC, subject, {"folds": lambda: rewording.notices(scored.fold_notices)}, answer)


def calibration(workspace: Workspace, scored: ModelScores) -> None:
    answer, subject = st.container(), scored.subject(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(scored, results.colours(workspace))
        rows = pick_rows(scored.scores[scored.leader], "calibration rows")
    if rows in SECOND_FILE:
        with st.container():
            updating.recalibration(workspace, scored, beside_curve=True)
    sections.draw(CALIBRATION, subject.selecting(rows=rows), answer=answer)


def _row_sets(scores: dict[str, Scores]) -> list[str]:
    offered = list(scores)
    if len(offered) == 1:
        return offered
    picked = st.segmented_control(
        "Rows",
        offered,
        selection_mode="multi",
        default=offered,
        format_func=lambda rows: set_name(scores[rows]),
        key=scoped(f"curve rows {offered}"),
        label_visibility="collapsed",
        size="small",
    )
    return [rows for rows in offered if rows in picked] or offered
