"""What the commands print for a model of three or more classes."""

from argparse import Namespace

from core.design.terms import term_name
from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment
from core.evaluate.classes import class_scores
from core.explain import class_sheets
from core.explain.verdicts import model_verdict
from core.model.fitted import Model
from core.model.proportional import proportional_odds

from .evaluation import DEFAULT_CUTOFF, evaluation_output, validated
from .output import Output


def performance_output(assessment: Assessment, options: Namespace) -> Output:
    """`evaluation_output`, for a model of any number of classes."""
    model = assessment.model
    if model.method.single_score:
        return evaluation_output(assessment, options)
    if options.cutoff != DEFAULT_CUTOFF:
        raise InputError(f"A cutoff does not apply. {model.why_no_single_score}")
    scores = class_scores(validated(assessment, options))
    records = {
        rows: {
            **one.figures,
            "confusion": one.confusion,
            "classes": [{"name": level, **found} for level, found in one.by_class.items()],
        }
        for rows, one in scores.items()
    }
    verdict = f"{model_verdict(assessment, options.cutoff)} {class_sheets.class_accuracy_verdict(scores)}"
    matrices = (class_sheets.confusion_sheet(one, rows) for rows, one in scores.items())
    return Output(
        {"train": None, "test": None, "cross_validated": None, **records},
        [verdict.strip(), *matrices, class_sheets.class_summary_sheet(scores)],
    ) + evaluation_output(assessment, options)


def proportional_odds_output(model: Model) -> Output:
    if not (model.method.ordered and model.spec.terms):
        return Output({})
    try:
        check = proportional_odds(model)
    except InputError as error:
        return Output(
            {"proportional_odds": None}, notices=[Notice("proportional_odds_unchecked", str(error))]
        )
    terms = [{"term": term_name(term), **test._asdict()} for term, test in check.terms.items()]
    return Output(
        {"proportional_odds": {**check.overall._asdict(), "terms": terms}},
        [class_sheets.proportional_odds_verdict(check), class_sheets.proportional_odds_sheet(model, check)],
    )
