"""Pictures of one fitted model: its effects, its curve and its scores."""

import math
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..arrays import Floats
from ..design.coding import Factor, Numeric
from ..evaluate.response import Response
from ..explain.names import class_names, coefficient_label, described, event_name
from ..explain.numbers import interval_name, number, plain, ratio
from ..explain.units import readable_unit
from ..model.fitted import Model
from ..table.columns import as_numbers
from .style import (
    CLASS_COLOURS,
    GUIDE_COLOUR,
    band,
    faded,
    literal,
    model_colour,
    new_figure,
    shortened,
    whiskers,
)

MOST_FOREST_ROWS = 60
MOST_POINTS = 1500


def forest_plot(model: Model, colour: int) -> go.Figure | None:
    """None when there is no slope to draw. Odds ratios are drawn as log-odds under ratio labels."""
    labels, found = [], []
    for column, values in zip(
        model.design.columns, model.coefficients[["estimate", "ci_low", "ci_high"]].to_numpy(), strict=True
    ):
        if column.parts and not np.isnan(values[0]):
            codings = (model.design.codings[variable] for variable in column.term)
            unit = math.prod(readable_unit(coding) for coding in codings if isinstance(coding, Numeric))
            labels.append(coefficient_label(column) + ("" if unit == 1 else f", per {plain(unit)}"))
            found.append(values * unit)
    if not labels:
        return None
    cut = f" (first {MOST_FOREST_ROWS} of {len(labels)})" if len(labels) > MOST_FOREST_ROWS else ""
    labels, table = labels[:MOST_FOREST_ROWS], np.array(found[:MOST_FOREST_ROWS])
    ratios = model.method.has_odds_ratios
    name = "Odds ratio" if ratios else f"Change in {model.method.scale}"
    with np.errstate(over="ignore"):
        texts = (
            [[ratio(v) for v in row] for row in np.exp(table)]
            if ratios
            else [[number(v) for v in row] for row in table]
        )
    interval = "" if np.isnan(table[:, 1]).all() else f", with {interval_name(model.spec.confidence)}"
    figure = new_figure(
        f"{name} for {event_name(model.spec)}{interval}{cut}", height=90 + 30 * len(labels), margin_t=6
    )
    estimate, low, high = table.T
    figure.add_scatter(
        x=estimate,
        y=list(range(len(labels))),
        mode="markers",
        marker={"size": 10, "color": model_colour(colour)},
        error_x=whiskers(estimate, low, high, model_colour(colour)),
        hovertext=[
            f"{literal(label)}<br>{a} ({b} to {c})" for label, (a, b, c) in zip(labels, texts, strict=True)
        ],
        hoverinfo="text",
    )
    figure.add_vline(0, line={"color": GUIDE_COLOUR, "dash": "dash", "width": 1})
    figure.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=[literal(shortened(label)) for label in labels],
        range=[len(labels) - 0.5, -0.5],
        showgrid=False,
    )
    if ratios:
        ticks = ratio_ticks(float(np.nanmin([0, *table.flat])), float(np.nanmax([0, *table.flat])))
        figure.update_xaxes(tickvals=np.log(ticks), ticktext=[plain(tick) for tick in ticks], showgrid=True)
    return figure


def ratio_ticks(low: float, high: float) -> list[float]:
    """Round ratios for an axis that runs from exp(low) to exp(high)."""
    from_ten = (high - low) / math.log(10)
    if from_ten < 0.7:
        width = (math.exp(high) - math.exp(low)) / 6 or 0.1
        step = next(s for s in np.array([1, 2, 5, 10]) * 10.0 ** math.floor(math.log10(width)) if s >= width)
        return [float(tick) for tick in (1 + step * np.arange(-7, 8)).round(12) if tick > 0]
    stride = math.ceil(from_ten / 6)
    first, last = (int(np.clip(end / math.log(10), -300, 300) // stride) for end in (low, high))
    return [
        lead * 10.0 ** (power * stride)
        for power in range(first, last + 1)
        for lead in ((1, 2, 5) if from_ten < 3 else (1,))
    ]


def response_plot(model: Model, response: Response, colour: int) -> go.Figure:
    coding = response.coding
    figure = new_figure(
        described(model.table, response.column), f"Probability of {event_name(model.spec)}", 400
    )
    if isinstance(coding, Numeric):
        _add_rows(figure, model, coding)
    for at, (level, line) in enumerate(response.lines.items()):
        shade = model_colour(colour + at)
        name = literal(f"{response.split_by} = {level}") if response.split_by else "Fitted"
        trace = {"y": line["probability"], "name": name, "hovertemplate": "%{x}: %{y:.3f}"}
        if isinstance(coding, Factor):
            limits = whiskers(line["probability"], line["ci_low"], line["ci_high"], shade)
            figure.add_scatter(
                x=_axis(coding, line["x"]),
                mode="markers",
                marker={"size": 11, "color": shade},
                error_y=limits,
                offsetgroup=at,
                **trace,
            )
        else:
            figure.add_trace(band(_axis(coding, line["x"]), line["ci_low"], line["ci_high"], shade))
            figure.add_scatter(
                x=_axis(coding, line["x"]), mode="lines", line={"color": shade, "width": 3}, **trace
            )
    observed = response.observed
    figure.add_scatter(
        x=_axis(coding, observed["x"]),
        y=observed["rate"],
        customdata=observed["size"],
        mode="markers",
        name="Observed rate",
        marker={"symbol": "diamond-open", "size": 9, "color": GUIDE_COLOUR, "line_width": 2},
        hovertemplate="%{y:.1%} of %{customdata:,.0f} rows<extra></extra>",
    )
    if isinstance(coding, Factor):
        figure.update_layout(
            xaxis_type="category", scattermode="group", scattergap=0.7, yaxis_rangemode="tozero"
        )
    return figure


def _axis(coding: Factor | Numeric, values: pd.Series | Floats) -> list[Any]:
    if isinstance(coding, Factor):
        return [literal(level) for level in values]
    return list(pd.to_datetime(np.asarray(values), unit="D").round("s")) if coding.is_date else list(values)


def _add_rows(figure: go.Figure, model: Model, coding: Numeric) -> None:
    cases = model.cases
    values = as_numbers(model.frame_of(cases)[coding.variable.column])
    stride = -(-len(cases) // MOST_POINTS)
    for outcome, (name, shade) in enumerate(zip(class_names(model), CLASS_COLOURS, strict=True)):
        shown = values[cases.outcome == outcome][::stride]
        figure.add_scatter(
            x=_axis(coding, shown),
            y=np.full(len(shown), outcome),
            mode="markers",
            name=literal(name) + (f" (1 row in {stride:,})" if stride > 1 else ""),
            marker={"size": 8, "color": faded(shade, 0.75 if len(cases) < 100 else 0.3)},
            hoverinfo="x+name",
        )


def score_histogram(model: Model, values: Floats, title: str) -> go.Figure:
    """`values` has one score for each case fitted. Bars are stacked by outcome."""
    cases = model.cases
    edges = np.histogram_bin_edges(values.round(9), int(np.clip(np.sqrt(cases.size) * 1.5, 10, 40)))
    figure = new_figure(title, "Training rows", 280, barmode="stack", bargap=0.06, legend_traceorder="normal")
    for outcome, (name, shade) in enumerate(zip(class_names(model), CLASS_COLOURS, strict=True)):
        counts, _ = np.histogram(values.round(9), edges, weights=cases.weight * (cases.outcome == outcome))
        figure.add_bar(
            x=(edges[1:] + edges[:-1]) / 2,
            y=counts,
            name=literal(name),
            marker_color=shade,
            hovertemplate="%{y:,} near %{x:.3g}",
        )
    return figure
