"""The look that every chart shares. Colours suit colour-blind readers, in light and dark."""

from __future__ import annotations

import html
import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from ..errors import shortened

MODEL_COLOURS = ("#3B7DDD", "#E08A00", "#00A178", "#CC6FA8", "#8B6FE0", "#4FB3D9", "#A68A3A", "#7A8699")
# Neither red nor green: the event may be a disease, or passing an exam.
EVENT_COLOUR, NON_EVENT_COLOUR = "#9A4FD0", "#8F908C"
WARM_COLOUR = "#E2603F"  # what needs a look, and the high end of a scale
CLASS_COLOURS = (NON_EVENT_COLOUR, EVENT_COLOUR)
GUIDE_COLOUR = "rgba(128, 134, 146, 0.7)"
_CLEAR = "rgba(0, 0, 0, 0)"

LEGEND_WIDTH = 32  # characters. A saved picture's wider font would push longer entries into each other
_TITLE_WIDTH = 46  # characters of an axis title that fit across a phone


def model_colour(index: int) -> str:
    return MODEL_COLOURS[index % len(MODEL_COLOURS)]


def class_colours(count: int) -> list[str]:
    return list(CLASS_COLOURS) if count == 2 else [model_colour(at) for at in range(count)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def literal(text: str) -> str:
    """A user's text for any label: Plotly obeys tags, %{templates} and $maths$."""
    return html.escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def new_figure(x_title: str = "", y_title: str = "", height: int = 360, **layout: Any) -> go.Figure:
    """Axis titles are taken literally, and wrap. Layout given here is far cheaper than `update_layout`."""
    usual: dict[str, dict[str, Any]] = {
        "margin": {"l": 10, "r": 16, "t": 30, "b": 10},
        "xaxis": {
            "title": {"text": wrapped(x_title, _TITLE_WIDTH, 3)},
            "automargin": True,
            "zeroline": False,
        },
        "yaxis": {
            "title": {"text": wrapped(y_title, max(16, (height - 80) // 7))},
            "automargin": True,
            "zeroline": False,
        },
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "modebar": {"bgcolor": _CLEAR, "color": GUIDE_COLOUR, "activecolor": MODEL_COLOURS[0]},
    }
    parts = {name: part | layout.get(name, {}) for name, part in usual.items()}
    clear = dict.fromkeys(("paper_bgcolor", "plot_bgcolor"), _CLEAR)
    return go.Figure(layout={"height": height} | clear | layout | parts)


def wrapped(text: str, width: int, most_lines: int = 2) -> str:
    """As `literal`, on lines of at most `width` characters. What they cannot hold goes from the middle."""
    if len(text) <= width:
        return literal(text)
    room = width * most_lines
    while len(lines := textwrap.wrap(shortened(text, room), width)) > most_lines:
        room -= 2
    return "<br>".join(map(literal, lines))


def whiskers(
    value: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, thickness: float = 2
) -> dict[str, object]:
    """An interval, as a trace's `error_x` or `error_y`."""
    reach = {"array": np.asarray(high) - np.asarray(value), "arrayminus": np.asarray(value) - np.asarray(low)}
    return {**reach, "color": colour, "thickness": thickness, "width": 0}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> go.Scatter:
    """The shaded interval around a line."""
    along = np.asarray(x)
    return go.Scatter(
        x=np.concatenate([along, along[::-1]]),
        y=np.concatenate([np.asarray(low), np.asarray(high)[::-1]]),
        mode="none",
        fill="toself",
        fillcolor=faded(colour, 0.16),
        hoverinfo="skip",
        showlegend=False,
    )
