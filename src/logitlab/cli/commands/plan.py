"""Work out how many rows a prediction model needs, before any are collected."""

from argparse import ArgumentParser, Namespace

from core.diagnose.sample_size import USUAL_SHRINKAGE, plan
from core.explain.diagnose.sample_size import plan_record, plan_sentence, plan_sheet

from ..output import Output


def add_arguments(parser: ArgumentParser) -> None:
    flag = parser.add_argument
    flag(
        "--parameters",
        metavar="K",
        type=int,
        required=True,
        help="coefficients of all candidate predictors, without the intercept",
    )
    flag("--prevalence", metavar="P", type=float, required=True, help="the share with the event, such as 0.2")
    flag("--r2", metavar="R", type=float, help="the expected Cox-Snell R² (default: 15%% of the highest)")
    flag("--auc", metavar="A", type=float, help="the expected AUC, in place of --r2")
    flag(
        "--shrinkage",
        metavar="S",
        type=float,
        default=USUAL_SHRINKAGE,
        help="the least calibration slope to expect (default %(default)s)",
    )


def run(options: Namespace) -> Output:
    found = plan(options.parameters, options.prevalence, options.r2, options.auc, options.shrinkage)
    return Output(plan_record(found), [plan_sentence(found), plan_sheet(found)])
