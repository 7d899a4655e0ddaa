"""The misclassified rows, the surest mistakes first."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ..evaluate.mistakes import misclassified
from ..evaluate.scores import Scores
from ..explain.evaluate.cutoffs import mistakes_frame, mistakes_verdict
from ..explain.names import class_levels
from ..explain.numbers import plain, proportion
from ..explain.scored_on import on_rows
from ..explain.sheet import Cell, Heading, Sheet, figure
from ..model.fitted import Model
from .blocks import Answer, Block, Download, RowPreview
from .section import Section, needs_one_score
from .subject import Subject

_TITLE = "Misclassified rows"
_MOST_LISTED, _MOST_SCROLLED = 50, 1_000


def _blocks(subject: Subject, wrong: pd.DataFrame) -> Iterator[Block]:
    scores = subject.scores[subject.own_rows]
    yield Answer(mistakes_verdict(subject.name, wrong, scores, subject.cutoff, class_levels(subject.model)))
    if len(wrong) and subject.medium == "page":
        yield from _scrolled(subject.model, wrong)
    elif len(wrong):
        yield _listed(subject.model, wrong, scores)


def _scrolled(model: Model, wrong: pd.DataFrame) -> Iterator[Block]:
    spec, table = model.spec, model.table
    frame = table.frame[list(dict.fromkeys([spec.outcome, *spec.predictors, *table.columns]))]
    first = mistakes_frame(wrong.head(_MOST_SCROLLED), frame)
    yield RowPreview(first, len(wrong), _TITLE, list(first.columns.difference(frame.columns)))
    note = "The surest mistakes come first. They are worth checking for errors in the data."
    whole, cells = partial(mistakes_frame, wrong, frame), len(wrong) * len(first.columns)
    yield Download("Download all", whole, _TITLE, cells, note)


def _listed(model: Model, wrong: pd.DataFrame, scores: Scores) -> Sheet:
    frame = mistakes_frame(wrong.head(_MOST_LISTED), model.table.frame[list(model.inputs)])
    body = [
        [
            Cell(str(row), (row,)),
            Cell(kind),
            figure(probability, proportion),
            *(_as_cell(model, *pair) for pair in zip(frame.columns[3:], values, strict=True)),
        ]
        for row, kind, probability, *values in frame.itertuples(index=False)
    ]
    note = f"The {len(frame):,} surest of {len(wrong):,} mistakes {on_rows(scores).lower()}."
    return Sheet(_TITLE, [Heading(model.naming.column(name)) for name in frame.columns], body, note)


def _as_cell(model: Model, column: str, value: str | float) -> Cell:
    if pd.isna(value):
        return Cell("missing", quiet=True)
    return Cell(model.naming.level(column, value)) if isinstance(value, str) else figure(float(value), plain)


MISTAKES: Section[pd.DataFrame] = Section(
    name="mistakes",
    title=_TITLE,
    order=740,
    pages=("cutoff",),
    chapter="cutoff",
    offered=lambda subject: subject.with_rows,
    why_not=needs_one_score("A list of mistakes needs"),
    inputs=lambda subject: (subject.scores[subject.own_rows], subject.model.table, subject.cutoff),
    compute=lambda scores, table, cutoff, _: misclassified(scores, table, cutoff),
    doing="Finding the mistakes",
    blocks=_blocks,
)
