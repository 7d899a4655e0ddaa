"""Put models side by side: give --formula once for each."""

from argparse import Namespace

from core.compare.comparison import compare
from core.errors import InputError
from core.explain.comparison_sheets import journal_sheet, nested_sheet
from core.explain.verdicts import comparison_verdict

from ..analysis import add_analysis_arguments, assessed_models, heading_output
from ..evaluation import evaluation_output
from ..output import Output

add_arguments = add_analysis_arguments


def run(options: Namespace) -> Output:
    assessments, notices = assessed_models(options)
    if len(assessments) < 2:
        raise InputError("A comparison needs two models or more: give --formula once for each.")
    comparison = compare(assessments)
    models = [
        {
            **heading_output(entry.assessment).data,
            **entry.measures,
            "coefficients": entry.model.coefficients,
            **evaluation_output(entry.assessment, options).data,
        }
        for entry in comparison.entries
    ]
    pairs = [
        {
            "first": pair.first + 1,
            "second": pair.second + 1,
            "lr_statistic": pair.lr_statistic,
            "lr_df": pair.lr_df,
            "lr_p": pair.lr_p,
        }
        for pair in comparison.pairs
    ]
    verdict, tests = comparison_verdict(comparison), nested_sheet(comparison, {})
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
            *([tests] if tests.rows else []),
        ],
        [*notices, *comparison.notices],
    )
