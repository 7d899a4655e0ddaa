"""Every measure of classification and ranking, with its interval."""

from collections.abc import Iterator
from dataclasses import replace

from ..errors import quoted
from ..explain.evaluate.evaluation_sheets import measures_sheet
from ..explain.verdicts import accuracy_verdict
from .blocks import Aggregate, Answer, Block
from .section import Section
from .subject import Subject


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    sheet = measures_sheet(subject.scores, subject.cutoff)
    if subject.medium == "page":  # which may have other models, and no verdict above
        yield Answer(accuracy_verdict(subject.scores, subject.cutoff))
        sheet = replace(sheet, title=f"{sheet.title} of {quoted(subject.name)}")
    yield Aggregate(sheet)


MEASURES = Section(
    name="measures",
    title="All measures",
    order=750,
    pages=("roc",),
    chapter="performance",
    offered=lambda subject: (
        subject.model.method.single_score and (subject.medium == "text" or subject.scores)
    ),
    why_not=lambda subject: subject.model.method.why_no_probability,
    blocks=_blocks,
)
