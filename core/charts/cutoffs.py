"""Gains, lift and the decision curve, models overlaid. `scores` is by model name, the leader first."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import numpy as np
import plotly.graph_objects as go

from ..arrays import Floats
from ..evaluate.gains import curve_cutoffs, decision_curve, gains
from ..evaluate.scores import Scores
from ..explain.numbers import percent
from .guides import stroke
from .style import literal, model_colour, new_figure

_SHARES = np.arange(1, 201) / 200
_MOST_IN_FULL = 10  # models; those behind them get a quarter of the points


def gains_plot(
    kind: Literal["gains", "lift"], scores: Mapping[str, Scores], colours: Mapping[str, int], cutoff: float
) -> go.Figure:
    is_lift = kind == "lift"
    figure = new_figure("Cases acted on, highest first", "Lift so far" if is_lift else "Events found", 340)
    hover = f"top %{{x:.1%}}: %{{y:{'.2f' if is_lift else '.1%'}}}"
    # Lift is 0 / 0 at the origin, and all noise among the first few cases.
    shares = _SHARES[3:] if is_lift else np.r_[0, _SHARES]
    for at, (name, one) in enumerate(scores.items()):
        table, drawn = one.population, shares[:: 1 if at < _MOST_IN_FULL else 4]
        counts = table.at(cutoff)
        here = np.array([(counts.tp + counts.fp) / counts.total])
        line, dot = ((x, gains(table, x) / (x if is_lift else 1)) for x in (drawn, here[here > 0]))
        _add_model(figure, name, colours[name], line, dot, hover)
    _add_guide(figure, "At random", [0, 1], [1, 1] if is_lift else [0, 1], "dash")
    figure.update_xaxes(tickformat=".0%", range=[-0.02, 1.02], showgrid=True)
    return figure.update_yaxes(rangemode="tozero", tickformat="" if is_lift else ".0%")


def decision_curve_plot(scores: Mapping[str, Scores], colours: Mapping[str, int], cutoff: float) -> go.Figure:
    figure = new_figure("Cutoff: the probability at which you would act", "Net benefit", 400)
    cutoffs = max((curve_cutoffs(one.population) for one in scores.values()), key=lambda found: found[-1])
    here = np.array([cutoff] if cutoff < 1 else [])
    for name, one in scores.items():
        line, dot = (
            (x, decision_curve(one.population, x)["net_benefit"].to_numpy()) for x in (cutoffs, here)
        )
        _add_model(figure, name, colours[name], line, dot, "cutoff %{x:.3~g}: %{y:.3~g}")
    by_rate = {round(one.event_rate().value, 12): one.population for one in scores.values()}
    for rate, table in by_rate.items():
        name = "Act on everyone" + f", at {percent(rate)}" * (len(by_rate) > 1)
        _add_guide(
            figure, name, cutoffs.tolist(), decision_curve(table, cutoffs)["treat_all"].tolist(), "dash"
        )
    _add_guide(figure, "Act on no one", [0, cutoffs[-1]], [0, 0], "solid")
    figure.update_xaxes(range=[0, cutoffs[-1]], showgrid=True)
    return figure.update_yaxes(range=[-0.2 * max(by_rate), 1.08 * max(by_rate)])


def _add_model(
    figure: go.Figure,
    name: str,
    colour: int,
    line: tuple[Floats, Floats],
    dot: tuple[Floats, Floats],
    hover: str,
) -> None:
    shade = model_colour(colour)
    shared: dict[str, object] = {"name": literal(name), "legendgroup": str(colour), "hovertemplate": hover}
    shared["zorder"] = -len(figure.data)  # the leading model stays on top
    figure.add_scatter(x=line[0], y=line[1], mode="lines", line={"color": shade, "width": 2.2}, **shared)
    figure.add_scatter(
        x=dot[0], y=dot[1], mode="markers", marker={"color": shade, "size": 11}, showlegend=False, **shared
    )


def _add_guide(figure: go.Figure, name: str, x: list[float], y: list[float], dash: str) -> None:
    figure.add_scatter(x=x, y=y, mode="lines", name=name, line=stroke(dash, 1.5), hoverinfo="name")
