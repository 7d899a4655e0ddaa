"""The models, unchanged, on a second file. Its scores also join the other sections' sets of rows."""

from collections.abc import Iterator

from ..explain.evaluate.evaluation_sheets import auc_sheet
from ..explain.names import class_levels
from ..explain.verdicts import ranking_verdict
from .blocks import Answer, Block, Slot
from .section import Section
from .subject import Subject


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    shown = subject.overlaid if subject.medium == "page" else {}
    if shown:
        yield Answer(ranking_verdict(*next(iter(shown.items())), class_levels(subject.model)))
    yield Slot("file")
    yield from subject.external_notices
    yield Slot("update")
    if shown:
        yield auc_sheet(shown, subject.colours)


EXTERNAL = Section(
    name="external",
    title="External validation",
    order=770,
    pages=("roc",),
    chapter="performance",
    unasked=True,
    blocks=_blocks,
)
