"""ROC and precision-recall curves, models overlaid."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats, Ints
from ..evaluate.curves import drawn_points
from ..evaluate.scores import Scores
from ..evaluate.thresholds import ThresholdTable
from ..explain.scored_on import set_name
from .guides import diagonal, horizontal
from .style import literal, model_colour, new_figure

_POINTS_IN_ALL = 8000


def curve_plot(
    kind: Literal["roc", "precision"],
    scores: Mapping[str, Mapping[str, Scores]],
    colours: Mapping[str, int],
    cutoff: float,
) -> go.Figure:
    """`scores` is by model name, then by row set. The last row set is drawn solid, others broken."""
    is_roc = kind == "roc"
    x_name, y_name = ("1 − specificity", "Sensitivity") if is_roc else ("Sensitivity", "Precision")
    figure = new_figure(x_name, y_name, 430, showlegend=False, margin_t=6)
    figure.update_xaxes(range=[-0.02, 1.02], showgrid=True).update_yaxes(range=[-0.02, 1.02])
    hover = f"cutoff %{{customdata:.4~g}}<br>{x_name} %{{x:.3f}}<br>{y_name} %{{y:.3f}}"
    most = min(2000, _POINTS_IN_ALL // sum(map(len, scores.values())))
    for name, sets in scores.items():
        for at, (rows, one) in enumerate(sets.items(), 1):
            table, solid, shade = one.population, at == len(sets), model_colour(colours[name])
            if not table.events or not table.non_events:
                continue
            label = f"{literal(name)}, {set_name(one).lower()}" if name else set_name(one)
            drawn = drawn_points(table, most)
            x, y = _points(table, drawn, is_roc)
            # Precision holds from the previous sensitivity up to this one, as average precision has it.
            line = {
                "color": shade,
                "width": 2.5 if solid else 1.3,
                "dash": "solid" if solid else line_style(rows),
                "shape": "linear" if is_roc else "vh",
            }
            figure.add_scatter(
                x=x.astype(np.float32),
                y=y.astype(np.float32),
                customdata=table.thresholds[drawn],
                mode="lines",
                line=line,
                name=label,
                hovertemplate=hover,
            )
            x, y = _points(table, table.index([cutoff]), is_roc)
            marker = {
                "color": shade,
                "size": 12 if solid else 8,
                "symbol": "circle" if solid else "circle-open",
                "line_width": 0 if solid else 2,
            }
            figure.add_scatter(
                x=x, y=y, customdata=[cutoff], mode="markers", marker=marker, name=label, hovertemplate=hover
            )
    if is_roc:
        return figure.add_shape(diagonal())
    # Guessing has the event rate as its precision, which is each solid curve's own.
    solid_sets = (list(sets.values())[-1] for sets in scores.values())
    for rate in {round(one.event_rate().value, 12) for one in solid_sets if len(one.cases)}:
        figure.add_shape(horizontal(rate, "solid"))
    return figure


def line_style(rows: str) -> str:
    """Of a row set that is not the last one drawn."""
    return "dot" if rows == "train" else "dash"


def _points(table: ThresholdTable, entries: Ints, is_roc: bool) -> tuple[Floats, Floats]:
    tp, fp = table.tp[entries], table.fp[entries]
    if is_roc:
        return fp / table.non_events, tp / table.events
    with np.errstate(invalid="ignore"):
        precision = tp / (tp + fp)
    if len(entries) > 1:
        precision[0] = precision[1]  # undefined where nothing is flagged; this starts the line at the axis
    return tp / table.events, precision
