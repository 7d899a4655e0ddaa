"""Put models side by side: give --formula once for each."""

from argparse import Namespace

from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment, attributed
from core.evaluate.external import UnusableFileError
from core.sections.comparison import COMPARISON
from core.sections.fit import measures_record

from ..analysis import add_analysis_arguments, assessed_models, heading_output
from ..evaluation import further_flags, validated
from ..output import Output
from ..sections import performance_output, result_output, subject_of

add_arguments = add_analysis_arguments


def run(options: Namespace) -> Output:
    assessments, notices = assessed_models(options)
    if len(assessments) < 2:
        raise InputError("A comparison needs two models or more: give --formula once for each.")
    subject = subject_of(assessments, options)
    comparison = COMPARISON.result(subject)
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
