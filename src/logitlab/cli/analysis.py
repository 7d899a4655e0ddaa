"""What the model commands share: from the flags to fitted models, and one model's heading."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from typing import TypeVar

from core.errors import InputError, Notice
from core.evaluate.assessment import Assessment, assess
from core.explain.names import event_words
from core.model.grouping import in_groups
from core.model.scoring_model import ScoringModel
from core.model.spec import Spec
from core.table.split import Split
from core.workspace.reconcile import waiting_parts

from .additions import add_addition_arguments
from .evaluation import add_evaluation_arguments, reserved_columns, split_of
from .files import add_file_arguments, table_of
from .model_options import add_model_arguments, spec_of
from .output import Output
from .progress import doing
from .projects import saved_models
from .updating import with_update

AnyModel = TypeVar("AnyModel")


def add_analysis_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_addition_arguments(parser)
    models = parser.add_mutually_exclusive_group()
    models.add_argument("--formula", metavar="F", action="append", help='as in R: "y ~ x1 + x2"')
    models.add_argument("--model", metavar="NAME", action="append", default=[], help="one of a project's own")
    add_model_arguments(parser)
    add_evaluation_arguments(parser)


def assessed_models(options: Namespace) -> tuple[dict[str, Assessment], list[Notice]]:
    """By name, with the notices from reading the file and the options."""
    assessments, notices = _as_fitted(options)
    return with_update(assessments, options), notices


def _as_fitted(options: Namespace) -> tuple[dict[str, Assessment], list[Notice]]:
    if not options.formula:
        return saved_models(options, split_of(options))
    with doing("Reading the file"):
        table = table_of(options)
    assessments, notices = {}, [*table.notices, *(waiting_parts(options.project) if options.project else ())]
    for number, formula in enumerate(options.formula, 1):
        spec, guesses = spec_of(options, table, formula, reserved_columns(options))
        with doing("Fitting the model") as progress:
            assessments[f"Model {number}"] = assess(table, *with_groups(options, spec), progress)
        notices += guesses
    return assessments, notices


def with_groups(options: Namespace, spec: Spec) -> tuple[Spec, Split | None]:
    """The model and its split, with the groups that any flag or the project names."""
    saved = options.project.group_column if options.project else None
    return in_groups(spec, split_of(options), options.fold_groups or saved)


def assessed_model(options: Namespace) -> tuple[Assessment, list[Notice]]:
    assessments, notices = assessed_models(options)
    return only_model(assessments.values(), options), notices


def only_model(models: Collection[AnyModel], options: Namespace) -> AnyModel:
    """The one model. Several are refused."""
    if len(models) > 1:
        raise InputError(f"`{options.command}` takes one model; use `compare` for several.")
    return next(iter(models))


def heading_output(assessment: Assessment) -> Output:
    return model_heading(assessment.model.scoring, assessment.model.n, assessment.n_dropped)


def model_heading(model: ScoringModel, n: int, n_dropped: int) -> Output:
    return Output(
        {
            "formula": model.spec.formula,
            "method": model.method.name,
            "outcome": model.spec.outcome,
            "event": model.spec.event or None,
            "classes": model.classes,
            "n": n,
            "n_dropped": n_dropped,
        },
        [f"{model.method.label} model of {event_words(model)}, fitted to {n:,} rows\n{model.spec.formula}"],
    )
