"""Imputed values against those observed, one small panel a column."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..infer.imputation import ImputedColumn
from ..table.naming import Naming
from .axes import named_ticks
from .style import NON_EVENT_COLOUR, faded, model_colour, new_figure, wrapped

MOST_PANELS = 12
_ACROSS = 2
_PANEL_HEIGHT = 190


def imputed_plot(columns: Sequence[ImputedColumn], naming: Naming, colour: int) -> go.Figure:
    columns = columns[:MOST_PANELS]
    across, shade = min(len(columns), _ACROSS), model_colour(colour)
    down = math.ceil(len(columns) / across)
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.16, "ygap": 0.42}
    figure = new_figure(height=70 + _PANEL_HEIGHT * down, grid=grid, bargap=0.25)
    for place, one in enumerate(columns, 1):
        axis = str(place) * (place > 1)
        for shares, name, tint in zip(
            one.shares, ("Observed", "Imputed"), (NON_EVENT_COLOUR, shade), strict=True
        ):
            figure.add_trace(
                _trace(one, shares, tint).update(
                    name=name,
                    legendgroup=name,
                    showlegend=place == 1,
                    xaxis=f"x{axis}",
                    yaxis=f"y{axis}",
                    hovertemplate="%{y:.1%}",
                )
            )
        levels = [naming.level(one.name, level) for level in one.levels]
        x = {
            "title": {"text": wrapped(naming.full(one.name), 30), "standoff": 6},
            "automargin": True,
            "zeroline": False,
        }
        figure.update_layout(
            {
                f"xaxis{axis}": x | (named_ticks(levels, 16) if levels else {}),
                f"yaxis{axis}": {"tickformat": ".0%", "automargin": True, "rangemode": "tozero", "nticks": 4},
            }
        )
    return figure


def _trace(column: ImputedColumn, shares: np.ndarray, colour: str) -> go.Bar | go.Scatter:
    if column.levels:
        return go.Bar(x=list(range(len(shares))), y=shares, marker_color=colour)
    edges = (column.edges * 86_400).astype("datetime64[s]") if column.is_date else column.edges
    return go.Scatter(
        x=edges.repeat(2),
        y=np.r_[0, shares.repeat(2), 0],
        mode="lines",
        line={"color": colour, "width": 2},
        fill="tozeroy",
        fillcolor=faded(colour, 0.18),
    )
