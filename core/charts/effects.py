"""Pictures of odds ratios between chosen values, and of marginal effects."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..arrays import Floats
from ..explain.contrast_names import (
    measure_name,
    measure_text,
    on_scale,
    ratio_label,
    setting_label,
    value_label,
)
from ..explain.effect_sheets import margin_label
from ..explain.names import described
from ..explain.numbers import interval_name, number, plain
from ..infer.crude import CrudeAndAdjusted
from ..infer.margins import Margin
from ..infer.ratios import Ratio, Ratios
from ..model.fitted import Model
from .guides import horizontal, vertical
from .model import MOST_FOREST_ROWS, ratio_ticks
from .style import NON_EVENT_COLOUR, band, literal, model_colour, new_figure, shortened, whiskers

MOST_CURVES = 8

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
        described(model.table, predictor.name) + cut,
        f"{measure_name(model)} vs {value_label(predictor, curve.rows[0].pair.base)}",
        showlegend=len(lines) > 1,
        shapes=[horizontal(0)],
    )
    for at, (name, rows) in enumerate(list(lines.items())[:MOST_CURVES]):
        values = np.array([row.pair.value for row in rows], float)
        x = pd.to_datetime(values, unit="D").round("s") if predictor.is_date else values
        drawn, texts = zip(*(_point(model, row) for row in rows), strict=True)
        estimate, low, high = np.array(drawn).T
        figure.add_trace(band(x, low, high, model_colour(colour + at)))
        figure.add_scatter(
            x=x,
            y=estimate,
            name=literal(name),
            mode="lines",
            line={"color": model_colour(colour + at), "width": 3},
            hovertext=texts,
            hoverinfo="x+text",
        )
    return figure.update_yaxes(_ticks(model, np.array([_point(model, row)[0] for row in curve.rows])))


def ratios_plot(ratios: Ratios, colour: int) -> go.Figure:
    model = ratios.predictor.model
    return _ratio_forest(model, [("", model_colour(colour), _points([ratios]))])


def crude_plot(model: Model, found: Sequence[CrudeAndAdjusted], colour: int) -> go.Figure:
    order = list(_points([ratios for entry in found for ratios in (entry.crude, entry.adjusted)]))
    crude, adjusted = _points([entry.crude for entry in found]), _points([entry.adjusted for entry in found])
    series = [("Crude", NON_EVENT_COLOUR, crude), ("Adjusted", model_colour(colour), adjusted)]
    return _ratio_forest(model, series, order)


def margins_plot(model: Model, margins: Sequence[Margin], colour: int) -> go.Figure:
    series: dict[str, Points] = {}
    for margin in margins:
        drawn = 100 * margin.unit * np.array([margin.estimate, margin.low, margin.high])
        text = _reading([number(value, 3) for value in drawn], drawn)
        series.setdefault(margin.outcome, {})[margin_label(margin)] = drawn, text
    shaded = [(name, model_colour(colour + at), points) for at, (name, points) in enumerate(series.items())]
    return _forest(_title(model, "Change in probability, in percentage points"), shaded)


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
    if not model.method.has_odds_ratios:
        return {}
    reach = np.append(drawn[np.isfinite(drawn)], 0)
    ticks = ratio_ticks(float(reach.min()), float(reach.max()))
    return {"tickvals": np.log(ticks), "ticktext": [plain(tick) for tick in ticks]}


def _ratio_forest(
    model: Model, series: list[tuple[str, str, Points]], order: Sequence[str] = ()
) -> go.Figure:
    drawn = np.array([values for _, _, points in series for values, _ in points.values()])
    return _forest(_title(model, measure_name(model)), series, order).update_xaxes(_ticks(model, drawn))


def _forest(title: str, series: list[tuple[str, str, Points]], order: Sequence[str] = ()) -> go.Figure:
    """Each series is a name, a colour and its points."""
    every = order or list(series[0][2])
    labels, several = every[:MOST_FOREST_ROWS], len(series) > 1
    cut = f" (first {len(labels)} of {len(every)})" if len(labels) < len(every) else ""
    height = 90 + 24 * several + (18 + 12 * len(series)) * len(labels)
    figure = new_figure(title + cut, height=height, showlegend=several, margin_t=30 if several else 6)
    for at, (name, shade, points) in enumerate(series):
        rows = {place: label for place, label in enumerate(labels) if label in points}
        estimate, low, high = np.reshape([points[label][0] for label in rows.values()], (-1, 3)).T
        figure.add_scatter(
            x=estimate,
            y=np.array(list(rows)) + 0.6 * ((at + 0.5) / len(series) - 0.5),
            name=literal(name),
            mode="markers",
            marker={"size": 9, "color": shade, "symbol": "circle" if at == len(series) - 1 else "square"},
            error_x=whiskers(estimate, low, high, shade),
            hovertext=[f"{literal(label)}<br>{points[label][1]}" for label in rows.values()],
            hoverinfo="text",
        )
    figure.add_shape(vertical(0)).update_xaxes(showgrid=True)
    return figure.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=[literal(shortened(label, 54)) for label in labels],
        range=[len(labels) - 0.5, -0.5],
        showgrid=False,
    )
