"""How well the scores rank: the ROC and precision-recall curves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
import plotly.graph_objects as go

from ..charts.curves import curve_plot, line_style
from ..evaluate.assessment import ROW_SETS
from ..evaluate.curves import coordinates
from ..evaluate.scores import Scores
from ..explain.evaluate.evaluation_sheets import auc_sheet
from ..explain.names import class_levels
from ..explain.numbers import cutoff_text
from ..explain.rows_shown import scored_rows
from ..explain.scored_on import models_note, set_rows
from ..explain.verdicts import ranking_verdict
from .blocks import Aggregate, Answer, Block, Chart, Download, Slot
from .section import Section
from .subject import ByModel, Subject

_STYLE_NAMES = {"dot": "Dotted", "dash": "Dashed"}


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    scores, shown = subject.overlaid, subject.selection.row_sets or tuple(subject.scores)
    drawn = {name: {rows: sets[rows] for rows in shown} for name, sets in scores.items()}
    dots = f"Dots mark the cutoff, {cutoff_text(subject.cutoff)}; the grey line is guessing."
    weighting = models_note({name: sets.values() for name, sets in drawn.items()}, "Precisions")
    yield Answer(ranking_verdict(subject.name, subject.scores, class_levels(subject.model)))
    yield Aggregate(
        Chart(
            partial(_curves, subject, drawn),
            ["ROC curves", "Precision-recall curves"],
            f"The ROC curve (left) and precision against sensitivity (right). {dots} {weighting}",
            headings=["ROC curve", "Precision and recall"],
            rows=f"{scored_rows(subject.assessments, drawn)} {dots}",
        )
    )
    if subject.medium == "page":
        note = f"{_line_styles(drawn[subject.name])} {dots} Hover for any point's cutoff. {weighting}"
        points = sum(len(one.thresholds.tp) for sets in scores.values() for one in sets.values())
        yield Download("Coordinates", partial(_coordinates, scores), "ROC coordinates", 10 * points, note)
        yield Slot("folds")
        yield auc_sheet(scores, subject.colours)


def _curves(subject: Subject, drawn: ByModel) -> list[go.Figure]:
    if subject.medium == "page":
        return [curve_plot(kind, drawn, subject.colours, subject.cutoff) for kind in ("roc", "precision")]
    # One model, so the legend names only the rows.
    roc, precision = (
        curve_plot(kind, {"": drawn[subject.name]}, {"": subject.colour}, subject.cutoff)
        for kind in ("roc", "precision")
    )
    return [roc.update_layout(showlegend=True), precision]


def _line_styles(shown: Mapping[str, Scores]) -> str:
    *broken, solid = shown
    styles = {solid: "Solid"} | {rows: _STYLE_NAMES[line_style(rows)] for rows in broken}
    return " ".join(f"{style}: {set_rows(shown[rows])}." for rows, style in styles.items())


def _coordinates(scores: ByModel) -> pd.DataFrame:
    parts = {
        (name, ROW_SETS[one.row_set]): coordinates(one.thresholds).assign(
            precision=coordinates(one.population)["precision"],
            **({"prevalence": one.prevalence} if one.reweighted else {}),
        )
        for name, sets in scores.items()
        for one in sets.values()
    }
    return pd.concat(parts, names=["model", "rows"]).reset_index(["model", "rows"])


ROC = Section(
    name="roc",
    title="Curves",
    order=500,
    pages=("roc",),
    chapter="performance",
    offered=lambda subject: subject.model.method.single_score,
    why_not=lambda subject: subject.model.method.why_no_probability,
    blocks=_blocks,
)
