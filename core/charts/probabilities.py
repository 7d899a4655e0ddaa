"""The picture of adjusted probabilities: one line for each value of a second predictor."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from ..explain.infer.contrast_names import value_label
from ..explain.infer.probabilities import at_value, line_label, where_label, widest_change
from ..explain.names import target_name
from ..explain.numbers import percent
from ..infer.by_group import MOST_LINES, ByGroup, lines_of
from ..infer.probabilities import AdjustedProbability
from .axes import as_dates, named_ticks, wrapped_apart
from .style import LEGEND_WIDTH, band, literal, model_colour, new_figure, whiskers

_MOST_LEVELS = 30
# Lines differ in more than colour, for print.
_DASHES = ("solid", "dash", "dot")
_SYMBOLS = ("circle", "square", "diamond")


def probabilities_plot(found: ByGroup, colour: int) -> go.Figure:
    """With several classes and a second predictor, it shows the class whose probability moves most."""
    predictor, model = found.predictor, found.predictor.model
    lines, target = lines_of(found.curve or found.rows), target_name(model)
    names = {line: line_label(found, line) for line in lines}
    if found.by and not model.method.single_score:
        outcome = ends[0].outcome if (ends := widest_change(found)) else model.classes[-1]
        names = {line: where_label(found, line[0]) for line in lines if line[1] == outcome}
        target = target_name(model, outcome)
    values = list(dict.fromkeys(row.value for row in found.rows))
    cuts = [
        f" (first {most} of {many} {what})"
        for many, most, what in ((len(values), _MOST_LEVELS, "levels"), (len(names), MOST_LINES, "lines"))
        if many > most
    ]
    title = f"Probability of {target}"
    figure = new_figure(
        model.naming.full(predictor.name) + "".join(cuts),
        title if len(title) <= 42 else "Probability",
        showlegend=len(names) > 1,
        yaxis={"tickformat": ".3~%", "rangemode": "tozero"},
    )
    drawn = list(zip(names, wrapped_apart(names.values(), LEGEND_WIDTH), strict=True))[:MOST_LINES]
    for at, (line, name) in enumerate(drawn):
        rows = lines[line][:_MOST_LEVELS] if predictor.levels else lines[line]
        estimate, low, high = np.array([(row.estimate, row.low, row.high) for row in rows]).T
        shade = model_colour(colour + at)
        marker = {"size": 9, "color": shade, "symbol": _SYMBOLS[at % len(_SYMBOLS)]}
        if predictor.levels:
            x = np.arange(len(rows)) + 0.3 * ((at + 0.5) / len(drawn) - 0.5)
            look = {
                "error_y": whiskers(estimate, low, high, shade),
                "mode": "markers" + "+lines" * bool(found.by),
            }
        else:
            along = np.array([row.value for row in rows], float)
            x = np.asarray(as_dates(along) if predictor.is_date else along)
            figure.add_trace(band(x, low, high, shade))
            look = {"mode": "lines"}
        figure.add_scatter(
            x=x,
            y=estimate,
            name=name,
            marker=marker,
            line={"color": shade, "width": 3, "dash": _DASHES[at % len(_DASHES)]},
            hovertext=[_reading(found, row) for row in rows],
            hoverinfo="text",
            **look,
        )
    if predictor.levels:
        labels = [value_label(predictor, level) for level in values[:_MOST_LEVELS]]
        figure.update_xaxes(named_ticks(labels, 26), range=[-0.5, len(labels) - 0.5])
    return figure


def _reading(found: ByGroup, row: AdjustedProbability) -> str:
    limits = "" if np.isnan(row.low) else f" ({percent(row.low)} to {percent(row.high)})"
    at = at_value(found.predictor, row.value)
    parts = [at, line_label(found, (row.setting, row.outcome)), percent(row.estimate) + limits]
    return "<br>".join(map(literal, filter(None, parts)))
