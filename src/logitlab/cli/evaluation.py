"""The flags that say how a model is judged, and the scores that they lead to."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import lru_cache
from typing import Any

from core.errors import InputError, Notice, listed
from core.evaluate.assessment import Assessment, cross_validated
from core.evaluate.external import validate_externally
from core.evaluate.scores import Scores
from core.evaluate.thresholds import checked_cutoff
from core.evaluate.updating import KINDS
from core.evaluate.validation import Validation
from core.table.split import ColumnSplit, DateSplit, GroupSplit, RandomSplit, Split

from .files import external_table_of
from .progress import doing

DEFAULT_CUTOFF = 0.5


def add_evaluation_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("evaluation")
    group.add_argument("--split-column", metavar="COL", help="a column that marks rows as train or test")
    group.add_argument(
        "--train-share", metavar="X", type=float, help="split at random, with this share for training"
    )
    group.add_argument("--split-group", metavar="COL", help="split at random, keeping each group on one side")
    group.add_argument("--split-date", metavar="COL=START", help="test on the rows from this date on")
    group.add_argument(
        "--seed",
        metavar="N",
        type=int,
        default=RandomSplit.seed,
        help="for whatever is random (default %(default)s)",
    )
    group.add_argument("--no-stratify", action="store_true", help="let a random split ignore the outcome")
    group.add_argument(
        "--cutoff",
        metavar="X",
        type=float,
        default=DEFAULT_CUTOFF,
        help="predict the event from this probability up (default %(default)s)",
    )
    group.add_argument("--all-measures", action="store_true", help="print every measure, with intervals")
    group.add_argument("--external", metavar="FILE", help="also score the fitted model on a second file")
    group.add_argument(
        "--external-sampled",
        action="store_true",
        help="the second file was sampled by outcome too, so reweight it to the real prevalence",
    )
    group.add_argument(
        "--update",
        choices=KINDS,
        help="recalibrate the intercept, or intercept and slope, on --external; or shrink by the bootstrap",
    )
    group.add_argument("--subgroup", metavar="COL", help="give the figures within each level of a column")
    group.add_argument(
        "--versus",
        metavar="LEVEL",
        help="the subgroup that the others are compared with (default: the largest)",
    )
    _add_resampling_arguments(parser)


def _add_resampling_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("cross-validation (unasked where there are no test rows) and bootstrap")
    group.add_argument("--folds", metavar="K", type=int, help=f"how many (default {Validation.folds})")
    group.add_argument("--repeats", metavar="N", type=int, help="shuffle into new folds this many times")
    group.add_argument("--fold-column", metavar="COL", help="a column that gives each row's fold")
    group.add_argument("--fold-groups", metavar="COL", help="keep rows that share a value in one fold")
    group.add_argument(
        "--bootstrap", metavar="N", type=int, default=0, help="correct for optimism, with this many draws"
    )


def further_flags(options: Namespace) -> list[str]:
    """Those given that ask for more than the usual figures."""
    return _given(options, "all_measures", "external", "external_sampled", "subgroup", "versus", "bootstrap")


def refuse_unused(options: Namespace) -> None:
    """For a command that prints no figures of performance."""
    folds = [] if options.out_of_fold else _given(options, "folds", "repeats", "fold_groups")
    updating = ["--bootstrap"] if options.update == "shrink" else ["--external", "--external-sampled"]
    further = [flag for flag in further_flags(options) if not (options.update and flag in updating)]
    if unused := [*further, *folds]:
        raise InputError(f"`{options.command}` does not judge the model. Use `fit` for {listed(unused)}.")


def _given(options: Namespace, *names: str) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name in names if getattr(options, name)]


def split_of(options: Namespace) -> Split | None:
    given = [options.split_column, options.split_date, options.split_group or options.train_share]
    if sum(flag is not None for flag in given) > 1:
        raise InputError(
            "Give only one split: --split-column, --split-date, or --train-share and --split-group."
        )
    if options.no_stratify and (options.train_share is None or options.split_group):
        raise InputError("--no-stratify applies only to a random split of rows, made by --train-share.")
    if options.split_date:
        column, equals, start = options.split_date.rpartition("=")
        if not equals:
            raise InputError("--split-date takes a column, then =, then the first test date.")
        return DateSplit(column, start)
    if options.split_group:
        share = GroupSplit.share if options.train_share is None else options.train_share
        return GroupSplit(options.split_group, share, options.seed)
    if options.train_share is not None:
        return RandomSplit(options.train_share, options.seed, not options.no_stratify)
    if options.split_column:
        return ColumnSplit(options.split_column)
    return options.project.split if options.project else None


def validation_of(options: Namespace) -> Validation:
    """The project's, if there is one, less what the flags replace or rule out."""
    if options.fold_column and options.folds:
        raise InputError("--fold-column already says how many folds there are, so leave out --folds.")
    saved: Validation = options.project.validation if options.project else Validation()
    if options.fold_column:
        saved = replace(saved, group_column=None, repeats=1)
    elif options.folds or options.fold_groups:
        saved = replace(saved, fold_column=None)
    flags = {
        "folds": options.folds,
        "repeats": options.repeats,
        "group_column": options.fold_groups,
        "fold_column": options.fold_column,
    }
    given = {name: value for name, value in flags.items() if value is not None}
    return replace(saved, seed=options.seed, draws=options.bootstrap, **given)


def reserved_columns(options: Namespace) -> tuple[str, ...]:
    """Columns that these flags give a role, so that `.` leaves them out."""
    split = split_of(options)
    saved = options.project.reserved if options.project else ()
    return (*(split.columns if split else ()), *validation_of(options).columns, *saved)


@lru_cache(maxsize=1)  # the summary and each section ask in turn
def _cross_validated(assessment: Assessment, validation: Validation, asked: bool) -> Assessment:
    with doing("Cross-validating") as progress:
        return cross_validated(assessment, validation, progress, despite_test=asked)


def validated(assessment: Assessment, options: Namespace) -> Assessment:
    """Cross-validated where there are no test rows. A flag that asks for it must be met, or is refused."""
    asked = any((options.folds, options.repeats, options.fold_column, options.fold_groups))
    found = _cross_validated(assessment, validation_of(options), asked)
    if asked and isinstance(found.folding, Notice):
        raise InputError(found.folding.message)
    return found


def external_sampled(options: Namespace, has_file: bool, assessment: Assessment) -> bool:
    """Refuses the flag where it could change nothing."""
    if options.external_sampled:
        if not has_file:
            raise InputError("--external-sampled describes a second file, so it needs --external.")
        saved = options.project.all_models if options.project and not options.formula else ()
        specs = [assessment.model.spec, *(model.spec for model in saved)]
        if all(spec.prevalence is None for spec in specs):
            raise InputError("--external-sampled needs the real prevalence: give --prevalence.")
    return bool(options.external_sampled)


def scores_of(assessment: Assessment, options: Namespace) -> tuple[dict[str, Scores], tuple[Notice, ...]]:
    """By row set, the second file's included, with the notices on that file."""
    sampled = external_sampled(options, bool(options.external), assessment)
    if not options.external:
        return assessment.scores, ()
    external = validate_externally(assessment.model, external_table_of(options, assessment.model), sampled)
    return assessment.scores | {external.scores.row_set: external.scores}, external.notices


def subgroup_choices(options: Namespace) -> dict[str, Any]:
    """Fields of a `Selection`, for those flags that are given."""
    if options.versus and not options.subgroup:
        raise InputError("--versus names a level of the column given with --subgroup.")
    return {"subgroup": options.subgroup, "versus": options.versus or ""} if options.subgroup else {}


def check_cutoff(options: Namespace, assessment: Assessment) -> None:
    if (why := assessment.model.why_no_single_score) and options.cutoff != DEFAULT_CUTOFF:
        raise InputError(f"A cutoff does not apply. {why}")
    checked_cutoff(options.cutoff)
