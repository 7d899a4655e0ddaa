"""Fit one model."""

from argparse import ArgumentParser, Namespace

from core.evaluate.decision import Decision

from .. import sections
from ..analysis import add_analysis_arguments, assessed_model, estimates_output, heading_output
from ..classes import performance_output, proportional_odds_output
from ..output import Output
from ..plugins import modules_in
from ..sections import cutoffs


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument(
        "--show", action="append", default=[], choices=modules_in(sections), help="add a section (repeatable)"
    )
    for section in modules_in(sections).values():
        if hasattr(section, "add_arguments"):
            section.add_arguments(parser)


def run(options: Namespace) -> Output:
    assessment, notices = assessed_model(options)
    output = (
        heading_output(assessment)
        + estimates_output(assessment.model)
        + proportional_odds_output(assessment.model)
        + performance_output(assessment, options)
    )
    decides = options.cutoff_ranges or cutoffs.decision_of(options) != Decision()
    for name in dict.fromkeys([*options.show, *["cutoffs"] * decides]):
        output += modules_in(sections)[name].show(assessment, options)
    return Output({}, notices=[*notices, *assessment.notices]) + output
