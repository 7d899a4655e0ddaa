"""Fit one model."""

from argparse import ArgumentParser, Namespace

from core.evaluate.decision import Decision

from .. import cutoff_options
from ..analysis import add_analysis_arguments, assessed_model, heading_output
from ..contrasts import add_contrast_arguments, choices_of
from ..output import Output
from ..sections import output_of, scored_subject, showable, unasked_output


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument(
        "--show", action="append", default=[], choices=showable(), help="add a section (repeatable)"
    )
    cutoff_options.add_arguments(parser)
    add_contrast_arguments(parser)


def run(options: Namespace) -> Output:
    assessment, notices = assessed_model(options)
    subject = cutoff_options.with_decision(scored_subject(assessment, options), options).selecting(
        contrasts=choices_of(options, assessment.model), cutoff_ranges=options.cutoff_ranges
    )
    decides = options.cutoff_ranges or subject.workspace.decision != Decision()
    asked = dict.fromkeys([*options.show, *["cutoffs"] * decides])
    return (
        Output({}, notices=[*notices, *assessment.notices])
        + heading_output(assessment)
        + unasked_output(subject, options, of_model=True)
        + unasked_output(subject, options, of_model=False)
        + output_of((showable()[name] for name in asked), subject)
    )
