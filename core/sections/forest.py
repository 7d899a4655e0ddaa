"""Every coefficient as a forest plot, on comparable steps."""

from __future__ import annotations

from collections.abc import Iterator

import plotly.graph_objects as go

from ..charts.model import forest_plot
from ..explain.compare.ranking import rounding_note, steps_note
from ..jobs import Progress
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from .blocks import Aggregate, Block, Chart
from .section import Section
from .subject import Subject


def _plot(model: Model, colour: int, disclosure: Disclosure | None, _: Progress) -> go.Figure | None:
    return forest_plot(model, colour, disclosure.rounding if disclosure else None)


def _blocks(subject: Subject, figure: go.Figure | None) -> Iterator[Block]:
    if figure:
        caption = "The size of each effect. The dashed line is no effect."
        note = steps_note(subject.model, rounding_note(subject.model, subject.roundings))
        yield Aggregate(Chart.of(lambda: figure, "Forest plot of the effects", caption, note))
    elif subject.medium == "page":
        yield "No coefficient of this model has an effect of its own to draw."


FOREST = Section(
    name="forest",
    title="Forest plot",
    order=90,
    chapter="estimates",
    of_model=True,
    inputs=lambda subject: (subject.model, subject.colour, None if subject.with_rows else subject.disclosure),
    compute=_plot,
    doing="Drawing the forest plot",
    blocks=_blocks,
)
