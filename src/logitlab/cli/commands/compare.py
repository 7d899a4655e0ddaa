"""Put models side by side: give --formula once for each."""

from argparse import ArgumentParser, Namespace

from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment, attributed
from core.evaluate.external import UnusableFileError
from core.sections.comparison import COMPARISON
from core.sections.fit import measures_record

from ..analysis import add_analysis_arguments, assessed_models, heading_output
from ..evaluation import further_flags, validated
from ..output import Output
from ..sections import performance_output, result_output, subject_of, watched_result


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument(
        "--odds-ratios", action="store_true", help="show odds ratios in place of coefficients"
    )


def run(options: Namespace) -> Output:
    assessments, notices = assessed_models(options)
    if len(assessments) < 2:
        raise InputError("A comparison needs two models or more: give --formula once for each.")
    if options.odds_ratios and not any(one.model.method.has_odds_ratios for one in assessments.values()):
        raise InputError("None of these models has odds ratios: only a logistic model does.")
    subject = subject_of(assessments, options).selecting(odds_ratios=options.odds_ratios)
    comparison = watched_result(COMPARISON, subject)
    comparison = comparison.reassessed(validated(entry.assessment, options) for entry in comparison.entries)
    scored = _performances({entry.name: entry.assessment for entry in comparison.entries}, options)
    models = [
        {
            **heading_output(entry.assessment).data,
            **measures_record(entry.measures),
            "coefficients": entry.model.coefficients,
            **scored[entry.name].data,
        }
        for entry in comparison.entries
    ]
    further = [
        block for name, one in scored.items() if further_flags(options) for block in (name, *one.blocks)
    ]
    return (
        Output({"event": models[0]["event"]}, notices=notices)
        + result_output(COMPARISON, subject, comparison)
        + Output({"models": models}, further, attributed({name: one.notices for name, one in scored.items()}))
    )


def _performances(assessments: dict[str, Assessment], options: Namespace) -> dict[str, Output]:
    """A second file is refused only if it suits none of the models."""
    outputs, refusals = {}, 0
    for name, assessment in assessments.items():
        try:
            outputs[name] = performance_output(assessment, options)
        except UnusableFileError as refusal:
            if (refusals := refusals + 1) == len(assessments):
                raise
            without = Namespace(**vars(options) | {"external": None, "external_sampled": False})
            notice = Notice("external_refused", str(refusal), serious=True)
            outputs[name] = performance_output(assessment, without) + Output({"external": None}, [], [notice])
    return outputs
