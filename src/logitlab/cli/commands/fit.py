"""Fit one model."""

from argparse import ArgumentParser, Namespace

from core.errors import counted
from core.evaluate.assessment import Assessment
from core.evaluate.decision import Decision
from core.explain.sheet import csv_bytes
from core.sections.fit import rows_frame
from core.sections.updated import UPDATE

from .. import cutoff_options
from ..analysis import add_analysis_arguments, assessed_model, heading_output
from ..contrasts import add_contrast_arguments, choices_of, implied_sections
from ..files import check_csv_out, write_out
from ..output import Output
from ..projects import chosen_models
from ..sections import output_of, scored_subject, showable, subject_of, unasked_output
from ..updating import updated_model


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument(
        "--show", action="append", default=[], choices=showable(), help="add a section (repeatable)"
    )
    parser.add_argument(
        "--residuals",
        metavar="PATH",
        help="write every row with its probability, residuals and influence, as CSV",
    )
    cutoff_options.add_arguments(parser)
    add_contrast_arguments(parser)


def run(options: Namespace) -> Output:
    if options.residuals:
        check_csv_out(options.residuals, "--residuals")
    assessment, notices = assessed_model(options)
    choices = choices_of(options, assessment.model)
    subject = cutoff_options.with_decision(scored_subject(assessment, options), options).selecting(
        contrasts=choices, by=tuple(dict(choices.held)) or None, cutoff_ranges=options.cutoff_ranges
    )
    decides = options.cutoff_ranges or subject.workspace.decision != Decision()
    asked = dict.fromkeys([*options.show, *implied_sections(options), *["cutoffs"] * decides])
    return (
        Output({}, notices=[*notices, *assessment.notices])
        + heading_output(assessment)
        + unasked_output(subject, options, of_model=True)
        + unasked_output(subject, options, of_model=False)
        + output_of((showable()[name] for name in asked), subject)
        + _update(assessment, options)
        + _residuals(assessment, options.residuals)
    )


def _update(assessment: Assessment, options: Namespace) -> Output:
    if not options.update:
        return Output({})
    name = "" if options.formula else chosen_models(options)[0].name
    return output_of([UPDATE], subject_of({name: updated_model(name, assessment, options)}, options))


def _residuals(assessment: Assessment, path: str | None) -> Output:
    if not path:
        return Output({})
    rows = rows_frame(assessment)
    write_out(path, csv_bytes(rows))
    return Output({"residuals": path}, [f"Wrote {counted(len(rows), 'row')} to {path}."])
