"""The flags that say how a model is judged, and the figures that they lead to."""

from argparse import ArgumentParser, Namespace

from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.evaluate.thresholds import checked_cutoff
from core.explain.evaluation_sheets import classification_sheet
from core.table.split import ColumnSplit, RandomSplit, Split

from .output import Output


def add_evaluation_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("evaluation")
    group.add_argument("--split-column", metavar="COL", help="a column that marks rows as train or test")
    group.add_argument(
        "--train-share", metavar="X", type=float, help="split at random, with this share for training"
    )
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
        default=0.5,
        help="predict the event from this probability up (default %(default)s)",
    )


def split_of(options: Namespace) -> Split | None:
    if options.train_share is None:
        return ColumnSplit(options.split_column) if options.split_column else None
    if options.split_column:
        raise InputError("Give either --split-column or --train-share, not both.")
    return RandomSplit(options.train_share, options.seed, not options.no_stratify)


def reserved_columns(options: Namespace) -> tuple[str, ...]:
    """Columns that these flags give a role, so that `.` leaves them out."""
    split = split_of(options)
    return split.columns if split else ()


def evaluation_output(assessment: Assessment, options: Namespace) -> Output:
    cutoff = checked_cutoff(options.cutoff)
    figures = {rows: scores.figures(cutoff) for rows, scores in assessment.scores.items()}
    return Output(
        {"cutoff": cutoff, "train": None, "test": None, **figures},
        [classification_sheet(assessment.scores, cutoff)],
    )
