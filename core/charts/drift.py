"""A scored file against the training rows: two distributions, and the periods of a date column."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from ..evaluate.curves import Interval
from ..explain.evaluate.drift import bin_labels
from ..predict.drift import Shift
from ..predict.periods import Timeline
from ..table.naming import Naming
from .axes import named_ticks
from .style import (
    GUIDE_COLOUR,
    NON_EVENT_COLOUR,
    WARM_COLOUR,
    model_colour,
    new_figure,
    whiskers,
)

_MOST_BARS = 12


def distribution_plot(shift: Shift, label: str, naming: Naming, colour: int, old: str) -> go.Figure:
    """Of many levels, those whose share moved most. `old` is what the training rows are called."""
    shares, names = np.array(shift.shares), bin_labels(shift.training, naming)
    shown = used = np.flatnonzero(shares.any(axis=0))
    if len(used) > _MOST_BARS:
        shown = np.sort(np.argsort(-np.abs(shares[1] - shares[0]), kind="stable")[: _MOST_BARS - 1])
    bars, names = shares[:, shown], [names[at] for at in shown]
    if rest := len(np.setdiff1d(used, shown)):
        bars, names = np.column_stack([bars, 1 - bars.sum(axis=1)]), [*names, f"{rest:,} more"]
    places = list(range(len(names)))
    figure = new_figure(
        "Share of the rows",
        label,
        height=max(110 + 26 * len(names), 220),
        bargap=0.25,
        xaxis={"tickformat": ".0%", "showgrid": True},
        yaxis=named_ticks(names, 30) | {"autorange": "reversed", "showgrid": False},
    )
    for values, name, shade in zip(
        bars, (old, "New rows"), (NON_EVENT_COLOUR, model_colour(colour)), strict=True
    ):
        figure.add_bar(
            x=values, y=places, orientation="h", name=name, marker_color=shade, hovertemplate="%{x:.1%}"
        )
    return figure


def _over_periods(timeline: Timeline, title: str, **y: object) -> go.Figure:
    across = {"type": "category", "showgrid": False, "nticks": 7}
    return new_figure("", title, height=260, showlegend=True, xaxis=across, yaxis=y)


def period_plot(timeline: Timeline, colour: int) -> go.Figure:
    names, shifts = [one.name for one in timeline.periods], [one.score_shift for one in timeline.periods]
    figure = _over_periods(timeline, "The score's PSI", rangemode="tozero")
    figure.add_bar(
        x=names,
        y=[one.psi for one in shifts],
        name="PSI",
        marker_color=[WARM_COLOUR if one.drifted else model_colour(colour) for one in shifts],
        showlegend=False,
        hovertemplate="%{y:.3f}",
    )
    return figure.add_scatter(
        x=names,
        y=[one.limit for one in shifts],
        name="Chance limit",
        mode="lines",
        line={"color": GUIDE_COLOUR, "dash": "dash", "shape": "hvh"},
        hovertemplate="%{y:.3f}",
    )


def auc_plot(timeline: Timeline, colour: int) -> go.Figure:
    areas = [one.performance.auc for one in timeline.periods if one.performance]
    return _over_periods(timeline, "AUC").add_trace(_points(timeline, "AUC", areas, colour, "%{y:.3f}"))


def rate_plot(timeline: Timeline, colour: int) -> go.Figure:
    found = [one.performance for one in timeline.periods if one.performance]
    figure = _over_periods(timeline, "Event rate", tickformat=".0%", rangemode="tozero")
    figure.add_trace(_points(timeline, "Observed", [one.observed for one in found], colour, "%{y:.1%}"))
    return figure.add_scatter(
        x=[one.name for one in timeline.periods],
        y=[one.predicted for one in found],
        name="Predicted",
        mode="lines+markers",
        line={"color": NON_EVENT_COLOUR},
        marker={"size": 5},
        hovertemplate="%{y:.1%}",
    )


def _points(timeline: Timeline, name: str, found: list[Interval], colour: int, hover: str) -> go.Scatter:
    value, low, high = zip(*((one.value, one.low, one.high) for one in found), strict=True)
    return go.Scatter(
        x=[one.name for one in timeline.periods],
        y=value,
        name=name,
        mode="markers",
        marker={"size": 9, "color": model_colour(colour)},
        error_y=whiskers(value, low, high, model_colour(colour)),
        hovertemplate=hover,
    )
