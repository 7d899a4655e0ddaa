"""The charts of exploring. Each draws summaries, so its size does not grow with the rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..arrays import Floats
from ..errors import counted
from ..explain.data.explore_sheets import group_names, with_missing_group
from ..explain.numbers import count, fixed, percent
from ..explore.distributions import box_of, density_of
from ..explore.rates import Groups, empirical_logits, event_rates
from ..explore.summary import MissingPattern
from ..explore.view import View
from ..table.naming import NO_LABELS, Naming
from .axes import named_ticks, wrapped_apart
from .guides import horizontal, stroke
from .style import (
    EVENT_COLOUR,
    MODEL_COLOURS,
    NON_EVENT_COLOUR,
    WARM_COLOUR,
    class_colours,
    faded,
    literal,
    new_figure,
    whiskers,
)

_MOST_GAPPY_COLUMNS = 30


def _named_ticks(names: Sequence[str]) -> dict[str, object]:
    return named_ticks(names, 28) | {"showgrid": False}


def box_chart(view: View, name: str) -> go.Figure:
    figure = new_figure(view.table.naming.full(name), height=300, showlegend=False)
    for at, (values, weight) in enumerate(view.by_class(name)):
        if not len(values):
            continue
        box, colour = box_of(values, weight), class_colours(len(view.cases.classes))[at]
        figure.add_box(
            y=[at],
            q1=[box.spread.q1],
            median=[box.spread.median],
            q3=[box.spread.q3],
            lowerfence=[box.whiskers[0]],
            upperfence=[box.whiskers[1]],
            orientation="h",
            width=0.5,
            line_color=colour,
            fillcolor=faded(colour, 0.25),
            hoverinfo="x",
        )
        marker = {"color": faded(colour, 0.6), "size": 6}
        figure.add_scatter(
            x=box.outliers, y=[at] * len(box.outliers), mode="markers", marker=marker, hoverinfo="x"
        )
        if box.thinned:
            figure.update_layout(title={"text": "Outliers are thinned for drawing", "font_size": 12, "x": 1})
    return figure.update_yaxes(_named_ticks(view.class_names))


def density_chart(view: View, name: str) -> go.Figure:
    figure = new_figure(view.table.naming.full(name), "Density", 300, showlegend=True)
    thinning = 1 if len(view.cases.classes) <= 8 else 3  # 3 divides the grid's steps, so its end stays
    for at, members in enumerate(view.by_class(name)):
        grid, density = density_of(*members)
        colour = class_colours(len(view.cases.classes))[at]
        figure.add_scatter(
            x=grid[::thinning],
            y=density[::thinning].astype(np.float32),
            name=wrapped_apart(view.class_names, 42, 1)[at],
            mode="lines",
            line={"color": colour, "width": 2},
            fill="tozeroy",
            fillcolor=faded(colour, 0.2),
            hoverinfo="skip",
        )
    return figure.update_yaxes(showticklabels=False, showgrid=False)


def rate_chart(view: View, name: str, groups: Groups, event: int) -> go.Figure:
    """The dotted line is the rate over all the cases."""
    names, counts = with_missing_group(groups)
    events, totals = counts[:, event], counts.sum(axis=1)
    figure = new_figure(
        view.table.naming.full(name), f"Rate of {view.class_names[event]}", 340, showlegend=False
    )
    _add_intervals(
        figure,
        np.arange(len(names), dtype=float),
        event_rates(events, totals, groups.precision_of(event)),
        _hovers(names, events, totals),
    )
    figure.add_shape(horizontal(events.sum() / totals.sum(), "dot", 1.5))
    ticks = _named_ticks(names)
    if not groups.names:
        ticks["ticktext"] = [bin_name.replace(" to ", " to<br>") for bin_name in names]
    figure.update_xaxes(ticks, range=[-0.5, len(names) - 0.5])
    return figure.update_yaxes(tickformat="~%", rangemode="tozero")


def logit_chart(view: View, name: str, groups: Groups, event: int) -> go.Figure:
    """For a number. The dotted line is straight, and weights each bin by its precision."""
    events, totals, means = groups.counts[:, event], groups.counts.sum(axis=1), groups.ranges[:, 1]
    logit, low, high = empirical_logits(events, totals, groups.precision_of(event))
    figure = new_figure(
        view.table.naming.full(name), f"Log-odds of {view.class_names[event]}", 340, showlegend=False
    )
    if len(means) > 1:
        weight = None if np.isnan(low).any() else 1 / (high - low)
        line = np.polynomial.Polynomial.fit(means, logit, 1, w=weight)
        figure.add_scatter(
            x=means[[0, -1]], y=line(means[[0, -1]]), mode="lines", line=stroke("dot", 1.5), hoverinfo="skip"
        )
    _add_intervals(figure, means, (logit, low, high), _hovers(group_names(groups), events, totals))
    return figure


def _hovers(names: Sequence[str], events: Floats, totals: Floats) -> list[str]:
    return [
        f"{literal(name)}: {count(hits)} of {count(total)} ({percent(hits / total)})"
        for name, hits, total in zip(names, events, totals, strict=True)
    ]


def _add_intervals(
    figure: go.Figure, places: Floats, found: tuple[Floats, Floats, Floats], hovers: list[str]
) -> None:
    value, low, high = found
    figure.add_scatter(
        x=places,
        y=value,
        error_y=whiskers(value, low, high, faded(EVENT_COLOUR, 0.6)),
        mode="markers",
        marker={"color": EVENT_COLOUR, "size": 9},
        hovertext=hovers,
        hoverinfo="text",
    )


def correlation_chart(found: pd.DataFrame) -> go.Figure:
    """The triangle below the diagonal."""
    names = [str(name) for name in found.columns]
    short = wrapped_apart(names, 42, 1)
    below = np.where(np.tri(len(names), k=-1, dtype=bool), found.to_numpy(), np.nan)[1:, :-1]
    figure = new_figure(height=min(160 + 36 * len(names), 820))
    figure.add_heatmap(
        z=below,
        zmin=-1,
        zmax=1,
        colorscale=[[0, MODEL_COLOURS[0]], [0.5, "#EEF0F3"], [1, WARM_COLOUR]],
        colorbar={"thickness": 10, "outlinewidth": 0},
        text=[["" if np.isnan(r) else fixed(r) for r in row] for row in below],
        texttemplate="%{text}" if len(names) <= 18 else "",
        hovertext=[[f"{row} and {column}" for column in short[:at]] for at, row in enumerate(short[1:], 1)],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        hoverongaps=False,
        xgap=2,
        ygap=2,
    )
    return figure.update_xaxes(_named_ticks(names[:-1])).update_yaxes(
        _named_ticks(names[1:]), autorange="reversed"
    )


def missing_chart(patterns: Sequence[MissingPattern], naming: Naming = NO_LABELS) -> go.Figure:
    """One row a pattern; a coloured cell is missing."""
    every = list(dict.fromkeys(name for pattern in patterns for name in pattern.columns))
    names = every[:_MOST_GAPPY_COLUMNS]
    cut = f"The first {len(names)} of {len(every):,} columns" if len(names) < len(every) else ""
    figure = new_figure(cut, height=110 + 30 * len(patterns))
    figure.add_heatmap(
        z=[[int(name in pattern.columns) for name in names] for pattern in patterns],
        zmin=0,
        zmax=1,
        colorscale=[[0, faded(NON_EVENT_COLOUR, 0.18)], [1, MODEL_COLOURS[1]]],
        showscale=False,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
    rows = _named_ticks([counted(pattern.rows, "row") for pattern in patterns])
    return figure.update_xaxes(_named_ticks(list(map(naming.column, names))), side="top").update_yaxes(
        rows, autorange="reversed"
    )
