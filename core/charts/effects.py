"""Pictures of odds ratios between chosen values, of risks, and of marginal effects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats
from ..errors import shortened
from ..explain.infer.contrast_names import (
    measure_name,
    measure_text,
    on_scale,
    pair_label,
    ratio_label,
    setting_label,
    value_label,
)
from ..explain.infer.effect_sheets import margin_label
from ..explain.infer.probabilities import line_label, risk_label
from ..explain.names import level_words
from ..explain.numbers import interval_name, number, ratio
from ..infer.by_group import ByGroup, Risk, lines_of
from ..infer.changes import Pair
from ..infer.comparable import Roundings, comparable_values, readable
from ..infer.crude import CrudeAndAdjusted
from ..infer.marginal_effects import Margin
from ..infer.predictor import Predictor
from ..infer.ratios import Ratio, Ratios
from ..model.fitted import Model
from .axes import as_dates, kept_apart, ratio_ticks, whole_names, wrapped_apart
from .guides import horizontal, vertical
from .model import MOST_FOREST_ROWS
from .style import NON_EVENT_COLOUR, band, literal, model_colour, new_figure, whiskers, wrapped

MOST_CURVES = 8
_LABEL_WIDTH = 28  # characters

# By row label: the estimate and its limits as drawn, and as read.
Points = dict[str, tuple[Floats, str]]


def curve_plot(curve: Ratios, colour: int) -> go.Figure:
    """Odds ratios are drawn as log-odds under ratio labels."""
    predictor, model = curve.predictor, curve.predictor.model
    lines: dict[str, list[Ratio]] = {}
    for row in curve.rows:
        lines.setdefault(setting_label(predictor, row.setting, row.outcome), []).append(row)
    cut = f" (first {MOST_CURVES} of {len(lines)} lines)" if len(lines) > MOST_CURVES else ""
    figure = new_figure(
        model.naming.full(predictor.name) + cut,
        f"{measure_name(model)} vs {value_label(predictor, curve.rows[0].pair.base)}",
        showlegend=len(lines) > 1,
        shapes=[horizontal(0)],
    )
    names = wrapped_apart(lines, 48, 1)
    for at, rows in enumerate(list(lines.values())[:MOST_CURVES]):
        values = np.array([row.pair.value for row in rows], float)
        x = as_dates(values) if predictor.is_date else values
        drawn, texts = zip(*(_point(model, row) for row in rows), strict=True)
        estimate, low, high = np.array(drawn).T
        figure.add_trace(band(x, low, high, model_colour(colour + at)))
        figure.add_scatter(
            x=x,
            y=estimate,
            name=names[at],
            mode="lines",
            line={"color": model_colour(colour + at), "width": 3},
            hovertext=texts,
            hoverinfo="x+text",
        )
    return figure.update_yaxes(_ticks(model, np.array([_point(model, row)[0] for row in curve.rows])))


def ratios_plot(ratios: Ratios, colour: int) -> go.Figure:
    model = ratios.predictor.model
    return _ratio_forest(model, [("", model_colour(colour), _points([ratios]))])


def crude_plot(
    model: Model, found: Sequence[CrudeAndAdjusted], colour: int, roundings: Roundings = None
) -> go.Figure:
    pairs = [_on_comparable_steps(entry, roundings) for entry in found]
    order = list(_points([ratios for pair in pairs for ratios in pair]))
    crude, adjusted = (_points([pair[at] for pair in pairs]) for at in (0, 1))
    series = [("Crude", NON_EVENT_COLOUR, crude), ("Adjusted", model_colour(colour), adjusted)]
    return _ratio_forest(model, series, order)


def _on_comparable_steps(entry: CrudeAndAdjusted, roundings: Roundings) -> list[Ratios]:
    """A slope whose unit the user did not choose is drawn across the quartiles."""
    first = next((row.pair for row in entry.adjusted.rows), None)
    if first is None or first.way != "usual" or np.isnan(first.unit):
        return [entry.crude, entry.adjusted]
    pair = _step(entry.adjusted.predictor, roundings)
    times = (float(pair.value) - float(pair.base)) / first.unit

    def scaled(row: Ratio) -> Ratio:
        return replace(
            row, pair=pair, estimate=times * row.estimate, low=times * row.low, high=times * row.high
        )

    return [replace(ratios, rows=list(map(scaled, ratios.rows))) for ratios in (entry.crude, entry.adjusted)]


def _step(predictor: Predictor, roundings: Roundings = None) -> Pair:
    low, high = readable(comparable_values(predictor, roundings))
    return Pair(low, high)


def margins_plot(model: Model, margins: Sequence[Margin], colour: int) -> go.Figure:
    series: dict[str, Points] = {}
    for margin in margins:
        step = Pair(0.0, 1.0) if margin.level else _step(margin.predictor)
        unit = float(step.value) - float(step.base)
        drawn = 100 * unit * np.array([margin.estimate, margin.low, margin.high])
        text = _reading([number(value, 3) for value in drawn], drawn)
        series.setdefault(level_words(model, margin.outcome), {})[margin_label(margin, unit)] = drawn, text
    shaded = [(name, model_colour(colour + at), points) for at, (name, points) in enumerate(series.items())]
    return _forest(_title(model, "Change in probability, in percentage points"), shaded)


def risks_plot(model: Model, groups: Sequence[ByGroup], measure: str, colour: int) -> go.Figure:
    """Ratios are drawn as logarithms under ratio labels."""
    series: dict[str, Points] = {}
    for one in groups:
        # One predictor's lines get a colour each, as in the picture of its probabilities.
        coloured = len(groups) == 1 and len(lines_of(one.rows)) <= MOST_CURVES
        for risk in one.risks:
            line, label = line_label(one, risk.line), pair_label(one.predictor, risk.pair)
            if not coloured:
                line, label = "", ", ".join(filter(None, [risk_label(one, risk), line]))
            label += " (no interval)" * risk.base.is_too_collinear  # or a bare dot would look the surest
            series.setdefault(line, {})[label] = _risk_point(risk, measure)
    name = "Risk ratio" if measure == "ratio" else "Percentage points"
    shaded = [(line, model_colour(colour + at), points) for at, (line, points) in enumerate(series.items())]
    figure = _forest(_title(model, name), shaded)
    if len(groups) == 1:
        figure.update_yaxes(title=wrapped(groups[0].predictor.label, 16, 2))
    drawn = np.array([values for points in series.values() for values, _ in points.values()])
    return figure.update_xaxes(ratio_ticks(drawn)) if measure == "ratio" else figure


def _risk_point(risk: Risk, measure: str) -> tuple[Floats, str]:
    if measure == "ratio":
        shown = np.array(risk.ratio[:3])
        return np.log(shown.clip(1e-300)), _reading(list(map(ratio, shown)), shown)
    shown = 100 * np.array(risk.difference[:3])
    return shown, _reading([number(value, 3) for value in shown], shown)


def _point(model: Model, row: Ratio) -> tuple[Floats, str]:
    found = np.array([row.estimate, row.low, row.high])
    shown = np.array([on_scale(model, value) for value in found])
    text = _reading([measure_text(model, value) for value in shown], shown)
    return found if model.method.has_odds_ratios else shown, text


def _reading(texts: list[str], values: Floats) -> str:
    return texts[0] if np.isnan(values[1:]).all() else f"{texts[0]} ({texts[1]} to {texts[2]})"


def _points(found: Sequence[Ratios]) -> Points:
    return {
        ratio_label(ratios.predictor, row): _point(ratios.predictor.model, row)
        for ratios in found
        for row in ratios.rows
    }


def _title(model: Model, measure: str) -> str:
    return measure if model.why_no_errors else f"{measure}, with {interval_name(model.spec.confidence)}"


def _ticks(model: Model, drawn: Floats) -> dict[str, object]:
    return ratio_ticks(drawn) if model.method.has_odds_ratios else {}


def _ratio_forest(
    model: Model, series: list[tuple[str, str, Points]], order: Sequence[str] = ()
) -> go.Figure:
    drawn = np.array([values for _, _, points in series for values, _ in points.values()])
    return _forest(_title(model, measure_name(model)), series, order).update_xaxes(_ticks(model, drawn))


def _tick_label(label: str) -> str:
    """A long one takes two lines, or a phone would have no room for the plot."""
    lines = label.split(", ", 1) if len(label) > _LABEL_WIDTH else [label]
    if len(lines) == 1:
        return wrapped(label, 40)
    return ",<br>".join(literal(shortened(line, 54)) for line in lines)


def _forest(title: str, series: list[tuple[str, str, Points]], order: Sequence[str] = ()) -> go.Figure:
    """Each series is a name, a colour and its points."""
    every = order or list(series[0][2])
    labels, several = every[:MOST_FOREST_ROWS], len(series) > 1
    cut = f" (first {len(labels)} of {len(every)})" if len(labels) < len(every) else ""
    height = 90 + 24 * several + (18 + 12 * len(series)) * len(labels)
    figure = new_figure(
        title + cut,
        height=height,
        showlegend=several,
        margin_t=30 if several else 6,
        meta=whole_names(labels),
    )
    names = wrapped_apart((name for name, _, _ in series), 48, 1)
    for at, (_, shade, points) in enumerate(series):
        rows = {place: label for place, label in enumerate(labels) if label in points}
        estimate, low, high = np.reshape([points[label][0] for label in rows.values()], (-1, 3)).T
        figure.add_scatter(
            x=estimate,
            y=np.array(list(rows)) + 0.6 * ((at + 0.5) / len(series) - 0.5),
            name=names[at],
            mode="markers",
            marker={"size": 9, "color": shade, "symbol": "circle" if at == len(series) - 1 else "square"},
            error_x=whiskers(estimate, low, high, shade),
            hovertext=[f"{literal(label)}<br>{points[label][1]}" for label in rows.values()],
            hoverinfo="text",
        )
    shown = kept_apart(labels, _tick_label)
    figure.add_shape(vertical(0)).update_xaxes(showgrid=True)
    return figure.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=[shown[label] for label in labels],
        range=[len(labels) - 0.5, -0.5],
        showgrid=False,
    )
