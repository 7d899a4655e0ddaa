"""One figure a subgroup, with its interval, against a line."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ..evaluate.curves import Interval
from .axes import named_rows
from .guides import vertical
from .style import model_colour, new_figure, whiskers


def subgroup_plot(figures: Mapping[str, Interval], line: float, axis: str, colour: int) -> go.Figure:
    figure = new_figure(axis, "", 70 + 30 * len(figures), showlegend=False, margin_t=6)
    value, low, high = zip(*((one.value, one.low, one.high) for one in figures.values()), strict=True)
    places, shade = list(range(len(figures))), model_colour(colour)
    figure.add_scatter(
        x=value,
        y=places,
        error_x=whiskers(value, low, high, shade, 1.5),
        mode="markers",
        marker={"color": shade, "size": 10},
        hovertemplate="%{x:.3f}<extra></extra>",
    )
    if not np.isnan(line):
        figure.add_shape(vertical(line, "solid"))
    return figure.update_yaxes(named_rows(list(figures), 42))
