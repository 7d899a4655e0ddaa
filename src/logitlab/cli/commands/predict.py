"""Fit a model and score the rows of another file."""

from argparse import ArgumentParser, Namespace

from core.evaluate.prediction import classify, prediction_notices
from core.evaluate.thresholds import checked_cutoff
from core.explain.evaluation_sheets import prediction_sheet
from core.table.reading import read_table

from ..analysis import add_analysis_arguments, assessed_model, heading_output
from ..output import Output


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument("--new", metavar="NEWFILE", required=True, help="the rows to score")


def run(options: Namespace) -> Output:
    assessment, notices = assessed_model(options)
    model, cutoff = assessment.model, checked_cutoff(options.cutoff)
    scored = classify(model, read_table(options.new).frame, cutoff)
    return heading_output(assessment) + Output(
        {"cutoff": cutoff, "predictions": scored},
        [prediction_sheet({model.method.label: scored}, model, cutoff, {})],
        [*notices, *assessment.fit_notices, *prediction_notices(scored)],
    )
