"""The unit of work: fit one specification to one set of cases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.basis import Basis, standardise, standardise_all
from ..design.matrix import learn_design
from ..design.terms import columns_of, term_label
from ..errors import InputError, Notice, counted, listed, named, quoted
from ..prepare.steps import learnt_notices
from ..table.cases import TRIAL_CLASSES, Cases, cases_of
from ..table.outcome import class_order, event_last
from ..table.split import Split
from ..table.step import LearntStep, Step
from ..table.table import Table
from .fitted import Model
from .links import logistic_density
from .method import Method, Problem
from .methods import method_named
from .rules import refuse_impossible
from .sandwich import with_robust_errors
from .separation import StalledError
from .spec import Spec


@dataclass(frozen=True, eq=False)
class Posed:
    """A model made ready to fit."""

    problem: Problem
    frame: pd.DataFrame  # the predictors of the problem's cases, ready for the design
    learnt: tuple[Step, ...]
    inputs: tuple[str, ...]
    notices: tuple[Notice, ...]


def classes_of(table: Table, spec: Spec) -> tuple[str, ...]:
    refuse_impossible(spec)
    if spec.grouped:
        return TRIAL_CLASSES
    if method_named(spec.method).single_score:
        return event_last(table, spec.outcome, spec.event)
    return class_order(table, spec.outcome, spec.levels, method_named(spec.method).ordered)


def divide(table: Table, spec: Spec, split: Split | None) -> tuple[Cases, Cases | None]:
    """The training and test cases on offer to a model, before it drops incomplete rows."""
    cases = cases_of(table, spec.outcome, classes_of(table, spec), spec.weighting)
    if split is None:
        return _within_subset(table, spec, cases), None
    if used := [name for name in split.columns if name == spec.outcome]:
        raise InputError(f"{named(used)} cannot be both the outcome and the split column.")
    # The split comes first, so that a row is on the same side of it in every model.
    training, held_out = split.divide(table, cases)
    return _within_subset(table, spec, training), _within_subset(table, spec, held_out)


def _within_subset(table: Table, spec: Spec, cases: Cases) -> Cases:
    return cases.where(spec.subset.holds(table)[cases.rows]) if spec.subset else cases


def fit_model(table: Table, spec: Spec, cases: Cases) -> Model:
    """A fold, a bootstrap draw and a refit on common rows are all this call."""
    method, posed = method_named(spec.method), pose(table, spec, cases)
    problem = posed.problem
    if method.has_errors:
        _refuse_too_few_rows(problem)
    try:
        estimate = method.estimate(problem)
    except StalledError as stall:
        problem = _rescaled(posed, stall.params)
        estimate = method.estimate(problem)
    if spec.robust:
        estimate = with_robust_errors(problem, estimate)
    caveat = spec.search.caveat(spec.terms) if spec.search and method.has_errors else ""
    notices = (*estimate.notices, *posed.notices, *([Notice("searched", caveat)] if caveat else []))
    return Model(table, problem, estimate, posed.learnt, posed.inputs, notices)


def pose(table: Table, spec: Spec, cases: Cases) -> Posed:
    """Drops incomplete cases, learns the design and builds its matrix."""
    refuse_impossible(spec)
    frame, learnt, inputs = _prepared(table, spec, cases)
    missing = frame[list(spec.predictors)].isna()
    if spec.cluster is not None:
        missing[spec.cluster] = table.column(spec.cluster).isna().to_numpy()[cases.rows]
    complete = ~missing.any(axis=1).to_numpy()
    used = cases.where(complete)
    _refuse_without_classes(spec, cases, used, missing)
    frame = frame if used is cases else frame[complete]
    # Knots count rows as R does: repeated by a frequency, and by no other weight.
    counts = used.counts.astype(float)
    design = learn_design(spec.terms, frame, counts, spec.categorical, dict(spec.references))
    working = _working(method_named(spec.method), design.matrix(frame), used)
    problem = Problem(spec, used, design, *working, cluster_codes(table, spec, used))
    notices = (*_aliased(problem), *_dropped(cases, used, missing), *learnt_notices(learnt))
    return Posed(problem, frame, learnt, inputs, notices)


def _working(method: Method, matrix: Floats, cases: Cases) -> tuple[Basis, Floats]:
    if method.given:
        width = matrix.shape[1]
        return Basis(np.arange(width), np.zeros(width), np.eye(width)), matrix
    return standardise_all(matrix, cases.weight) if method.shrinks else standardise(matrix)


def _rescaled(posed: Posed, params: Floats) -> Problem:
    """Scaled by the rows still in doubt, whose spread one far-out value can squeeze to rounding."""
    problem, old = posed.problem, posed.problem.basis
    doubt = problem.weight * logistic_density(problem.matrix @ params)
    basis, matrix = standardise_all(problem.design.matrix(posed.frame)[:, old.kept], doubt)
    if len(basis.kept) < len(old.kept):
        raise StalledError(params)
    start = np.linalg.solve(basis.to_original, old.to_original @ params).astype(float)
    return replace(problem, basis=replace(basis, kept=old.kept), matrix=matrix, start=start)


def cluster_codes(table: Table, spec: Spec, cases: Cases) -> Ints | None:
    """Each case's cluster, numbered from 0; -1 where it is missing."""
    return None if spec.cluster is None else pd.factorize(table.column(spec.cluster).take(cases.rows))[0]


def _prepared(
    table: Table, spec: Spec, cases: Cases
) -> tuple[pd.DataFrame, tuple[Step, ...], tuple[str, ...]]:
    """The predictors after the learnt steps they need, what those learnt, and the columns read."""
    inputs = dict.fromkeys(spec.predictors)
    needed: list[LearntStep] = []
    for step in reversed(table.steps):
        if isinstance(step, LearntStep) and step.writes in inputs:
            needed.insert(0, step)
            inputs = dict.fromkeys(step.reads if name == step.writes else name for name in inputs)
    frame, learnt = table.take(cases.rows, inputs), []
    for step in needed:
        learnt.append(step.learn(frame[step.reads], cases.weight))
        frame = learnt[-1].apply(frame)
    return frame, tuple(learnt), tuple(inputs)


def _missing_by_column(offered: Cases, missing: pd.DataFrame) -> str:
    rows = pd.Series({name: offered.counts[gaps.to_numpy()].sum() for name, gaps in missing.items()})
    return listed(f"{quoted(str(name))} in {count:,}" for name, count in rows[rows > 0].items())


def _refuse_without_classes(spec: Spec, offered: Cases, used: Cases, missing: pd.DataFrame) -> None:
    absent = [name for name, total in zip(used.classes, used.class_totals, strict=True) if not total]
    if not absent:
        return
    fault = (
        f"No training row has {quoted(spec.outcome)} = {named(absent, last='or')}"
        if len(used)
        else "No row is left to fit"
    )
    if spec.subset:
        fault += f" in this model's subset ({spec.subset.describe()})"
    if gaps := _missing_by_column(offered, missing):
        raise InputError(f"{fault} once rows with missing cells are left out ({gaps}).")
    raise InputError(f"{fault}, so there is nothing to tell apart.")


def _refuse_too_few_rows(problem: Problem) -> None:
    rows = problem.cases.size
    if problem.matrix.shape[1] < rows:
        return
    term, width = Counter(column.term for column in problem.design.columns[1:]).most_common(1)[0]
    blame = (
        f" {quoted(term_label(term))} alone needs {width:,}: is it an ID?" if width > max(rows / 2, 1) else ""
    )
    raise InputError(
        f"This model has {counted(len(problem.design.columns), 'coefficient')} for only "
        f"{counted(rows, 'row')}. Use fewer predictors.{blame}"
    )


def _aliased(problem: Problem) -> Iterator[Notice]:
    columns = problem.design.columns
    dropped = [columns[at] for at in np.setdiff1d(np.arange(len(columns)), problem.basis.kept)]
    if dropped:
        verb, own = (
            ("has", "it never varies or follows")
            if len(dropped) == 1
            else ("have", "each never varies or follows")
        )
        yield Notice(
            "aliased",
            f"{named(column.name for column in dropped)} {verb} no estimate: on the rows fitted, {own} "
            "exactly from earlier predictors. The rest of the model is as it would be without.",
            columns_of(column.term for column in dropped),
        )


def _dropped(offered: Cases, used: Cases, missing: pd.DataFrame) -> Iterator[Notice]:
    if used is not offered:
        yield Notice(
            "rows_dropped",
            f"Missing cells leave out {offered.n - used.n:,} of "
            f"{counted(offered.n, 'training row')}: "
            f"{_missing_by_column(offered, missing)}.",
            tuple(missing.columns[missing.any()]),
        )
