"""The confusion counts and the main rates at the cutoff, on each set of rows."""

from collections.abc import Iterator
from dataclasses import replace

from ..explain.evaluate.evaluation_sheets import COUNT_KEYS, classification_sheet
from ..explain.verdicts import model_verdict
from .blocks import Aggregate, Answer, Block
from .section import Record, Section
from .subject import Subject

_COUNTED = ("n", *COUNT_KEYS, "accuracy", "baseline_accuracy")


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    sheet = classification_sheet(subject.scores, subject.cutoff)
    if subject.medium == "report":  # which opens with the verdict, and has the rates among all the measures
        yield Aggregate(replace(sheet, rows=[row for row in sheet.rows if row[0].help in _COUNTED]))
    else:
        yield Answer(model_verdict(subject.main, subject.cutoff))
        yield sheet


def _record(subject: Subject, _: None) -> Record:
    figures = {rows: one.figures(subject.cutoff) for rows, one in subject.scores.items()}
    return {"cutoff": subject.cutoff, "train": None, "test": None, "cross_validated": None, **figures}


CLASSIFICATION = Section(
    name="classification",
    title="Classification",
    order=710,
    chapter="cutoff",
    unasked=True,
    offered=lambda subject: not subject.model.why_no_single_score,
    blocks=_blocks,
    record=_record,
)
