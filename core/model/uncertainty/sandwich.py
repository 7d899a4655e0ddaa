"""Robust and clustered errors, as R's sandwich. statsmodels returns HC0 whichever is asked for."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Ints
from ...design.coding import Factor
from ...design.terms import Variable, columns_of
from ...errors import InputError, Notice, counted, named, quoted
from ...jobs import checkpoint
from ...numerics.blockwise import row_variances, weighted_products
from ...table.cases import Cases
from ...table.columns import as_numbers
from ...table.naming import Naming
from ...table.survey import strata_counted
from ...table.units import Units
from ..method import Estimate, Method, Problem
from ..spec import Spec
from .jackknife import Jackknife

FEW_CLUSTERS = 30  # in a survey
MANY_CLUSTERS = 50  # with fewer, a plain sandwich rejects too many true nulls
FULL_LEVERAGE = 1 - 1e-9


def with_robust_errors(problem: Problem, estimate: Estimate, frame: pd.DataFrame) -> Estimate:
    """`frame` holds the cases' predictors."""
    if why := why_not_clustered(problem, estimate.method):
        notices = (*estimate.notices, Notice("errors_withheld", why, (str(problem.spec.group_column),)))
        return replace(estimate, covariance=np.full_like(estimate.covariance, np.nan), notices=notices)
    if estimate.method.gradients is None:
        return estimate
    bread = estimate.covariance if estimate.bread is None else estimate.bread
    gradients = estimate.method.gradients(problem, estimate.params)
    if _is_jackknifed(problem) and (information := estimate.method.information):
        cases, params = problem.cases, estimate.params
        estimate = jackknifed(
            problem,
            estimate,
            gradients,
            lambda rows: information(problem.matrix[rows], cases.outcome[rows], problem.weight[rows], params),
        )
        notices = (*estimate.notices, *_cluster_notices(problem))
        return replace(estimate, bread=bread, df=cases.units.df, notices=notices)
    alone: Ints = np.empty(0, np.intp)
    if estimate.method.least_squares and errors_kind(problem.spec) == "HC3":
        alone = _rows_alone(problem, estimate, gradients[:, 0])
        estimate = _with_floors(problem, estimate, frame, gradients)
        # Such a residual is 0 whatever the outcome. The textbook variance stands in for its square.
        variance = estimate.covariance[0, 0] / bread[0, 0] / problem.weight[alone, None]
        gradients[alone] = problem.matrix[alone] * np.sqrt(variance)
    cases = problem.cases
    return replace(
        estimate,
        # Row by row: with a far-out value, a product of three matrices is all rounding.
        covariance=meat(problem, gradients @ bread, estimate),
        bread=bread,
        df=cases.design_df if cases.sample_design.complications else estimate.df,
        hotelling=bool(cases.sample_design.strata) and cases.group is not None,
        notices=(
            *estimate.notices,
            *_cluster_notices(problem),
            *_lonely_notices(cases),
            *_alone_notices(len(alone)),
        ),
    )


def _is_jackknifed(problem: Problem) -> bool:
    """Surveys keep the convention of R's survey, however few their clusters."""
    design = problem.cases.sample_design
    clustered = design.group_column is not None and not design.has_sampling_weights
    return clustered and 1 < problem.cases.units.count < MANY_CLUSTERS


def jackknifed(
    problem: Problem, estimate: Estimate, gradients: Floats, information: Callable[[Flags], Floats]
) -> Estimate:
    """With the cluster jackknife's covariance. `information` gives that of some of the cases."""
    units = problem.cases.units
    jackknife = Jackknife.of(
        np.array([information(np.asarray(units.codes == at)) for at in range(units.count)])
    )
    covariance = jackknife.covariance(units.totals(gradients * problem.weight[:, None]))
    return replace(estimate, covariance=covariance, jackknife=jackknife, hotelling=True)


def why_not_clustered(problem: Problem, method: Method) -> str:
    """Why a fit has no errors that allow for groups known from elsewhere; empty when it has or needs none.

    A model that asks for clusters itself is refused instead.
    """
    column = problem.spec.group_column
    if column is None or problem.spec.own_group_column or not method.has_errors:
        return ""
    codings = problem.design.codings.items()
    if "groups" not in method.accepts:
        obstacle = f"{method.a_model} cannot allow for that"
    elif problem.cases.units.count < 2:
        obstacle = "only one group is fitted"
    elif any(variable.column == column and isinstance(coding, Factor) for variable, coding in codings):
        obstacle = "this model has a coefficient for each group"
    else:
        return ""
    return (
        f"The rows are grouped by {quoted(column)}, and {obstacle}, so there are no standard errors, "
        "intervals or p-values."
    )


def meat(problem: Problem, gradients: Floats, estimate: Estimate) -> Floats:
    """The summed products of the independent units' gradients, with the correction asked for."""
    units, kind, width = _units(problem), errors_kind(problem.spec), len(estimate.params)
    scores = gradients * problem.weight[:, None]
    if kind == "design":
        if units.count < 2:
            column = str(problem.cases.sample_design.group_column)
            raise InputError(f"Clustered errors need two clusters or more; {quoted(column)} has one.")
        return units.variance(scores)
    if units.count <= width:
        raise InputError("Robust errors need more rows than coefficients. Use ordinary errors.")
    if kind == "HC3":
        leverage = _leverage(problem, estimate, units)
        if (alone := leverage > FULL_LEVERAGE).any() and not estimate.method.least_squares:
            raise InputError(
                "HC3 errors do not exist here: one row alone decides a coefficient (its leverage is 1). "
                "Pool rare levels, or use HC1."
            )
        return units.products(scores, 1 / np.where(alone, 1, 1 - leverage))
    return units.products(scores) * (units.count / (units.count - width) if kind == "HC1" else 1)


def errors_kind(spec: Spec) -> str:
    """Of a sandwich: HC0, HC1, HC3, or "design" for HC0 times G/(G − 1), as in R's survey."""
    return "design" if spec.sample_design.group_column is not None or spec.errors == "model" else spec.errors


def _units(problem: Problem) -> Units:
    """As in R, a row of trials is one unit."""
    cases = problem.cases
    if cases.sample_design.has_trials and cases.group is None:
        return replace(cases.units, codes=np.cumsum(cases.counts) - 1)
    return cases.units


def _leverage(problem: Problem, estimate: Estimate, units: Units) -> Floats:
    matrix, variance = problem.matrix, _working_weight(estimate.method, problem.matrix @ estimate.params)
    inverse = np.linalg.inv(weighted_products(matrix, problem.weight * variance, matrix))
    return units.totals(problem.weight * variance * row_variances(matrix, np.asarray(inverse, float)))


def _rows_alone(problem: Problem, estimate: Estimate, residuals: Floats) -> Ints:
    """A linear model's cases with a leverage of 1, such as the only row of a level."""
    if np.abs(residuals).min() > 1e-3:
        return np.empty(0, np.intp)
    return np.flatnonzero(_leverage(problem, estimate, _units(problem)) > FULL_LEVERAGE)


def _alone_notices(rows: int) -> Iterator[Notice]:
    if rows:
        verb, own = ("decides", "its") if rows == 1 else ("each decide", "their")
        yield Notice(
            "full_leverage",
            f"{counted(rows, 'row')} {verb} a coefficient alone, as the only row of a level does, so {own} "
            "variance is the textbook one within the HC3 errors. Pooling rare levels avoids this.",
        )


def _floors(problem: Problem, frame: pd.DataFrame) -> Iterator[tuple[tuple[str, ...], Floats]]:
    """Of each term that has a group with one outcome: its columns, and each case's least variance.

    Such a group has no residuals to speak of, which a sandwich takes for certainty. The floor is
    Agresti and Coull's: the variance with two events and two non-events added.
    """
    levels: dict[Variable, Ints] = {}
    for variable, coding in problem.design.codings.items():
        if isinstance(coding, Factor):
            levels[variable] = coding.codes(frame[variable.column])
        elif np.isin(values := as_numbers(frame[variable.column]), (coding.low, coding.high)).all():
            levels[variable] = (values == coding.high).astype(np.intp)
    for term in problem.spec.terms:
        if not all(variable in levels for variable in term):
            continue
        checkpoint()
        codes = [levels[variable] for variable in term]
        group = np.ravel_multi_index(codes, [int(one.max()) + 1 for one in codes])
        size, events = (np.bincount(group, problem.cases.individuals * one) for one in (1, problem.events))
        if (uniform := (size > 1) & ((events == 0) | (events == size))).any():
            yield columns_of([term]), (uniform * 2 * (size + 2) / (size + 4) ** 2)[group]


def _with_floors(problem: Problem, estimate: Estimate, frame: pd.DataFrame, gradients: Floats) -> Estimate:
    """Raises a linear model's `gradients` in place, so that HC3 gives each case at least its floor."""
    least, floored = np.zeros(len(gradients)), []
    for columns, floor in _floors(problem, frame):
        least = np.maximum(least, floor)
        floored.append(columns)
    if not floored:
        return estimate
    residuals = np.sqrt(least) * (1 - _leverage(problem, estimate, _units(problem)))
    if not (low := np.abs(gradients[:, 0]) < residuals).any():
        return estimate
    gradients[low] = problem.matrix[low] * residuals[low, None]
    names = tuple(dict.fromkeys(name for columns in floored for name in columns))
    notice = Notice(
        "one_outcome",
        f"A group of {named(names)} has no events, or only events, which HC3 would take for certainty. "
        "Its variance is at least what it would be with two events and two non-events added.",
        names,
    )
    return replace(estimate, floored=tuple(floored), notices=(*estimate.notices, notice))


def _working_weight(method: Method, linear: Floats) -> Floats:
    if method.least_squares:
        return np.ones_like(linear)
    return method.scale.link(linear)[1] * method.scale.link(-linear)[1]


def _cluster_notices(problem: Problem) -> Iterator[Notice]:
    if (name := problem.cases.sample_design.group_column) is None:
        return
    if problem.spec.intervals == "profile":
        message = (
            f"The rows are grouped by {quoted(name)}, which profile intervals ignore, so these are Wald's."
        )
        yield Notice("not_profiled", message, (name,))
    if (count := problem.cases.units.count) < FEW_CLUSTERS and not _is_jackknifed(problem):
        yield Notice(
            "few_clusters",
            f"{quoted(name)} has only {counted(count, 'cluster')}. With fewer than about {FEW_CLUSTERS}, "
            "clustered errors tend to be too small.",
            (name,),
        )


def _lonely_notices(cases: Cases) -> Iterator[Notice]:
    column = cases.sample_design.strata
    if column and cases.survey and (lonely := cases.survey.lonely(cases.rows)):
        strata, verb = ("The stratum", "has") if len(lonely) == 1 else ("The strata", "each have")
        yield Notice(
            "single_cluster_strata",
            f"{strata} {named(lonely)} of {quoted(column)} {verb} only one "
            f"{'respondent' if cases.group is None else 'cluster'}, which shows no variance of its own. It "
            "is centred at the mean of the whole survey, which errs towards wider intervals.",
            (column,),
        )


def errors_name(problem: Problem, estimate: Estimate, naming: Naming) -> str:
    """Which sandwich it is, to end a sentence with."""
    spec, units = problem.spec, problem.cases.units
    if spec.strata:
        drawn = counted(units.count, "respondent" if problem.cases.group is None else "cluster")
        return f"design-based errors ({drawn} in {strata_counted(units.strata_count)})"
    if (column := problem.cases.sample_design.group_column) is not None:
        kind = "jackknife (CR3) errors" if estimate.jackknife else "errors"
        return (
            f"{kind} clustered by {naming.column(column)} ({counted(problem.cases.units.count, 'cluster')})"
        )
    if spec.errors == "model":
        return "robust errors for sampling weights"
    floor = " (Agresti-Coull's variance in groups with one outcome)" * bool(estimate.floored)
    return f"{spec.errors} robust errors{floor}"
