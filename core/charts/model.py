"""Pictures of one fitted model: its effects, its curve and its scores."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..arrays import Floats
from ..design.coding import Factor, Numeric
from ..errors import listed, shortened
from ..evaluate.response import Response
from ..explain.compare.ranking import step_label
from ..explain.model.effects import holds_when, interacting_curves, odds_name, unlisted_zeros
from ..explain.names import class_names, outcome_words, parameter_label, question_quoter
from ..explain.numbers import UNDEFINED, interval_name, number, plain, ratio
from ..infer.comparable import Roundings, comparable_pair
from ..infer.linked_columns import rows_fitted
from ..infer.predictor import predictors_as_fitted
from ..infer.ranking import bends
from ..model.fitted import Model
from ..table.columns import as_numbers
from .axes import as_dates, named_rows, ratio_ticks, whole_names, wrapped_apart
from .guides import vertical
from .style import (
    CLASS_COLOURS,
    GUIDE_COLOUR,
    LEGEND_WIDTH,
    band,
    faded,
    literal,
    model_colour,
    new_figure,
    whiskers,
)

MOST_FOREST_ROWS = 60
MOST_POINTS = 1500


def forest_plot(model: Model, colour: int, roundings: Roundings = None) -> go.Figure | None:
    """None when there is no slope to draw."""
    return shared_forest_plot({"": model}, {"": colour}, {"": roundings})


def shared_forest_plot(
    models: Mapping[str, Model], colours: Mapping[str, int], roundings: Mapping[str, Roundings]
) -> go.Figure | None:
    """Models on one scale and on comparable steps, by name. Odds ratios are log-odds under ratio labels."""
    rows: dict[object, tuple[str, float]] = {}
    found = {name: _slopes(model, rows, roundings.get(name)) for name, model in models.items()}
    if not rows:
        return None
    cut = f" (first {MOST_FOREST_ROWS} of {len(rows)})" if len(rows) > MOST_FOREST_ROWS else ""
    shown = list(rows)[:MOST_FOREST_ROWS]
    labels, first = [rows[key][0] for key in shown], next(iter(models.values()))
    tables = {name: np.array([one.get(key, [np.nan] * 3) for key in shown]) for name, one in found.items()}
    ratios, levels = (
        first.method.has_odds_ratios,
        {m.spec.confidence for m in models.values() if m.has_errors},
    )
    what = "Odds ratio" if ratios else f"Change in {first.method.scale.name}"
    interval = f", with {listed(map(interval_name, sorted(levels)), last='or')}" if levels else ""
    several = len(models) > 1
    height = 90 + 24 * several + (18 + 12 * len(models)) * len(labels)
    figure = new_figure(
        question_quoter(first.table)(f"{what} for {odds_name(first)}{interval}{cut}"),
        height=height,
        margin={"t": 30 if several else 6},
        showlegend=several,
        shapes=[vertical(0)],
        xaxis=ratio_ticks(list(tables.values())) | {"showgrid": True} if ratios else {},
        yaxis=named_rows(labels, 40, 2),
        meta=whole_names(labels),
    )
    for at, (name, table) in enumerate(tables.items()):
        places = np.arange(len(labels), dtype=np.float64) + 0.7 * ((at + 0.5) / len(models) - 0.5)
        figure.add_trace(_forest_trace(name, labels, places, table, ratios, model_colour(colours[name])))
    return figure


def _slopes(
    model: Model, rows: dict[object, tuple[str, float]], roundings: Roundings
) -> dict[object, Floats]:
    """Estimates and limits. `rows` gains the label and step of each that no earlier model had."""
    found, table = dict[object, Floats](), model.coefficients[["estimate", "ci_low", "ci_high"]].to_numpy()
    predictors, skips_zeros = predictors_as_fitted(model), unlisted_zeros(model)
    pair_of = cache(lambda name: comparable_pair(predictors[name], roundings))
    for parameter, values in zip(model.parameters, table, strict=True):
        column = parameter.column
        if not column or not column.parts or np.isnan(values[0]) or (skips_zeros and not values[0]):
            continue
        if column.is_curve_piece or interacting_curves(model, column):
            continue
        when = holds_when(model, column)
        if (key := (parameter.meaning, when)) not in rows:
            numbers = [c for v in column.term if isinstance(c := model.design.codings[v], Numeric)]
            pairs = [pair_of(coding.variable.column) for coding in numbers]
            step = math.prod(
                float(np.diff(coding.columns(pd.Series([pair.base, pair.value]))[0])[0])
                for coding, pair in zip(numbers, pairs, strict=True)
            )
            label = parameter_label(parameter, model)
            if len(numbers) == len(column.term) == 1 and not bends(one := predictors[column.term[0].column]):
                label += f": {step_label(one, pairs[0].base, pairs[0].value)}"
            elif step != 1:
                step = abs(step) or 1.0
                label += f", per {plain(float(f'{step:.3g}'))}"
            rows[key] = f"{label}, {when}" if when else label, step
        estimate, *limits = values * rows[key][1]
        found[key] = np.array([estimate, *sorted(limits)])
    return found


def _forest_trace(
    name: str, labels: list[str], places: Floats, table: Floats, ratios: bool, shade: str
) -> go.Scatter:
    with np.errstate(over="ignore"):
        texts = (
            [[ratio(v) for v in row] for row in np.exp(table)]
            if ratios
            else [[number(v) for v in row] for row in table]
        )
    estimate, low, high = table.T
    limits = ("" if b == UNDEFINED else f" ({b} to {c})" for _, b, c in texts)
    return go.Scatter(
        x=estimate,
        y=places,
        name=literal(shortened(name)),
        mode="markers",
        marker={"size": 10, "color": shade},
        error_x=whiskers(estimate, low, high, shade),
        hovertext=[
            f"{literal(label)}<br>{text[0]}{span}"
            for label, text, span in zip(labels, texts, limits, strict=True)
        ],
        hoverinfo="text",
    )


def response_plot(model: Model, response: Response, colour: int, with_rows: bool = False) -> go.Figure:
    """`with_rows` adds a dot for each row, along the top and the bottom."""
    coding, single = response.coding, model.method.single_score
    event = class_names(model)[-1]
    figure = new_figure(
        model.naming.full(response.column),
        f"Probability of {event if single else f'each {outcome_words(model)}'}",
        340,
        yaxis={"tickformat": ".0%"} if _reaches_percents(response) else {},
    )
    dotted = with_rows and isinstance(coding, Numeric) and single
    if dotted and isinstance(coding, Numeric):
        _add_rows(figure, model, coding)
    of = response.split_by or model.spec.outcome
    names = wrapped_apart((model.naming.equals(of, level) for level in response.lines), LEGEND_WIDTH)
    for at, (level, line) in enumerate(response.lines.items()):
        shade = model_colour(colour * single + at)
        name = names[at] if level else "Fitted"
        trace = {"y": line["probability"], "name": name, "hovertemplate": "%{x}: %{y:.3f}"}
        if isinstance(coding, Factor):
            limits = whiskers(line["probability"], line["ci_low"], line["ci_high"], shade)
            figure.add_scatter(
                x=_axis(model, coding, line["x"]),
                mode="markers",
                marker={"size": 11, "color": shade},
                error_y=limits,
                offsetgroup=at,
                **trace,
            )
        else:
            figure.add_trace(band(_axis(model, coding, line["x"]), line["ci_low"], line["ci_high"], shade))
            figure.add_scatter(
                x=_axis(model, coding, line["x"]), mode="lines", line={"color": shade, "width": 3}, **trace
            )
    # A few rows speak for themselves, and a rate among three of them only distracts.
    for at, observed in enumerate(() if dotted and model.cases.size < 20 else response.observed.values()):
        shade = GUIDE_COLOUR if single else model_colour(at)
        figure.add_scatter(
            x=_axis(model, coding, observed["x"]),
            y=observed["rate"],
            customdata=observed["size"],
            mode="markers",
            name="Observed rate",
            showlegend=not at,
            offsetgroup=None if single else at,
            marker={"symbol": "diamond-open", "size": 9, "color": shade, "line_width": 2},
            hovertemplate="%{y:.1%} of %{customdata:,.0f} rows<extra></extra>",
        )
    if isinstance(coding, Factor):
        figure.update_layout(
            xaxis_type="category", scattermode="group", scattergap=0.7, yaxis_rangemode="tozero"
        )
    return figure


def _reaches_percents(response: Response) -> bool:
    """Whether whole percentages can tell the ticks apart."""
    drawn = np.concatenate([line["probability"] for line in response.lines.values()])
    return bool(np.ptp(drawn) > 0.06)


def _axis(model: Model, coding: Factor | Numeric, values: pd.Series | Floats) -> list[Any]:
    if isinstance(coding, Factor):
        return wrapped_apart((model.naming.level(coding.variable.column, level) for level in values), 26)
    return list(as_dates(values) if coding.is_date else values)


def _add_rows(figure: go.Figure, model: Model, coding: Numeric) -> None:
    cases = model.cases
    values = as_numbers(rows_fitted(model)[coding.variable.column])
    stride = -(-len(cases) // MOST_POINTS)
    for outcome, (name, shade) in enumerate(zip(class_names(model), CLASS_COLOURS, strict=True)):
        shown = values[cases.outcome == outcome][::stride]
        figure.add_scatter(
            x=_axis(model, coding, shown),
            y=np.full(len(shown), outcome),
            mode="markers",
            name=literal(shortened(name)) + (f" (1 row in {stride:,})" if stride > 1 else ""),
            marker={"size": 8, "color": faded(shade, 0.75 if len(cases) < 100 else 0.3)},
            hoverinfo="x+name",
        )


def score_histogram(model: Model, values: Floats, title: str) -> go.Figure:
    """`values` has one score for each case fitted. Bars are stacked by outcome."""
    cases, values = model.cases, values.round(9)
    bins = int(np.clip(np.sqrt(cases.size) * 1.5, 10, 40))
    figure = new_figure(title, "Rows fitted", 280, barmode="stack", bargap=0.06, legend_traceorder="normal")
    for outcome, (name, shade) in enumerate(zip(class_names(model), CLASS_COLOURS, strict=True)):
        # Given a number of bins, NumPy counts in one pass; given their edges, it sorts.
        counts, edges = np.histogram(values, bins, weights=cases.weight * (cases.outcome == outcome))
        figure.add_bar(
            x=(edges[1:] + edges[:-1]) / 2,
            y=counts,
            name=literal(shortened(name)),
            marker_color=shade,
            hovertemplate="%{y:,} near %{x:.3g}",
        )
    return figure
