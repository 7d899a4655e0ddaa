"""The flags of the rules that choose a cutoff."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.evaluate.cutoff_rules import MOST_ROWS_UNASKED
from core.evaluate.decision import Decision
from core.evaluate.profit import check_case_values
from core.evaluate.scores import Scores
from core.sections.subject import Subject

from .evaluation import validated
from .sections import subject_of

_FLAGS = {
    "--cost-fp": ("cost_fp", "what a false positive costs"),
    "--cost-fn": ("cost_fn", "what a false negative costs"),
    "--gain-tp": ("gain_tp", "what a true positive gains"),
    "--gain-tn": ("gain_tn", "what a true negative gains"),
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
    group.add_argument(
        "--case-value", metavar="COL", help="multiply each case's costs and gains by this column"
    )
    group.add_argument(
        "--flat",
        metavar="CELLS",
        type=lambda text: tuple(cell.strip().lower() for cell in text.split(",")),
        help="those of tp,fp,fn,tn that --case-value does not multiply",
    )
    group.add_argument("--out-of-fold", action="store_true", help="choose on cross-validated scores")


def decision_of(options: Namespace) -> Decision:
    fields = (*(field for field, _ in _FLAGS.values()), "case_value", "flat")
    given = {field: value for field in fields if (value := getattr(options, field)) is not None}
    if options.flat and not options.case_value and not options.project:
        raise InputError(
            "--flat names the amounts that --case-value does not multiply, so it needs that flag."
        )
    return Decision(**given, out_of_fold=options.out_of_fold)


def with_decision(subject: Subject, options: Namespace) -> Subject:
    return replace(subject, workspace=replace(subject.workspace, decision=decision_of(options)))


def rule_scores(assessment: Assessment, options: Namespace) -> Scores:
    """The scores that rules look at."""
    folded = validated(assessment, options) if options.out_of_fold else assessment
    subject = with_decision(subject_of({"": folded}, options), options)
    if (why := subject.why_no_rules) or subject.rule_scores is None:
        raise InputError(why)
    check_case_values(subject.rule_scores, subject.workspace.decision)
    return subject.rule_scores
