"""The path of a search."""

from __future__ import annotations

import math

import plotly.graph_objects as go

from ..errors import shortened
from ..explain.compare.search_sheets import step_label
from ..explain.numbers import fixed
from ..search.path import Path
from .style import GUIDE_COLOUR, literal, model_colour, new_figure


def path_plot(path: Path, colour: int) -> go.Figure | None:
    """None without two scores to join. A search by p is drawn by its AIC."""
    criterion = "bic" if path.search.criterion == "bic" else "aic"
    steps = [step for step in path.steps if not math.isnan(getattr(step, criterion))]
    if len(steps) < 2:
        return None
    scores = [getattr(step, criterion) for step in steps]
    across = "Terms in the model" if path.search.direction == "all" else "Step"
    figure = new_figure(across, f"{criterion.upper()} (lower is better)", 260, margin_t=10)
    figure.add_scatter(
        x=[step.number for step in steps],
        y=scores,
        mode="lines+markers",
        line={"color": GUIDE_COLOUR, "width": 2},
        marker={"size": [15 if step is path.best else 8 for step in steps], "color": model_colour(colour)},
        hovertext=[
            f"{literal(shortened(step_label(path, step), 90))}<br>{fixed(score)}"
            for step, score in zip(steps, scores, strict=True)
        ],
        hoverinfo="text",
    )
    best = {"x": path.best.number, "y": getattr(path.best, criterion)}
    figure.add_annotation(text="chosen", showarrow=False, yshift=20, **best)
    return figure.update_xaxes(dtick=math.ceil(len(steps) / 20)).update_yaxes(tickformat=",~f")
