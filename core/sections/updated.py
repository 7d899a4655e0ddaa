"""Where an updated model came from, and its coefficients beside the original's."""

from collections.abc import Iterator

import pandas as pd

from ..explain.names import coefficient_label
from ..explain.numbers import number
from ..explain.sheet import Cell, Heading, Sheet, figure
from ..model.fitted import Model
from ..model.updating import before_updates
from .blocks import Aggregate, Answer, Block
from .section import Record, Section
from .subject import Subject


def _coefficients(model: Model) -> pd.DataFrame:
    names = [parameter.name for parameter in model.parameters]
    return pd.DataFrame(
        {"term": names, "original": before_updates(model).estimates, "estimate": model.estimates}
    )


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    model = subject.model
    found = _coefficients(model)
    rows = [
        [Cell(coefficient_label(column, model.naming)), figure(before, number), figure(after, number)]
        for column, before, after in zip(model.design.columns, found.original, found.estimate, strict=True)
    ]
    headings = [Heading("Term"), Heading("Original"), Heading("Updated")]
    if subject.medium != "page":  # there the model's notice says it
        yield Answer(" ".join(update.sentence for update in model.spec.updates))
    note = "In log-odds. An update changes the probabilities and not their order, so the AUC stays the same."
    yield Aggregate(Sheet("Coefficients before and after updating", headings, rows, note))


def _record(subject: Subject, _: None) -> Record:
    steps = [
        {
            "kind": one.kind,
            "slope": one.slope,
            "file": one.file or None,
            "draws" if one.kind == "shrink" else "n": one.size,
        }
        for one in subject.model.spec.updates
    ]
    return {"updated": {"steps": steps, "coefficients": _coefficients(subject.model)}}


UPDATE = Section(
    name="updated",
    title="Update",
    order=135,
    pages=("model",),
    chapter="estimates",
    unasked=True,
    of_model=True,
    offered=lambda subject: subject.model.spec.updates,
    blocks=_blocks,
    record=_record,
)
