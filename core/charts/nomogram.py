"""The nomogram: rulers, one above another."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats
from ..errors import shortened
from ..predict.nomogram import LONGEST, Nomogram, round_values
from ..table.naming import Naming
from .axes import kept_apart
from .style import GUIDE_COLOUR, literal, model_colour, new_figure, wrapped

_CHARACTER = 1.35  # points across, at the narrowest that the picture is drawn
_MARGIN = 14  # points, at each end of the axis
_NAME = 22  # characters on a line


def nomogram_plot(found: Nomogram, naming: Naming, event: str, colour: int) -> go.Figure:
    stretch = LONGEST / (found.highest or 1)
    tens, totals = round_values(0, LONGEST), round_values(0, found.highest)
    rulers = [
        ("Points", [f"{one:g}" for one in tens], tens),
        *((naming.full(axis.column), axis.labels, axis.points) for axis in found.axes),
        ("Total points", [f"{one:g}" for one in totals], totals * stretch),
        (f"Probability of {event}", [f"{100 * risk:.4g}%" for risk in found.risks], found.totals * stretch),
    ]
    places = [-float(at) for at in range(len(rulers))]
    figure = new_figure(
        height=40 + 58 * len(rulers),
        showlegend=False,
        xaxis={
            "range": [-_MARGIN, LONGEST + _MARGIN],
            "tickvals": list(tens),
            "ticktext": [""] * len(tens),
            "showgrid": True,
        },
        yaxis={
            "range": [places[-1] - 0.6, 0.6],
            "tickvals": places,
            "ticktext": [wrapped(name, _NAME) for name, _, _ in rulers],
            "showgrid": False,
        },
    )
    for at, (y, (_, labels, x)) in enumerate(zip(places, rulers, strict=True)):
        shade = model_colour(colour) if 0 < at <= len(found.axes) else GUIDE_COLOUR
        figure.add_scatter(
            x=x,
            y=[y] * len(x),
            mode="lines+markers",
            line={"color": shade, "width": 2},
            marker={"color": shade, "size": 6},
            hovertext=list(map(literal, labels)),
            hovertemplate="%{hovertext}"
            + ": %{x:.0f} points" * (0 < at <= len(found.axes))
            + "<extra></extra>",
        )
        texts = _texts(labels, x)
        for side, shown in zip(("top", "bottom"), _fitting(texts, x), strict=True):
            figure.add_scatter(
                x=x[shown],
                y=[y] * len(shown),
                mode="markers+text",
                marker={"size": 8, "color": "rgba(0, 0, 0, 0)"},  # it keeps the text off the line
                text=[literal(texts[one]) for one in shown],
                textposition=f"{side} center",
                textfont={"size": 12},
                cliponaxis=False,
                hoverinfo="skip",
            )
    return figure


def _texts(labels: Sequence[str], x: Floats) -> list[str]:
    """Cut short only where a whole label would leave the picture, or crowd out another."""
    room = 2 * (_MARGIN + np.minimum(x, LONGEST - x)) / _CHARACTER
    apart = kept_apart(labels, lambda label: shortened(label, _NAME))
    short = [apart[label] for label in labels]
    long = [
        label if len(label) <= most else cut for label, most, cut in zip(labels, room, short, strict=True)
    ]
    return max(long, short, key=lambda texts: sum(map(len, _fitting(texts, x))))


def _fitting(texts: Sequence[str], x: Floats) -> tuple[list[int], list[int]]:
    """The labels to put above a ruler and below it, the ends first. One with no room is left to the table."""
    sides: tuple[list[int], list[int]] = ([], [])
    half = np.array([(len(text) + 1) * _CHARACTER / 2 for text in texts])
    order = np.argsort(x, kind="stable").tolist()
    for at in dict.fromkeys([*order[:1], *order[-1:], *order]):
        for side in sides:
            if (np.abs(x[side] - x[at]) >= half[side] + half[at]).all():
                side.append(at)
                break
    return sides
