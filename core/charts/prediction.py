"""New cases' probabilities against the cutoff."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from ..explain.numbers import cutoff_text
from .guides import vertical
from .style import literal, model_colour, new_figure, whiskers


def prediction_plot(
    scored: Mapping[str, pd.DataFrame], colours: Mapping[str, int], event: str, cutoff: float
) -> go.Figure:
    """`scored` holds each model's predictions for the same cases."""
    cases = len(next(iter(scored.values())))
    figure = new_figure(
        f"Probability of {event}", height=120 + cases * (14 + 18 * len(scored)), showlegend=True
    )
    for at, (name, found) in enumerate(scored.items()):
        shade = model_colour(colours[name])
        figure.add_scatter(
            x=found["probability"],
            y=[case + 0.75 * ((at + 0.5) / len(scored) - 0.5) for case in range(cases)],
            mode="markers",
            name=literal(name),
            marker={"size": 11, "color": shade},
            error_x=whiskers(found["probability"], found["ci_low"], found["ci_high"], shade),
            hovertemplate="%{x:.3f}",
        )
    figure.add_shape(vertical(cutoff, width=1.5))
    figure.add_annotation(
        x=cutoff,
        y=0,
        yref="paper",
        text=f" cutoff {cutoff_text(cutoff)}",
        showarrow=False,
        xanchor="left",
        yanchor="bottom",
    )
    figure.update_xaxes(autorangeoptions_include=[0, 1], showgrid=True)
    names = [f"Case {case + 1}" for case in range(cases)]
    return figure.update_yaxes(
        tickvals=list(range(cases)), ticktext=names, range=[cases - 0.3, -0.5], showgrid=False
    )
