"""Profit against the cutoff, on each set of rows."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from .guides import vertical
from .style import model_colour, new_figure

_DASHES = ("solid", "dot", "dash", "dashdot")


def profit_plot(curves: Mapping[str, pd.DataFrame], best: float, colour: int) -> go.Figure:
    """`curves` are by the rows' name, the most honest last."""
    figure = new_figure("Cutoff", "Profit per case", 320)
    for (name, curve), dash in zip(reversed(list(curves.items())), _DASHES, strict=False):
        figure.add_scatter(
            x=curve["cutoff"],
            y=curve["per_case"],
            mode="lines",
            name=name,
            line={"color": model_colour(colour), "width": 2.2 if dash == "solid" else 1.5, "dash": dash},
            hovertemplate="cutoff %{x:.3~g}: %{y:,.4~g}",
        )
    return figure.add_shape(vertical(best)).update_layout(showlegend=True)
