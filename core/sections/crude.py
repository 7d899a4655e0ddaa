"""Crude and adjusted odds ratios, with counts and events by level."""

from collections.abc import Iterator
from functools import partial

from ..charts.effects import crude_plot
from ..explain.compare.ranking import rounding_note
from ..explain.infer.crude_sheet import crude_sheet
from ..explain.infer.effect_verdicts import crude_verdict
from ..infer.crude import CrudeAndAdjusted, crude_and_adjusted
from .blocks import Aggregate, Answer, Block, Chart
from .ratios import ratio_records, why_no_effects
from .section import Record, Section
from .subject import Subject


def _blocks(subject: Subject, found: list[CrudeAndAdjusted]) -> Iterator[Block]:
    model = subject.model
    if found:
        yield Answer(crude_verdict(model, found))
    caption = f"Each predictor alone (crude) and with the other terms (adjusted), on {model.cases.role} rows."
    draw = partial(crude_plot, model, found, subject.colour, subject.roundings)
    note = "A number is drawn across its quartiles, unless you chose its unit."
    note += rounding_note(model, subject.roundings)
    numbers = any(not (entry.adjusted.predictor.levels or entry.adjusted.predictor.curved) for entry in found)
    yield Aggregate(Chart.of(draw, "Crude and adjusted effects", caption, note * numbers))
    yield Aggregate(crude_sheet(model, found))


def _record(subject: Subject, found: list[CrudeAndAdjusted]) -> Record:
    model = subject.model
    rows = [
        {
            "name": entry.adjusted.predictor.name,
            "counts": [
                {
                    "level": level or None,
                    "n": tally.individuals.sum(),
                    "events": tally.individuals[1] if model.method.single_score else None,
                    "classes": dict(zip(model.cases.classes, tally.individuals, strict=True)),
                }
                for level, tally in entry.tallies.items()
            ],
            "crude": ratio_records(entry.crude),
            "adjusted": ratio_records(entry.adjusted),
        }
        for entry in found
    ]
    return {"crude": rows}


CRUDE = Section(
    name="crude",
    title="Crude and adjusted",
    order=210,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=why_no_effects,
    lack="The table of crude and adjusted effects is left out.",
    inputs=lambda subject: (subject.model, subject.contrasts),
    compute=crude_and_adjusted,
    doing="Fitting each predictor alone",
    blocks=_blocks,
    record=_record,
)
