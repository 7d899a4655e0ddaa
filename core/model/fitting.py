"""The unit of work: fit one specification to one set of cases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd

from ..design.coding import Coding
from ..design.factoring import working_basis
from ..design.matrix import Design, TooWideError, learn_design
from ..design.terms import Variable, columns_of, term_label
from ..errors import InputError, Notice, counted, listed, named, quoted
from ..impute.completed import Completed
from ..jobs import Progress, stage, unwatched
from ..prepare.replay import source_columns
from ..prepare.steps import learnt_notices
from ..table.cases import TRIAL_CLASSES, Cases, cases_of
from ..table.outcome import class_order, event_last, outcome_levels
from ..table.sides import Drawn
from ..table.split import Split, divided
from ..table.step import LearntStep, Step
from ..table.table import Table
from .binning import bin_notices, learn_bins
from .far_rows import estimated
from .fitted import Model
from .grouping import in_groups, spec_in_groups
from .imputing import imputations
from .made_columns import undefined_notices, with_made_columns
from .method import Estimate, Method, Problem
from .methods import method_named
from .pooled_fit import design_rows, filling_design, imputation_notices, pooled_estimate
from .rules import refuse_impossible
from .spec import Spec
from .uncertainty.sandwich import with_robust_errors
from .updating import original_spec, with_updates


@dataclass(frozen=True, eq=False)
class Setup:
    """A model made ready to fit."""

    problem: Problem
    frame: pd.DataFrame  # the predictors of the problem's cases, ready for the design
    learnt: tuple[Step, ...]
    inputs: tuple[str, ...]
    notices: tuple[Notice, ...]


def classes_of(table: Table, spec: Spec) -> tuple[str, ...]:
    """The outcome's values in the model's order. Of two, the event is last."""
    refuse_impossible(spec)
    if spec.has_trials:
        return TRIAL_CLASSES
    if method_named(spec.method).single_score:
        return event_last(table, spec.outcome, spec.event, spec.subset)
    return class_order(table, spec.outcome, spec.levels, method_named(spec.method).ordered, spec.subset)


def every_case(table: Table, spec: Spec, classes: tuple[str, ...]) -> Cases:
    """Before any subset or split. Values of the outcome that the subset leaves out follow `classes`."""
    if spec.subset and not spec.has_trials:
        classes = tuple(dict.fromkeys([*classes, *outcome_levels(table, spec.outcome)]))
    return cases_of(with_made_columns(table, spec), spec.outcome, classes, spec.weighting)


def divide(table: Table, spec: Spec, split: Split | None) -> tuple[Cases, Cases | None]:
    """The training and test cases on offer to a model, before it drops incomplete rows."""
    spec, split = in_groups(spec, split)
    table = with_made_columns(table, spec)
    classes = classes_of(table, spec)
    cases = _designed(table, spec, every_case(table, spec, classes))
    if split is None:
        return _within_subset(table, spec, cases, classes), None
    if used := [name for name in split.columns if name == spec.outcome]:
        raise InputError(f"{named(used)} cannot be both the outcome and the split column.")
    # The split comes first, so that a row is on the same side of it in every model.
    training, held_out = divided(split, Drawn(spec.outcome, spec.weighting), table, cases)
    return _within_subset(table, spec, training, classes), _within_subset(table, spec, held_out, classes)


def _designed(table: Table, spec: Spec, cases: Cases) -> Cases:
    """The cases under the model's own sample design."""
    design = spec.sample_design
    if cases.sample_design == design and (cases.survey or not design.has_sampling_weights):
        return cases
    return replace(
        cases.under(table, spec.weighting, design.group_column, design.strata), sample_design=design
    )


def _within_subset(table: Table, spec: Spec, cases: Cases, classes: tuple[str, ...]) -> Cases:
    if not spec.subset:
        return cases
    return replace(cases.where(spec.subset.holds(table)[cases.rows]), classes=classes)


def fit_model(
    table: Table, spec: Spec, cases: Cases, progress: Progress = unwatched, *, is_refit: bool = False
) -> Model:
    """A fold, a bootstrap draw and a refit on common rows are all this call. See `Problem.is_refit`."""
    if spec.updates:
        return with_updates(fit_model(table, original_spec(spec), cases, progress, is_refit=is_refit), spec)
    table = with_made_columns(table, spec)
    method, setup = method_named(spec.method), build_problem(table, spec, cases, progress, is_refit)
    if method.has_errors:
        _refuse_too_few_rows(setup.problem)
    if completed := setup.problem.completed:

        def fit_one(one: Problem, frame: pd.DataFrame) -> Estimate:
            return _with_errors(method, one, method.estimate(one), frame)

        problem, estimate = (
            setup.problem,
            pooled_estimate(setup.problem, completed, fit_one, stage(progress, 4, 5)),
        )
    else:
        problem, estimate = estimated(method, setup.problem, setup.frame, progress)
        estimate = _with_errors(method, problem, estimate, setup.frame)
    caveat = spec.search.caveat(spec.terms) if spec.search and method.has_errors else ""
    notices = (*estimate.notices, *setup.notices, *([Notice("searched", caveat)] if caveat else []))
    model = Model(table, problem, estimate, setup.learnt, setup.inputs, notices)
    if is_refit or not model.withheld:
        return model
    return replace(model, notices=(*notices, _withheld(model)))


def _with_errors(method: Method, problem: Problem, estimate: Estimate, frame: pd.DataFrame) -> Estimate:
    # A search still needs to rank binned terms by their tests.
    if not method.has_errors or (problem.spec.binned and not problem.is_refit):
        return replace(estimate, covariance=np.broadcast_to(np.nan, estimate.covariance.shape))
    return with_robust_errors(problem, estimate, frame) if problem.spec.robust else estimate


def _withheld(model: Model) -> Notice:
    verb, own = ("rests", "it has") if len(model.withheld) == 1 else ("rest", "they have")
    return Notice(
        "too_few_clusters",
        f"{named(parameter.name for parameter in model.withheld)} {verb} on too few clusters of "
        f"{quoted(str(model.cases.sample_design.group_column))} for a test that can be trusted, so {own} no "
        "error, interval or p-value. A level that only a few clusters have can be pooled with another.",
        columns_of(parameter.column.term for parameter in model.withheld if parameter.column),
    )


def build_problem(
    table: Table, spec: Spec, cases: Cases, progress: Progress = unwatched, is_refit: bool = False
) -> Setup:
    """Drops or imputes incomplete cases, learns the design and builds its matrix."""
    refuse_impossible(spec)
    table = with_made_columns(table, spec)
    if spec.sample_design.group_column is None:
        spec = spec_in_groups(spec, cases.sample_design.group_column)
    cases = _designed(table, spec, cases)
    prepared = cache(partial(_prepared, table, cases))
    frame, learnt = prepared(spec.predictors)
    completed = imputations(table, spec, cases, prepared, lambda done: progress(0.8 * done), is_refit)
    missing = completed.unfilled(spec.predictors) if completed else frame[list(spec.predictors)].isna()
    missing[list(spec.binned)] = False  # their gaps have a bin
    for column in filter(None, (spec.own_group_column, spec.strata)):
        missing[column] = table.column(column).isna().to_numpy()[cases.rows]
    complete = ~missing.any(axis=1).to_numpy()
    used = cases.where(complete)
    _refuse_without_classes(spec, cases, used, missing)
    completed = completed and completed.where(complete)
    frame = completed.frame(0) if completed else frame if used is cases else frame[complete]
    frame, bins, supervised = learn_bins(spec, frame, used)
    design = _learnt_design(spec, frame, used, completed, supervised)
    own_basis = method_named(spec.method).basis
    working = own_basis(design.matrix(frame), used) if own_basis else working_basis(design, frame)
    problem = Problem(spec, used, design, *working, is_refit=is_refit, completed=completed)
    undefined = () if is_refit else undefined_notices(table, spec, cases)
    notices = (*_aliased(problem), *_dropped(cases, used, missing), *undefined, *learnt_notices(learnt))
    notices += (*imputation_notices(problem), *bin_notices(spec, bins))
    # A step may learn from a column, such as the outcome, that scoring does not need.
    return Setup(problem, frame, (*learnt, *bins), source_columns(learnt, spec.predictors), notices)


def _learnt_design(
    spec: Spec,
    frame: pd.DataFrame,
    cases: Cases,
    completed: Completed | None,
    supervised: dict[Variable, Coding],
) -> Design:
    # Knots count rows as R does: repeated by a frequency, and by no other weight.
    rows, counts = design_rows(frame, cases.counts.astype(float), completed)
    references, most = dict(spec.references), method_named(spec.method).most_coefficients
    design = learn_design(
        spec.terms, rows, counts, spec.categorical, references, spec.truncated_powers, supervised, most
    )
    return filling_design(design, frame, completed, cases) if spec.imputation else design


def _prepared(table: Table, cases: Cases, columns: tuple[str, ...]) -> tuple[pd.DataFrame, tuple[Step, ...]]:
    """The columns after the learnt steps that they need, and what those learnt."""
    needed: list[LearntStep] = []
    for step in reversed(table.steps):
        if isinstance(step, LearntStep) and step.output in source_columns(needed, columns):
            needed.insert(0, step)
    frame, learnt = table.take(cases.rows, source_columns(needed, columns)), []
    for step in needed:
        learnt.append(step.learn(frame, cases.fit_weight))
        frame = learnt[-1].apply(frame)
    return frame, tuple(learnt)


def _missing_by_column(offered: Cases, missing: pd.DataFrame) -> str:
    rows = pd.Series({name: offered.counts[gaps.to_numpy()].sum() for name, gaps in missing.items()})
    return listed(f"{quoted(str(name))} in {count:,}" for name, count in rows[rows > 0].items())


def _refuse_without_classes(spec: Spec, offered: Cases, used: Cases, missing: pd.DataFrame) -> None:
    absent = [name for name, total in zip(used.classes, used.class_totals, strict=True) if not total]
    if not absent:
        return
    if not len(used):
        fault = "No row is left to fit"
    elif spec.has_trials:
        which = "none" if absent == [spec.event] else "all"
        fault = f"{quoted(spec.outcome)} counts {which} of the {used.role} trials as events"
    else:
        fault = f"No {used.role} row has {quoted(spec.outcome)} = {named(absent, last='or')}"
    if spec.subset:
        fault += f" in this model's subset ({spec.subset.describe()})"
    if gaps := _missing_by_column(offered, missing):
        raise InputError(f"{fault} once rows with missing cells are left out ({gaps}).")
    raise InputError(f"{fault}, so there is nothing to tell apart.")


def _refuse_too_few_rows(problem: Problem) -> None:
    rows = problem.cases.size
    if problem.working.shape[1] < rows:
        return
    term, width = Counter(column.term for column in problem.design.columns[1:]).most_common(1)[0]
    blame = (
        f" {quoted(term_label(term))} alone needs {width:,}: is it an ID?" if width > max(rows / 2, 1) else ""
    )
    size = len(problem.design.columns)
    message = (
        f"This model has {counted(size, 'coefficient')} for only {counted(rows, 'row')}. "
        f"Use fewer predictors.{blame}"
    )
    raise InputError(message) if blame else TooWideError(message, size)


def _aliased(problem: Problem) -> Iterator[Notice]:
    columns = problem.design.columns
    dropped = [columns[at] for at in np.setdiff1d(np.arange(len(columns)), problem.basis.kept)]
    if dropped and (own_notice := method_named(problem.spec.method).aliased):
        yield own_notice(dropped)
    elif dropped:
        verb, own = (
            ("has", "it never varies or follows")
            if len(dropped) == 1
            else ("have", "each never varies or follows")
        )
        yield Notice(
            "aliased",
            f"{named(column.label for column in dropped)} {verb} no estimate: on the rows fitted, {own} "
            "exactly from earlier predictors. The rest of the model is as it would be without.",
            columns_of(column.term for column in dropped),
        )


def _dropped(offered: Cases, used: Cases, missing: pd.DataFrame) -> Iterator[Notice]:
    if used is not offered:
        yield Notice(
            "rows_dropped",
            f"Missing cells leave out {offered.n - used.n:,} of "
            f"{offered.counted(offered.n)}: "
            f"{_missing_by_column(offered, missing)}.",
            tuple(missing.columns[missing.any()]),
        )
