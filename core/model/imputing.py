"""The imputations that a specification asks for, and why some cannot be made."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import pandas as pd

from ..design.terms import Term, Variable, arranged, columns_of
from ..errors import InputError, named, quoted
from ..impute.chains import Target, chained_equations
from ..impute.completed import Completed
from ..impute.derived import Derivation
from ..jobs import Progress
from ..prepare.originals import applied
from ..prepare.replay import relatives
from ..table.cases import Cases
from ..table.step import LearntStep, Step
from ..table.table import Table
from .imputation_spec import Imputation
from .rules import why_impossible
from .spec import Spec

USUAL_FEWEST, USUAL_MOST = 20, 100
IN_REFITS = 5  # a fold or a draw gives only predictions, which need few
_KEPT = 4

# Some columns after the learnt steps that they need, and what those learnt.
Prepare = Callable[[tuple[str, ...]], tuple[pd.DataFrame, Sequence[Step]]]

# Models that share their imputations, and an edit that leaves the terms alone, need not make them again.
_MADE: WeakKeyDictionary[Table, dict[object, Completed]] = WeakKeyDictionary()


def why_not_imputed(table: Table, spec: Spec) -> str:
    """Why this model could not impute its missing predictors; empty when it could."""
    if why := why_impossible(replace(spec, imputation=spec.imputation or Imputation())):
        return why
    design = spec.sample_design
    if table.imputations:
        return ""
    elsewhere = "Impute in a program that does, and pool its imputations here."
    if design.has_counts:
        return (
            f"Each {design.noun} needs imputed values of its own, and these rows stand for several. "
            f"Give each {design.noun} a row."
        )
    if design.group_column is not None:
        return (
            f"The rows are grouped by {quoted(design.group_column)}, and imputing them as if independent "
            f"would not allow for that. {elsewhere}"
        )
    if design.complications:
        return f"Imputing here would not allow for the survey's design. {elsewhere}"
    return ""


def pooling_supplied(table: Table, spec: Spec) -> Spec:
    """Pooled over the imputations that the table holds, if it holds any and the model can be."""
    if spec.imputation or not table.imputations or why_not_imputed(table, spec):
        return spec
    return replace(spec, imputation=Imputation())


def usual_count(incomplete: float) -> int:
    """At least the percentage of incomplete rows: White, Royston and Wood (2011)."""
    return min(max(10 * math.ceil(round(10 * incomplete, 9)), USUAL_FEWEST), USUAL_MOST)


def sharing(specs: Sequence[Spec]) -> list[Spec]:
    """Those that impute now have the same imputations, which agree with the terms of all."""
    # A model that holds all the others keeps the imputations that it has alone.
    fullest = sorted(specs, key=lambda spec: -len(spec.terms))
    asked = [spec.imputation for spec in fullest if spec.imputation]
    common = Imputation(
        max(filter(None, (one.count for one in asked)), default=None),
        tuple(dict.fromkeys(name for one in asked for name in one.auxiliary)),
        asked[0].seed,
        arranged(term for spec in fullest for term in _terms(spec)),
    )
    made = tuple(dict.fromkeys(step for spec in specs for step in spec.made))
    return [replace(spec, imputation=common, made=made) if spec.imputation else spec for spec in specs]


def _terms(spec: Spec) -> tuple[Term, ...]:
    """Those that the imputations must agree with, with each factor marked as one."""
    own = (
        tuple(replace(v, transform="factor") if v.column in spec.categorical else v for v in term)
        for term in spec.terms
    )
    return arranged([*(spec.imputation.shared if spec.imputation else ()), *own])


def imputations(
    table: Table, spec: Spec, cases: Cases, prepared: Prepare, progress: Progress, is_refit: bool
) -> Completed | None:
    """Of the cases. None where none is asked for, or no predictor is missing."""
    if spec.imputation is None:
        return None
    if why := why_not_imputed(table, spec):
        raise InputError(why)
    if not table.imputations:
        _check_auxiliary(table, spec, spec.imputation)
    frame, learnt = prepared(spec.predictors)
    if not frame[list(spec.predictors)].isna().any(axis=None):
        return None
    if not table.imputations:
        return _chained(table, spec, spec.imputation, cases, prepared, progress, is_refit)

    def completed(copy: pd.DataFrame) -> pd.DataFrame:
        rows = copy[[name for name in frame.columns if name in copy]].take(cases.rows)
        return applied(learnt, rows)

    return Completed.of(frame, map(completed, table.imputations))


def _check_auxiliary(table: Table, spec: Spec, asked: Imputation) -> None:
    for name in asked.auxiliary:
        table.column(name)
    kin = (spec.outcome, *relatives(table.steps, spec.outcome))
    if used := [name for name in asked.auxiliary if name in kin]:
        raise InputError(f"The outcome always helps to impute, so {named(used)} cannot be added for that.")


def _chained(
    table: Table,
    spec: Spec,
    asked: Imputation,
    cases: Cases,
    prepared: Prepare,
    progress: Progress,
    is_refit: bool,
) -> Completed:
    analysed = _terms(spec)
    terms = (*analysed, *((Variable(name),) for name in asked.auxiliary if name not in columns_of(analysed)))
    frame, learnt = prepared(columns_of(terms))
    incomplete = frame[list(columns_of(analysed))].isna().any(axis=1)
    count = asked.count or usual_count(float(incomplete.mean()))
    fixed = [step for step in table.steps if not isinstance(step, LearntStep)]
    derivation = Derivation.of([*fixed, *learnt], columns_of(terms), spec.outcome)
    for name in derivation.roots:
        if name not in frame:
            frame = frame.assign(**{name: table.column(name).array.take(cases.rows)})
    target = Target(terms, derivation)
    if is_refit:
        return chained_equations(frame, cases, target, min(count, IN_REFITS), asked.seed, progress)
    rows = hashlib.sha256(cases.keys.tobytes() + cases.weight.tobytes()).digest()
    made, key = _MADE.get(table, {}), (terms, count, asked.seed, rows)
    found = made.get(key) or chained_equations(frame, cases, target, count, asked.seed, progress)
    _MADE[table] = dict([*made.items()][1 - _KEPT :]) | {key: found}
    return found
