"""The ROC page's curves."""

import pandas as pd
import streamlit as st

from core.charts.curves import curve_plot, line_style
from core.evaluate.assessment import ROW_SETS
from core.evaluate.curves import coordinates
from core.explain.evaluation_sheets import auc_sheet
from core.explain.numbers import plain
from core.explain.scored_on import models_note
from core.explain.verdicts import ranking_verdict
from core.workspace.workspace import Workspace

from .. import results, show
from ..downloads import download_all
from ..results import ByModel
from ..runtime.background import required
from ..runtime.latest import keep_only
from ..widgets import scoped
from .scores import ModelScores, legend

_STYLE_NAMES = {"dot": "Dotted", "dash": "Dashed"}


def view(workspace: Workspace, scored: ModelScores) -> None:
    colours, scores = results.colours(workspace), scored.scores
    show.answer(ranking_verdict(scored.leader, scores[scored.leader]))
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(scored, colours)
        shown = _row_sets(scored.row_sets)
    drawn = {name: {rows: sets[rows] for rows in shown} for name, sets in scores.items()}
    curves = tuple((name, *sets.items()) for name, sets in drawn.items())
    keep_only(key := ("curves", workspace.table, curves, tuple(colours.items()), workspace.cutoff))
    roc_plot, precision_plot = required(
        key,
        lambda _: [curve_plot(kind, drawn, colours, workspace.cutoff) for kind in ("roc", "precision")],
        "Drawing the curves",
    )
    roc, precision = st.columns(2, gap="medium")
    with roc:
        show.heading("ROC curve")
        show.chart(roc_plot, "ROC curves")
    with precision:
        show.heading("Precision and recall")
        show.chart(precision_plot, "Precision-recall curves")
    *broken, solid = shown
    styles = {solid: "Solid"} | {rows: _STYLE_NAMES[line_style(rows)] for rows in broken}
    lines = " ".join(f"{style}: {ROW_SETS[rows].lower()} rows." for rows, style in styles.items())
    weighting = models_note({name: sets.values() for name, sets in drawn.items()}, "Precisions")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(
            f"{lines} Dots mark the cutoff, {plain(workspace.cutoff)}; the grey line is guessing. "
            f"Hover for any point's cutoff. {weighting}"
        )
        source = tuple((name, *sets.values()) for name, sets in scores.items())
        points = sum(len(one.thresholds.tp) for sets in scores.values() for one in sets.values())
        download_all("Coordinates", lambda: _all_coordinates(scores), "ROC coordinates", 10 * points, source)
    show.notices(scored.fold_notices)
    show.sheet(auc_sheet(scores, colours))


def _row_sets(offered: list[str]) -> list[str]:
    if len(offered) == 1:
        return offered
    picked = st.segmented_control(
        "Rows",
        offered,
        selection_mode="multi",
        default=offered,
        format_func=ROW_SETS.__getitem__,
        key=scoped(f"curve rows {offered}"),
        label_visibility="collapsed",
        size="small",
    )
    return [rows for rows in offered if rows in picked] or offered


def _all_coordinates(scores: ByModel) -> pd.DataFrame:
    parts = {
        (name, ROW_SETS[rows]): coordinates(one.thresholds).assign(
            precision=coordinates(one.population)["precision"],
            **({"prevalence": one.prevalence} if one.reweighted else {}),
        )
        for name, sets in scores.items()
        for rows, one in sets.items()
    }
    return pd.concat(parts, names=["model", "rows"]).reset_index(["model", "rows"])
