"""The one picture of a model: its curve where it has one predictor, and otherwise the predictors ranked."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from ....charts.ranking import ranking_rows
from ....sections.blocks import Block, Chart
from ....sections.curve import CURVE, has_one_curve
from ....sections.probabilities import INTERACTION
from ....sections.ranking import RANKING, RankedPredictors
from ....sections.section import Section
from ....sections.subject import Subject
from ..outline import only


def main_picture(most_rows: int = 24) -> tuple[Section[Any], ...]:
    """Of which at most one is offered."""

    def top(subject: Subject, found: RankedPredictors) -> Iterable[Block]:
        shown = len({label for label, _, _ in ranking_rows(found.ratios, most_rows)})
        first = found._replace(ratios=dict(islice(found.ratios.items(), shown)))
        return islice(RANKING.blocks(subject, first), bool(shown))  # the table that follows needs them all

    ranking = replace(
        RANKING, blocks=top, offered=lambda subject: subject.model.spec.terms and not has_one_curve(subject)
    )
    curve = replace(CURVE, offered=has_one_curve)
    return only(curve, Chart), only(ranking, Chart)


def unless_interaction(section: Section[Any]) -> Section[Any]:
    return replace(
        section, offered=lambda subject: section.offered(subject) and not INTERACTION.offered(subject)
    )
