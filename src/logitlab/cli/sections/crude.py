"""Crude and adjusted odds ratios, with counts and events by level."""

from argparse import Namespace

from core.evaluate.assessment import Assessment
from core.explain.crude_sheet import crude_sheet
from core.infer.crude import crude_and_adjusted

from ..contrasts import choices_of, ratio_records
from ..output import Output


def show(assessment: Assessment, options: Namespace) -> Output:
    model = assessment.model
    found = crude_and_adjusted(model, choices_of(options, model))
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
    return Output({"crude": rows}, [crude_sheet(model, found)])
