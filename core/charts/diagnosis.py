"""The picture of each check. None grows with the number of rows."""

from __future__ import annotations

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..design.terms import term_label
from ..diagnose.check import Check
from ..diagnose.collinearity import HIGH, Collinearity
from ..diagnose.events import ENOUGH, Events
from ..diagnose.influence import SHIFT, Influence
from ..diagnose.interactions import Grouping, Interactions, RateGrid
from ..diagnose.linearity import Linearity, Shape
from ..diagnose.matched import SetInfluence
from ..diagnose.missing import Missing
from ..diagnose.proportional import Proportional
from ..diagnose.residuals import Binned, Residuals
from ..diagnose.separation import Separation
from ..errors import shortened
from ..explain.diagnose.diagnosis_sheets import in_fit
from ..explain.model.matched import shift_text
from ..explain.names import class_words, coefficient_label, fit_words, level_words, outcome_words
from ..explain.numbers import number, percent, plain
from ..model.fitted import Model
from ..table.naming import Naming
from .axes import wrapped_apart
from .guides import horizontal, vertical
from .style import (
    NON_EVENT_COLOUR,
    WARM_COLOUR,
    class_colours,
    faded,
    literal,
    model_colour,
    new_figure,
)

MOST_BARS = 25


def check_figures(check: Check, model: Model, colour: str) -> dict[str, go.Figure]:
    """By caption, the most telling first. `colour` is the model's."""
    match check:
        case Events():
            return {"Cases of each outcome": _events(check, colour)}
        case Separation():
            return {"Overlap of the outcomes": _separation(check, model)}
        case Collinearity():
            return {"Variance inflation": _inflation(check, model.naming, colour)}
        case Linearity():
            return {
                in_fit(model, model.naming.column(one.column), one.outcome): _shape(one, model, colour)
                for one in check.shapes
            }
        case Interactions():
            return {
                in_fit(model, term_label(one.pair.term, model.naming), one.pair.outcome): _cells(one, model)
                for one in check.pictures
            }
        case Influence():
            return {"Leverage and residuals": _influence(check, colour)}
        case SetInfluence():
            return {"Shift without each set": _set_shifts(check, colour)}
        case Residuals():
            return {fit_words(model, one.outcome): _binned(one, model, colour) for one in check.fits}
        case Proportional():
            return {"Odds ratios at each cut": _cuts(check, model)}
        case Missing():
            return {"Rows kept and lost": _missing(check, model)}
    return {}


def _bars(values: dict[str, float], texts: list[str], colours: list[str] | str, title: str) -> go.Figure:
    figure = new_figure(title, height=110 + 32 * len(values), margin_r=50)
    names = wrapped_apart(values, 30)
    figure.add_bar(
        x=list(values.values()),
        y=names,
        text=texts,
        textposition="outside",
        cliponaxis=False,
        orientation="h",
        marker_color=colours,
        hoverinfo="skip",
    )
    return figure.update_yaxes(type="category", autorange="reversed", ticksuffix=" ")


def _limit(figure: go.Figure, at: float, text: str) -> go.Figure:
    figure.add_shape(vertical(at))
    return figure.add_annotation(x=at, y=1, yref="paper", yanchor="bottom", text=text, showarrow=False)


def _events(check: Events, colour: str) -> go.Figure:
    counts = {name: float(value) for name, value in check.counts.items()}
    figure = _bars(counts, [f"{value:,}" for value in check.counts.values()], colour, "Cases")
    return _limit(figure, ENOUGH * check.coefficients, f"{ENOUGH * check.coefficients:,} wanted")


def _inflation(check: Collinearity, naming: Naming, colour: str) -> go.Figure:
    values = dict(list(check.predictors.items())[:MOST_BARS])
    colours = [WARM_COLOUR if value >= HIGH else colour for value in values.values()]
    which = f", largest {MOST_BARS}" if len(check.predictors) > MOST_BARS else ""
    # Cut off, so that one enormous value does not flatten the rest; its label is exact.
    lengths = {naming.column(name): min(value, 5 * HIGH) for name, value in values.items()}
    texts = [number(value, 3) for value in values.values()]
    return _limit(_bars(lengths, texts, colours, f"Variance inflation{which}"), HIGH, "high")


def _set_shifts(check: SetInfluence, colour: str) -> go.Figure:
    shifts = {
        f"Set {name}": shift for name, shift in zip(check.sets["name"], check.sets["shift"], strict=True)
    }
    colours = [WARM_COLOUR if shift >= SHIFT else colour for shift in shifts.values()]
    lengths = {name: min(shift, 3 * SHIFT) for name, shift in shifts.items()}
    texts = list(map(shift_text, shifts.values()))
    return _limit(
        _bars(lengths, texts, colours, "Shift in the estimates, in standard errors"), SHIFT, "large"
    )


def _separation(check: Separation, model: Model) -> go.Figure:
    counts, by_level = check.counts, check.column is not None
    if by_level and len(counts) > MOST_BARS:
        counts = counts.iloc[np.argsort(counts.min(axis=1).to_numpy(), kind="stable")[:MOST_BARS]]
    column = check.column or ""
    figure = new_figure(
        model.naming.full(column) or f"Fitted {model.method.scale.name}", "Cases", 300, bargap=0.15
    )
    x = (
        wrapped_apart((model.naming.level(column, level) for level in counts.index), 26)
        if by_level
        else counts.index.to_numpy()
    )
    for level, colour in zip(counts, class_colours(counts.shape[1]), strict=True):
        name = literal(shortened(class_words(model, str(level))))
        figure.add_bar(x=x, y=counts[level], name=name, marker_color=colour, hovertemplate="%{y:,}")
    if by_level:
        figure.update_traces(texttemplate="%{y:,}", textposition="outside", cliponaxis=False)
        return figure.update_xaxes(type="category")
    return figure.update_layout(barmode="stack")


def _band(figure: go.Figure, x: pd.Series, low: pd.Series, high: pd.Series, colour: str, name: str) -> None:
    edge = {"mode": "lines", "line_width": 0, "hoverinfo": "skip"}
    figure.add_scatter(x=x, y=low, showlegend=False, **edge)
    figure.add_scatter(x=x, y=high, fill="tonexty", fillcolor=faded(colour, 0.18), name=name, **edge)


def _shape(shape: Shape, model: Model, colour: str) -> go.Figure:
    curve, points = shape.curve, shape.points
    figure = new_figure(
        model.naming.full(shape.column),
        f"{model.method.scale.name.capitalize()} of {fit_words(model, shape.outcome)}",
        340,
    )
    _band(figure, curve.x, curve.low, curve.high, NON_EVENT_COLOUR, f"{model.spec.confidence * 100:g}% band")
    smooth = {"color": NON_EVENT_COLOUR, "dash": "dash"}
    figure.add_scatter(x=curve.x, y=curve.smooth, mode="lines", line=smooth, name="Smooth", hoverinfo="skip")
    figure.add_scatter(
        x=curve.x, y=curve.model, mode="lines", line_color=colour, name="Model", hoverinfo="skip"
    )
    figure.add_scatter(
        x=points.x,
        y=points.observed,
        customdata=points.rows,
        mode="markers",
        marker={"color": NON_EVENT_COLOUR, "size": 8},
        name="Groups of rows",
        hovertemplate="%{customdata:,} rows around %{x}<extra></extra>",
    )
    return figure.update_layout(legend_traceorder="reversed")


def _group_names(grouping: Grouping, naming: Naming) -> list[str]:
    def end(value: float) -> str:
        return str(pd.Timestamp(value, unit="D").date()) if grouping.is_date else plain(value)

    if levels := [naming.level(grouping.column, one) for one in grouping.groups if isinstance(one, str)]:
        return wrapped_apart(levels, 26, 1)
    ranges = (one for one in grouping.groups if not isinstance(one, str))
    return [" to ".join(dict.fromkeys(map(end, one))) for one in ranges]


def _cells(cells: RateGrid, model: Model) -> go.Figure:
    naming = model.naming
    figure = new_figure(
        naming.full(cells.across.column), f"Share with {fit_words(model, cells.pair.outcome)}", 340
    )
    across = np.array(_group_names(cells.across, naming))
    for at, name in enumerate(_group_names(cells.lines, naming)):
        rates, colour = cells.rates[cells.rates.line == at], model_colour(at)
        shared = {"x": across[rates.across], "legendgroup": str(at)}
        figure.add_scatter(
            y=rates.model, mode="lines", line_color=colour, showlegend=False, hoverinfo="skip", **shared
        )
        figure.add_scatter(
            y=rates.observed,
            customdata=rates.rows,
            mode="markers",
            marker={"color": colour, "size": 10, "symbol": at % 5},
            name=f"{literal(shortened(naming.column(cells.lines.column), 26))}: {name}",
            hovertemplate="%{y:.1%} of %{customdata:,} rows<extra></extra>",
            **shared,
        )
    return figure.update_xaxes(type="category", categoryarray=across).update_yaxes(tickformat=".0%")


def _influence(check: Influence, colour: str) -> go.Figure:
    """Each point's custom data starts with its row's number, for a click to name."""
    rows = check.rows.iloc[::-1]  # the largest on top
    thinned = (
        f" ({len(rows):,} of {check.total:,} rows: crowds are thinned)" if len(rows) < check.total else ""
    )
    figure = new_figure(f"Leverage{thinned}", "Standardised residual", 380, hovermode="closest")
    largest = max(check.max_cook, check.limit / 4)
    for steers, part in rows.groupby("influential"):
        figure.add_scatter(
            x=part.leverage,
            y=part.residual,
            customdata=list(zip((part.row_id + 1).tolist(), part.cook.tolist(), strict=True)),
            text=[f"Row {row + 1}" * (row in check.influential[:5]) for row in part.row_id]
            if steers
            else None,
            textposition="top center",
            cliponaxis=False,
            mode="markers+text",
            marker={
                "size": 6 + 18 * np.sqrt(part.cook / largest),
                "color": WARM_COLOUR if steers else faded(colour, 0.6),
                "symbol": "diamond" if steers else "circle",
                "line_width": 0,
            },
            showlegend=False,
            hovertemplate="Row %{customdata[0]}<br>Cook's distance %{customdata[1]:.3~g}<extra></extra>",
        )
    return figure.add_shape(horizontal(0))


def _binned(binned: Binned, model: Model, colour: str) -> go.Figure:
    bins = binned.bins
    figure = new_figure(
        f"Fitted probability of {fit_words(model, binned.outcome)}", "Observed − expected", 340
    )
    _band(figure, bins.probability, -bins.reach, bins.reach, NON_EVENT_COLOUR, "Range of chance")
    outside = bins.residual.abs() > bins.reach
    figure.add_scatter(
        x=bins.probability,
        y=bins.residual,
        customdata=bins.rows,
        mode="markers",
        marker={"color": np.where(outside, WARM_COLOUR, colour).tolist(), "size": 9},
        showlegend=False,
        hovertemplate="%{customdata:,} rows: expected %{x:.1%}, off by %{y:+.1%}<extra></extra>",
    )
    figure.update_layout(showlegend=True, xaxis_tickformat=".1~%", yaxis_tickformat="+.1~%")
    return figure.add_shape(horizontal(0))


def _missing(check: Missing, model: Model) -> go.Figure:
    sizes = {"kept": check.offered - check.lost, "lost": check.lost}
    sides = [f"{sizes[side]:,} {side} " for side in check.shares.index]
    figure = new_figure(
        "Share of rows", height=130 + 45 * len(sides), barmode="stack", legend_traceorder="normal"
    )
    for level, colour in zip(check.shares, class_colours(check.shares.shape[1]), strict=True):
        figure.add_bar(
            x=check.shares[level],
            y=sides,
            text=[percent(share) for share in check.shares[level]],
            orientation="h",
            name=literal(shortened(class_words(model, str(level)))),
            marker_color=colour,
            hoverinfo="skip",
        )
    return figure.update_xaxes(tickformat=".0%").update_yaxes(autorange="reversed")


def _cuts(check: Proportional, model: Model) -> go.Figure:
    columns = check.found.columns[:MOST_BARS]
    which = f", first {MOST_BARS} coefficients" if len(check.found.columns) > MOST_BARS else ""
    figure = new_figure(f"Odds ratio{which}", height=130 + 32 * len(columns))
    for at, level in enumerate(model.cases.classes[1:]):
        figure.add_scatter(
            x=np.exp(np.clip(check.found.slopes[at, :MOST_BARS], -700, 700)),
            y=wrapped_apart((coefficient_label(column, model.naming) for column in columns), 40),
            mode="markers",
            marker={"color": model_colour(at), "size": 10, "symbol": at % 5},
            name=literal(shortened(f"{outcome_words(model)} ≥ {level_words(model, level)}")),
            hovertemplate="%{x:.3~g}",
        )
    return figure.update_xaxes(type="log").update_yaxes(type="category", autorange="reversed", ticksuffix=" ")
