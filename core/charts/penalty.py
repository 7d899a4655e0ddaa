"""Pictures of ridge and lasso: the coefficients and the cross-validated deviance at every penalty."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from ..errors import shortened
from ..explain.names import coefficient_label
from ..model.fitted import Model
from ..model.method import PenaltyPath
from .guides import vertical
from .style import GUIDE_COLOUR, MODEL_COLOURS, band, literal, model_colour, new_figure

MOST_LINES = 60


def path_plot(model: Model, path: PenaltyPath) -> go.Figure:
    """The largest coefficients are coloured and named."""
    slopes, columns = path.params[:, 1:], model.problem.columns[1:]
    order = np.lexsort((-np.abs(slopes).max(axis=0), -np.abs(model.params[1:])))
    cut = f" (largest {MOST_LINES} of {len(order)})" if len(order) > MOST_LINES else ""
    figure = _along_penalty(model, f"Log-odds per standard deviation{cut}", 380)
    for rank, at in enumerate(order[:MOST_LINES]):
        named = rank < len(MODEL_COLOURS)
        figure.add_scatter(
            x=path.penalties,
            y=slopes[:, at],
            mode="lines",
            line={"color": model_colour(rank) if named else GUIDE_COLOUR, "width": 2.5 if named else 1},
            name=literal(shortened(coefficient_label(columns[at], model.naming), 30)),
            showlegend=named,
            hovertemplate="%{y:.3f} at %{x:.3g}",
        )
    return figure


def deviance_plot(model: Model, path: PenaltyPath, colour: int) -> go.Figure:
    shade, reach = model_colour(colour), path.deviance_se
    figure = _along_penalty(model, "Cross-validated deviance", 260).update_layout(showlegend=False)
    figure.add_trace(band(path.penalties, path.deviance - reach, path.deviance + reach, shade))
    return figure.add_scatter(
        x=path.penalties,
        y=path.deviance,
        mode="lines",
        line={"color": shade, "width": 3},
        hovertemplate="%{y:.4f} at %{x:.3g}<extra></extra>",
    )


def _along_penalty(model: Model, y_title: str, height: int) -> go.Figure:
    own = vertical(model.measures["penalty"], width=1.5)
    figure = new_figure("Penalty (dashed: this model's)", y_title, height, shapes=[own])
    return figure.update_xaxes(type="log", dtick=1, tickformat="~g")
