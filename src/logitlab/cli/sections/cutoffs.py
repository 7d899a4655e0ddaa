"""Cutoffs chosen by each rule, and what acting on the model brings."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment, cross_validated
from core.evaluate.cutoff_rules import MOST_ROWS_UNASKED, bootstrap_spread, choose_cutoffs
from core.evaluate.decision import Decision
from core.evaluate.gains import curve_cutoffs, deciles, decision_curve
from core.evaluate.scores import Scores
from core.explain.cutoffs import (
    benefit_verdict,
    decile_sheet,
    frequency_verdict,
    in_predictor_units,
    rules_sheet,
)
from core.explain.numbers import plain
from core.explain.sheet import LIMITS
from core.explain.verdicts import most_honest

from ..evaluation import scores_of, validated, validation_of
from ..output import Output

_FLAGS = {
    "--cost-fp": ("cost_fp", "what a false alarm costs"),
    "--cost-fn": ("cost_fn", "what a miss costs"),
    "--min-sensitivity": ("sensitivity", "the sensitivity that a cutoff must reach"),
    "--min-specificity": ("specificity", "the specificity that a cutoff must reach"),
    "--top": ("top", "how many cases you can act on"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_rule_arguments(parser)
    parser.add_argument(
        "--cutoff-ranges",
        action="store_true",
        help=f"bootstrap each rule's cutoff even with more than {MOST_ROWS_UNASKED:,} rows",
    )


def add_rule_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("cutoff rules")
    for flag, (field, meaning) in _FLAGS.items():
        default = getattr(Decision, field)
        group.add_argument(
            flag,
            dest=field,
            metavar="N" if isinstance(default, int) else "X",
            type=type(default),
            help=f"{meaning} (default {default:g})",
        )
    group.add_argument("--out-of-fold", action="store_true", help="choose on cross-validated scores")


def decision_of(options: Namespace) -> Decision:
    given = {field: value for field, _ in _FLAGS.values() if (value := getattr(options, field)) is not None}
    return Decision(**given, out_of_fold=options.out_of_fold)


def rule_scores(assessment: Assessment, options: Namespace) -> Scores:
    """The scores that rules look at."""
    if why := assessment.model.why_no_single_score:
        raise InputError(f"A cutoff needs one probability a row. {why}")
    if not options.out_of_fold:
        return assessment.train
    folded = cross_validated(validated(assessment, options), validation_of(options), despite_test=True)
    if folded.out_of_fold is None:
        raise InputError(" ".join(notice.message for notice in folded.validation_notices))
    return folded.out_of_fold


def show(assessment: Assessment, options: Namespace) -> Output:
    decision, scores = decision_of(options), rule_scores(assessment, options)
    choices = choose_cutoffs(scores, decision)
    resampled = options.cutoff_ranges or len(scores.cases) <= MOST_ROWS_UNASKED
    spread = bootstrap_spread(assessment, scores, decision, validation_of(options)) if resampled else {}
    skipped = Notice("not_resampled", "With this many rows, bootstrap ranges need --cutoff-ranges.")
    record: dict[str, object] = {
        "rows": scores.row_set,
        "cases": scores.population.events + scores.population.non_events,
        "cost_fp": decision.cost_fp,
        "cost_fn": decision.cost_fn,
        **{
            str(rule): asdict(choice) | dict(zip(LIMITS, spread.get(rule, (None, None)), strict=True))
            for rule, choice in choices.items()
        },
    }
    benefits = _benefits(assessment, options)
    return Output(
        {"cutoffs": {**record, **benefits.data}},
        [rules_sheet(choices, spread, scores, decision), *benefits.blocks],
        [] if resampled else [skipped],
    )


def _benefits(assessment: Assessment, options: Namespace) -> Output:
    sets, _ = scores_of(validated(assessment, options), options)
    scores, cutoff = sets[rows := most_honest(sets)], options.cutoff
    flags = in_predictor_units(assessment.model, [cutoff])
    line = f"A cutoff of {plain(cutoff)} flags {flags[0]}. " if flags else ""
    return Output(
        {
            "flags": flags[0] if flags else None,
            "benefit_rows": rows,
            "deciles": deciles(scores.population),
            "decision_curve": decision_curve(scores.population, curve_cutoffs(scores.population)),
        },
        [
            line + frequency_verdict(scores, cutoff),
            decile_sheet(scores),
            benefit_verdict(assessment.model.spec.formula, scores, cutoff),
        ],
    )
