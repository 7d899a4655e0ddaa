"""The calibration plot: how often events happened, against how often they were said to."""

from __future__ import annotations

from collections.abc import Mapping

import plotly.graph_objects as go

from ..evaluate.calibration import Calibration
from .guides import diagonal
from .style import band, faded, literal, model_colour, new_figure, whiskers

_HOVER = "predicted %{x:.3~g}<br>observed %{y:.3~g}"


def calibration_plot(
    calibrations: Mapping[str, Calibration], colours: Mapping[str, int], least: int = 0
) -> go.Figure:
    """`calibrations` is by model name. The first model also gets its band, and its bins of `least` rows."""
    figure = new_figure(
        "Predicted probability", "Observed event rate", 400, showlegend=False, margin_t=6, shapes=[diagonal()]
    )
    (first, leading), *others = calibrations.items()
    low, high = _reach(leading)
    shade, curve, bins = model_colour(colours[first]), leading.curve, leading.bins[leading.bins["n"] >= least]
    figure.add_trace(band(curve["predicted"], curve["low"], curve["high"], shade))
    for name, one in [*others, (first, leading)]:
        figure.add_scatter(
            x=one.curve["predicted"],
            y=one.curve["observed"],
            mode="lines",
            line={"color": model_colour(colours[name]), "width": 2.5 if name == first else 1.3},
            name=literal(name),
            hovertemplate=_HOVER,
        )
    figure.add_scatter(
        x=bins["predicted"],
        y=bins["observed"],
        error_y=whiskers(bins["observed"], bins["low"], bins["high"], faded(shade, 0.55), 1.5),
        customdata=bins["n"],
        mode="markers",
        marker={"color": shade, "size": 8},
        name=literal(first),
        hovertemplate=f"{_HOVER}<br>%{{customdata:,.0f}} rows",
    )
    limits = [low - 0.02 * high, 1.02 * high]
    return figure.update_xaxes(range=limits, showgrid=True).update_yaxes(range=limits)


def _reach(calibration: Calibration) -> tuple[float, float]:
    """0 to 1, but closer in where the event is so rare that everything would sit in one corner."""
    bins = calibration.bins
    if bins.empty:
        return 0.0, 1.0
    top = float(max(bins["predicted"].max(), bins["high"].max()))
    return min(0.0, float(bins["predicted"].min())), 2 * top if top < 0.25 else max(top, 1.0)
