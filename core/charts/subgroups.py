"""AUC by subgroup, against that of all the rows."""

from collections.abc import Mapping

import plotly.graph_objects as go

from ..evaluate.scores import Scores
from ..evaluate.subgroups import subgroup_name
from .guides import vertical
from .style import literal, model_colour, new_figure, shortened, whiskers


def subgroup_plot(groups: Mapping[str | None, Scores], whole: Scores, colour: int) -> go.Figure:
    figure = new_figure(
        "AUC (the grey line is all rows)", "", 70 + 30 * len(groups), showlegend=False, margin_t=6
    )
    value, low, high = zip(
        *((one.auc.value, one.auc.low, one.auc.high) for one in groups.values()), strict=True
    )
    places, shade = list(range(len(groups))), model_colour(colour)
    figure.add_scatter(
        x=value,
        y=places,
        error_x=whiskers(value, low, high, shade, 1.5),
        mode="markers",
        marker={"color": shade, "size": 10},
        hovertemplate="AUC %{x:.3f}<extra></extra>",
    )
    if whole.cases.class_totals.all():
        figure.add_shape(vertical(whole.auc.value, "solid"))
    labels = [literal(shortened(subgroup_name(level))) for level in groups]
    return figure.update_yaxes(
        tickvals=places, ticktext=labels, range=[len(groups) - 0.5, -0.5], showgrid=False
    )
