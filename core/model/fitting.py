"""The unit of work: fit one specification to one set of cases."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..design.basis import standardise
from ..design.matrix import learn_design
from ..design.terms import columns_of, term_label
from ..errors import InputError, Notice, counted, listed, named, quoted
from ..table.cases import Cases, cases_of
from ..table.outcome import event_last
from ..table.split import Split
from ..table.step import LearntStep, Step
from ..table.table import Table
from .fitted import Model
from .method import Problem
from .methods import method_named
from .spec import Spec


def divide(table: Table, spec: Spec, split: Split | None) -> tuple[Cases, Cases | None]:
    """The training and test cases on offer to a model, before it drops incomplete rows."""
    cases = cases_of(table, spec.outcome, event_last(table, spec.outcome, spec.event), spec.weighting)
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
    method = method_named(spec.method)
    frame, learnt, inputs = _prepared(table, spec, cases)
    missing = frame[list(spec.predictors)].isna()
    complete = ~missing.any(axis=1).to_numpy()
    used = cases.where(complete)
    _refuse_without_classes(spec, used, missing)
    design = learn_design(
        spec.terms,
        frame := frame if used is cases else frame[complete],
        used.weight,
        spec.categorical,
        dict(spec.references),
    )
    problem = Problem(spec, used, design, *standardise(design.matrix(frame)))
    _refuse_too_few_rows(problem)
    estimate = method.estimate(problem)
    notices = (*estimate.notices, *_aliased(problem), *_dropped(cases, used, missing))
    return Model(table, problem, estimate, learnt, inputs, notices)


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


def _missing_by_column(missing: pd.DataFrame) -> str:
    rows = missing.sum()
    return listed(f"{quoted(str(name))} in {count:,}" for name, count in rows[rows > 0].items())


def _refuse_without_classes(spec: Spec, used: Cases, missing: pd.DataFrame) -> None:
    absent = [name for name, total in zip(used.classes, used.class_totals, strict=True) if not total]
    if not absent:
        return
    fault = (
        f"No training row has {quoted(spec.outcome)} = {named(absent, last='or')}"
        if len(used)
        else "No row is left to fit"
    )
    if gaps := _missing_by_column(missing):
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
            f"Missing cells leave out {offered.size - used.size:,} of "
            f"{counted(offered.size, 'training row')}: "
            f"{_missing_by_column(missing)}.",
            tuple(missing.columns[missing.any()]),
        )
