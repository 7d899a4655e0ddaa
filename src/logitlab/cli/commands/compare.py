"""Put models side by side: give --formula once for each."""

from argparse import Namespace

from core.compare.comparison import compare
from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment, attributed
from core.evaluate.external import UnusableFileError
from core.explain.comparison_sheets import delong_sheet, journal_sheet, nested_sheet
from core.explain.verdicts import comparison_verdict

from ..analysis import add_analysis_arguments, assessed_models, heading_output, measures_record
from ..classes import performance_output
from ..evaluation import further_flags, validated
from ..output import Output

add_arguments = add_analysis_arguments

_TEST_KEYS = ("lr_statistic", "lr_df", "lr_p", "wald_statistic", "wald_df", "wald_p")


def run(options: Namespace) -> Output:
    assessments, notices = assessed_models(options)
    if len(assessments) < 2:
        raise InputError("A comparison needs two models or more: give --formula once for each.")
    comparison = compare(assessments)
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
    pairs = [
        {
            "first": pair.first + 1,
            "second": pair.second + 1,
            **{key: getattr(pair, key) for key in _TEST_KEYS},
            "auc_difference": pair.delong.difference,
            "delong_p": pair.delong.p,
        }
        for pair in comparison.pairs
    ]
    verdict, tests = (
        comparison_verdict(comparison),
        (nested_sheet(comparison, {}), delong_sheet(comparison, {})),
    )
    return Output(
        {
            "event": models[0]["event"],
            "n": comparison.n,
            "verdict": verdict,
            "models": models,
            "pairs": pairs,
        },
        [
            "\n".join(f"{entry.name}: {entry.model.spec.formula}" for entry in comparison.entries),
            verdict,
            journal_sheet(comparison, options.cutoff, {}),
            *(sheet for sheet in tests if sheet.rows),
            *(
                block
                for name, one in scored.items()
                if further_flags(options)
                for block in (name, *one.blocks)
            ),
        ],
        [*notices, *comparison.notices, *attributed({name: one.notices for name, one in scored.items()})],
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
