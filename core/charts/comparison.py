"""Pictures that put models side by side."""

from __future__ import annotations

from collections.abc import Mapping

import plotly.graph_objects as go

from ..compare.comparison import Comparison
from ..explain.numbers import fixed
from ..explain.verdicts import TOO_CLOSE
from .axes import named_rows
from .style import GUIDE_COLOUR, model_colour, new_figure


def delta_aic_plot(comparison: Comparison, colours: Mapping[str, int]) -> go.Figure:
    ranked = comparison.ranked
    deltas = [entry.measures["delta_aic"] for entry in ranked]
    shades = [model_colour(colours[entry.name]) for entry in ranked]
    places = list(range(len(ranked)))
    close = {"type": "rect", "x0": 0, "x1": TOO_CLOSE, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    figure = new_figure(
        "ΔAIC (lower is better)",
        height=90 + 28 * len(ranked),
        showlegend=False,
        shapes=[{**close, "fillcolor": GUIDE_COLOUR, "opacity": 0.16, "line": {"width": 0}}],
    )
    figure.add_annotation(
        x=0, y=1, yref="paper", text="too close to call", showarrow=False, xanchor="left", yanchor="bottom"
    )
    figure.add_bar(x=deltas, y=places, orientation="h", width=0.1, marker_color=shades, hoverinfo="skip")
    figure.add_scatter(
        x=deltas,
        y=places,
        mode="markers+text",
        marker={"size": 14, "color": shades},
        text=[f" {fixed(delta)}" for delta in deltas],
        textposition="middle right",
        hoverinfo="skip",
        cliponaxis=False,
    )
    reach = max(*deltas, TOO_CLOSE)
    figure.update_xaxes(range=[-0.02 * reach, 1.3 * reach])
    return figure.update_yaxes(named_rows([entry.name for entry in ranked], 24))
