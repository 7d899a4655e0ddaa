"""The caterpillar plot: each group's intercept with its interval, from the lowest to the highest."""

from __future__ import annotations

import pandas as pd
import plotly.graph_objects as go

from ..arrays import evenly_spaced
from .axes import wrapped_apart
from .guides import horizontal
from .style import WARM_COLOUR, faded, literal, model_colour, new_figure, whiskers

MOST_DRAWN = 400
_MOST_NAMED = 30


def caterpillar_plot(groups: pd.DataFrame, column: str, colour: int) -> go.Figure:
    """`groups` is from `each_group`. Of very many, evenly spaced ranks are drawn, both ends included."""
    shown = groups.iloc[evenly_spaced(len(groups), MOST_DRAWN)]
    named = len(groups) <= _MOST_NAMED
    ticks = {
        "tickvals": list(shown.index + 1),
        "ticktext": wrapped_apart(shown.group, 16, 1),
    }
    figure = new_figure(
        column if named else f"{column}, in rank order",
        "Log-odds against a typical group",
        340,
        xaxis={"showgrid": False, **(ticks if named else {})},
        shapes=[horizontal(0)],
    )
    apart = (shown.low > 0) | (shown.high < 0)
    for part, name, shade, symbol in (
        (shown[~apart], "Could be typical", model_colour(colour), "circle"),
        (shown[apart], "Interval excludes 0", WARM_COLOUR, "diamond"),
    ):
        figure.add_scatter(
            x=part.index + 1,
            y=part.intercept,
            error_y=whiskers(
                part.intercept, part.low, part.high, faded(shade, 0.8 if named else 0.3), 1 + named
            ),
            mode="markers",
            marker={"color": shade, "size": 9 if named else 4, "symbol": symbol},
            name=name,
            text=[literal(one) for one in part.group],
            hovertemplate="%{text}: %{y:.2f}<extra></extra>",
        )
    return figure
