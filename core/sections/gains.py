"""Gains and lift: how many of the events the highest scores hold."""

from __future__ import annotations

from collections.abc import Iterator

import plotly.graph_objects as go

from ..charts.cutoffs import gains_plot
from ..explain.evaluate.cutoffs import decile_sheet, gains_verdict
from ..explain.names import event_words
from ..explain.scored_on import on_population
from ..table.rounding import LEAST_GROUP
from . import without_rows
from .blocks import Aggregate, Answer, Block, Chart, Detail
from .section import Section, needs_one_score
from .subject import Subject


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    scores = subject.scores[subject.rows]

    def draw() -> list[go.Figure]:
        gains, lift = (
            gains_plot(kind, subject.shown, subject.colours, subject.cutoff) for kind in ("gains", "lift")
        )
        return [gains, lift if subject.medium == "page" else lift.update_layout(showlegend=False)]

    yield Answer(gains_verdict(subject.name, scores, event_words(subject.model)))
    caption = f"Gains (left) and lift (right) {on_population(scores).lower()}."
    yield Aggregate(Chart(draw, ["Gains", "Lift"], caption))
    deciles = decile_sheet(scores)
    if subject.with_rows:
        yield Detail(deciles)
    elif scores.size >= len(deciles.rows) * LEAST_GROUP:
        yield Aggregate(Detail(without_rows.with_round_scores(deciles, 1)))


GAINS = Section(
    name="gains",
    title="Gains and lift",
    order=720,
    pages=("cutoff",),
    chapter="cutoff",
    why_not=needs_one_score("Gains need"),
    blocks=_blocks,
)
