"""The predictors ranked, on comparable steps, with their values printed."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import plotly.graph_objects as go

from ..errors import shortened
from ..explain.compare.ranking import comparison_label
from ..explain.infer.contrast_names import measure_name, on_scale, value_label
from ..explain.model.effects import odds_name
from ..explain.names import event_words, level_words, question_quoter
from ..explain.numbers import interval_name, number, ratio
from ..infer.ranking import ComparableStep, RankedRatios
from ..infer.ratios import Ratio
from ..model.fitted import Model
from .axes import kept_apart, ratio_ticks, whole_names
from .guides import vertical
from .style import literal, model_colour, new_figure, whiskers, wrapped

_FURTHEST = 4.0  # log-odds beyond the estimates; a longer interval runs off the picture
_TITLE_WIDTH = 28  # characters, since a phone has only the room beside the labels

Row = tuple[str, str, Ratio]  # a predictor, what is compared, and the figures


def ranking_rows(ratios: Mapping[str, RankedRatios], most: int, *, brief: bool = True) -> list[Row]:
    """Whole predictors while they fit in `most` rows. `brief` shortens long levels."""
    rows: list[Row] = []
    for found in ratios.values():
        label = found.step.predictor.label
        cut = _shortener(found.step) if brief else str
        own = [
            (label, comparison_label(found.step, r, cut), r)
            for r in found.shown
            if not math.isnan(r.estimate)
        ]
        if rows and len(rows) + len(own) > most:
            break
        rows += own
    return rows


def _shortener(step: ComparableStep) -> Callable[[str], str]:
    """For any part of a comparison. No two levels read alike."""
    cut = partial(shortened, most=24)
    levels = [
        value_label(one, level) for one in (step.predictor, step.modifier) if one for level in one.levels
    ]
    model = step.predictor.model
    apart = kept_apart([*levels, *(level_words(model, level) for level in model.classes)], cut)
    return lambda text: apart.get(text) or cut(text)


def ranking_plot(model: Model, rows: list[Row], colour: int, two_lines: bool) -> go.Figure:
    """Labels on `two_lines` leave a narrow screen room for the plot."""
    ratios, shade = model.method.has_odds_ratios, model_colour(colour)
    drawn = np.array([[row.estimate, row.low, row.high] for _, _, row in rows])
    drawn = drawn if ratios else drawn * model.method.scale.per_unit
    estimate = drawn[:, 0]
    least, most = min(estimate.min(), 0), max(estimate.max(), 0)
    reach = drawn.clip(least - _FURTHEST, most + _FURTHEST) if ratios else drawn
    left, right = min(np.nanmin(reach), 0), max(np.nanmax(reach), 0)
    room = 0.06 * (right - left or 1)
    across: dict[str, object] = {"range": [left - room, right + room], "showgrid": True, "tickangle": 0}
    if ratios:
        across |= ratio_ticks([left, right])
    labels = whole = whole_names(f"{name}: {compared}" for name, compared, _ in rows)
    if two_lines:
        labels = [
            f"<b>{wrapped(name, 26, 3)}</b><br>{wrapped(compared, 36, 4)}" for name, compared, _ in rows
        ]
    lines = max(2, *(label.count("<br>") + 1 for label in labels))
    single = model.method.single_score
    event = event_words(model) if single else odds_name(model)
    opening, event = f"{measure_name(model)} for", question_quoter(model.table)(event)
    title, folded = f"{opening} {event}", ""
    if two_lines and len(title) > _TITLE_WIDTH:
        folded = f"{wrapped(opening, _TITLE_WIDTH, 2)}<br>{wrapped(event, _TITLE_WIDTH, 3)}"
        across["title"] = {"text": folded}
    figure = new_figure(
        title + f", with {interval_name(model.spec.confidence)}" * (model.has_errors and not two_lines),
        height=64 + (3 + 16 * lines) * len(rows) + 17 * folded.count("<br>"),
        margin={"t": 4},
        showlegend=False,
        meta=whole,
        shapes=[vertical(0)],
        xaxis=across,
        yaxis={
            "tickvals": list(range(len(rows))),
            "ticktext": labels,
            "range": [len(rows) - 0.5, -0.75],
            "showgrid": False,
        },
    )
    texts = [[_printed(model, value) for value in (row.estimate, row.low, row.high)] for _, _, row in rows]
    figure.add_scatter(
        x=estimate,
        y=list(range(len(rows))),
        mode="markers+text",
        text=[text[0] for text in texts],
        textposition="top center",
        cliponaxis=False,
        marker={"size": 9, "color": shade},
        error_x=whiskers(estimate, drawn[:, 1], drawn[:, 2], shade),
        hovertext=[
            f"{literal(name)}: {literal(compared)}<br>{value}" + f" ({low} to {high})" * model.has_errors
            for (name, compared, _), (value, low, high) in zip(rows, texts, strict=True)
        ],
        hoverinfo="text",
    )
    return figure


def _printed(model: Model, difference: float) -> str:
    value = on_scale(model, difference)
    if not model.method.has_odds_ratios:
        return number(value, 3)
    return f"{value:.2f}" if 0.1 <= value < 10 else literal(ratio(value))
