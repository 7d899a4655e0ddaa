"""The flags that describe a model."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection

from core.design.formula import Formula, parse_formula
from core.errors import InputError, Notice, quoted
from core.model.methods import METHODS
from core.model.spec import Spec
from core.model.specifying import specify
from core.table.table import Table
from core.workspace.prevalence import why_uncorrected
from core.workspace.workspace import Workspace

_PASSED_ON = (
    *("event", "levels", "method", "categorical", "penalty", "prevalence", "subset"),
    *("weights", "sampling_weights", "trials", "se", "cluster", "strata", "matched", "ci", "confidence"),
    *("impute", "impute_with", "seed", "points", "risk_score"),
)
_WEIGHT_FLAGS = {"frequency": "weights", "sampling": "sampling_weights", "trials": "trials"}


def add_model_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--event", metavar="LEVEL", help="the outcome's value to predict")
    group.add_argument(
        "--compute",
        metavar='"NAME = EXPR"',
        action="append",
        default=[],
        help='make a column, such as "ratio = a / b" (repeatable, in order)',
    )
    group.add_argument(
        "--categorical", metavar="COL", action="append", default=[], help="treat a numeric column as levels"
    )
    group.add_argument(
        "--reference", metavar="COL=LEVEL", action="append", default=[], help="a column's reference level"
    )
    group.add_argument(
        "--method", default="logit", choices=[name for name, method in METHODS.items() if not method.given]
    )
    group.add_argument(
        "--levels", metavar="A,B,C", default=(), help="the outcome's values, the lowest or the base first"
    )
    group.add_argument(
        "--penalty", metavar="X", type=float, help="of ridge or lasso (default: chosen by cross-validation)"
    )
    group.add_argument(
        "--prevalence", metavar="X", type=float, help="the event's real share, for a case-control sample"
    )
    _add_row_arguments(parser)
    _add_missing_arguments(parser)
    _add_inference_arguments(parser)
    _add_scorecard_arguments(parser)


def _add_row_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("rows and weights")
    group.add_argument("--weights", metavar="COL", help="frequencies: how many times each row occurred")
    group.add_argument("--sampling-weights", metavar="COL", help="survey weights; gives robust errors")
    group.add_argument("--strata", metavar="COL", help="a survey's strata; --cluster counts within them")
    group.add_argument("--trials", metavar="COL", help="the outcome counts events out of this many trials")
    group.add_argument("--matched", metavar="COL", help="matched sets; fits a conditional logistic model")
    group.add_argument(
        "--subset",
        metavar="COND",
        action="append",
        default=[],
        help='use only rows such as "age>=20" or "race=white,black" (repeatable)',
    )
    group.add_argument(
        "--exclude-row",
        metavar="N",
        type=int,
        action="append",
        default=[],
        help="leave out a row (repeatable)",
    )


def _add_missing_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("missing values")
    group.add_argument(
        "--impute", metavar="M", help="pool M imputations; auto follows the share of incomplete rows"
    )
    group.add_argument(
        "--impute-with",
        metavar="COL",
        action="append",
        default=[],
        help="a column outside the model that helps to impute (repeatable)",
    )
    group.add_argument(
        "--imputations", metavar="COL", help="pool imputations made elsewhere, which this column numbers"
    )


def _add_inference_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("errors and intervals")
    group.add_argument(
        "--se",
        choices=("model", "HC0", "HC1", "HC3"),
        help="textbook or robust standard errors (default: model; for a linear model, HC3)",
    )
    group.add_argument("--cluster", metavar="COL", help="errors clustered by this column")
    group.add_argument("--ci", choices=("wald", "profile"), help="the kind of interval (default wald)")
    group.add_argument(
        "--confidence", metavar="X", type=float, default=Spec.confidence, help="level (default %(default)s)"
    )


def _add_scorecard_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scorecards")
    group.add_argument(
        "--bins",
        metavar="COL=BINS",
        action="append",
        default=[],
        help="of woe(COL): edges such as 12,24, levels to merge such as a+b,c+d, or each (repeatable)",
    )
    group.add_argument(
        "--points",
        metavar="P,ODDS,D",
        help="P points at ODDS to 1 against the event, and D more double them (with woe(): 600,50,20)",
    )
    group.add_argument(
        "--risk-score", metavar="N", type=int, help="a whole-number score, of up to N points a predictor"
    )


def spec_of(
    options: Namespace, table: Table, formula: str, reserved: Collection[str]
) -> tuple[Spec, tuple[Notice, ...]]:
    """The model that the flags describe. What a project says of its rows stands unless a flag replaces it."""
    flags = {name: getattr(options, name) for name in _PASSED_ON}
    if project := options.project:
        flags |= _implied_flags(project, parse_formula(formula, table.frame, reserved), options)
    spec, notices = specify(
        table,
        formula,
        reserved,
        **flags,
        exclude_rows=options.exclude_row,
        bins=dict(column_and_value(table, pair, "--bins") for pair in options.bins),
        reference=dict(column_and_value(table, pair, "--reference") for pair in options.reference),
    )
    if not project or spec.prevalence is not None or project.prevalence_of(spec) is None:
        return spec, notices
    if why := why_uncorrected(spec):
        return spec, (Notice("not_corrected", f"The project's real prevalence is not used. {why}"), *notices)
    return project.corrected(spec), notices


def _implied_flags(project: Workspace, formula: Formula, options: Namespace) -> dict[str, str]:
    """The project's weights, strata, matched sets and event. Its groups come by way of `with_groups`."""
    design, implied = project.design.in_force, {}
    weighting = design.weighting_of(project.table, formula.outcome)
    if weighting and not (formula.trials or any(getattr(options, flag) for flag in _WEIGHT_FLAGS.values())):
        implied[_WEIGHT_FLAGS[weighting.kind]] = weighting.column
    if design.strata and (options.sampling_weights or "sampling_weights" in implied):
        implied["strata"] = design.strata
    if design.kind == "matched" and design.group and not formula.groups:
        implied["matched"] = design.group
    has_event = METHODS[options.method].single_score and not (formula.trials or options.trials)
    if project.event and formula.outcome == project.outcome and has_event and "trials" not in implied:
        implied["event"] = project.event
    return {flag: value for flag, value in implied.items() if getattr(options, flag) is None}


def column_and_value(table: Table, pair: str, flag: str) -> tuple[str, str]:
    """Splits COL=VALUE, where either side may itself hold an equals sign."""
    if "=" not in pair:
        raise InputError(f"{flag} takes a column, then =, then a value; {quoted(pair)} has no =.")
    column = max(
        (name for name in table.columns if pair.startswith(f"{name}=")),
        key=len,
        default=pair.partition("=")[0],
    )
    return column, pair[len(column) + 1 :]
