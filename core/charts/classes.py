"""Pictures of a model of three or more classes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ..evaluate.classes import ClassScores
from ..evaluate.curves import drawn_points
from ..explain.numbers import count, proportion
from .axes import named_ticks, wrapped_apart
from .guides import diagonal
from .style import MODEL_COLOURS, model_colour, new_figure


def confusion_plot(scores: ClassScores, outcome: str) -> go.Figure:
    """Shaded by the share of each observed class."""
    counts = scores.confusion
    totals = counts.sum(axis=1, keepdims=True)
    figure = new_figure(
        f"Predicted {outcome}", f"Observed {outcome}", 150 + 50 * min(len(counts), 10), margin_t=6
    )
    figure.add_heatmap(
        z=np.divide(counts, totals, out=np.zeros_like(counts), where=totals > 0),
        text=[[count(cell) for cell in row] for row in counts],
        texttemplate="%{text}",
        textfont={"size": 16 if len(counts) < 7 else 11, "color": "#14213A"},
        colorscale=[[0, "#EEF3FB"], [1, MODEL_COLOURS[0]]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
        hovertemplate="%{z:.1%} of this observed class<extra></extra>",
    )
    ticks = named_ticks(scores.cases.classes, 18)
    return figure.update_xaxes(**ticks, showgrid=False).update_yaxes(
        **ticks, autorange="reversed", showgrid=False
    )


def class_roc_plot(scores: Mapping[str, ClassScores], solid: str) -> go.Figure:
    """One curve a class against the rest. The row set `solid` is drawn so, and the others dotted."""
    figure = new_figure("1 − specificity", "Sensitivity", 430, shapes=[diagonal("dash")])
    figure.update_xaxes(range=[-0.02, 1.02], showgrid=True).update_yaxes(range=[-0.02, 1.02])
    for rows, one in scores.items():
        names = wrapped_apart(one.against_rest, 24, 1)
        for at, binary in enumerate(one.against_rest.values()):
            table = binary.thresholds
            if not table.events or not table.non_events:
                continue
            drawn = drawn_points(table, min(300, 2000 // len(one.cases.classes)))
            style = {"width": 2.5} if rows == solid else {"width": 1.3, "dash": "dot"}
            figure.add_scatter(
                x=table.fp[drawn] / table.non_events,
                y=table.tp[drawn] / table.events,
                mode="lines",
                line={"color": model_colour(at), **style},
                name=f"{names[at]} ({proportion(binary.auc.value)})",
                legendgroup=str(at),
                showlegend=rows == solid,
                hovertemplate="1 − specificity %{x:.3f}<br>Sensitivity %{y:.3f}",
            )
    return figure
