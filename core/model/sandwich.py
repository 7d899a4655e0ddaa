"""Robust and clustered errors, as R's sandwich. statsmodels returns HC0 whichever is asked for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Floats, Ints
from ..design.coding import Factor
from ..design.terms import columns_of
from ..errors import InputError, Notice, counted, named, quoted
from ..numerics.blockwise import row_variances, weighted_products
from ..table.units import Units
from .method import Estimate, Method, Problem
from .spec import Spec
from .wald import standard_errors

FEW_CLUSTERS = 30
FULL_LEVERAGE = 1 - 1e-9


def with_robust_errors(problem: Problem, estimate: Estimate) -> Estimate:
    if why := why_not_clustered(problem, estimate.method):
        notices = (*estimate.notices, Notice("errors_withheld", why, (str(problem.spec.group_column),)))
        return replace(estimate, covariance=np.full_like(estimate.covariance, np.nan), notices=notices)
    if estimate.method.gradients is None:
        return estimate
    bread = estimate.covariance if estimate.bread is None else estimate.bread
    gradients = estimate.method.gradients(problem, estimate.params)
    if (alone := _rows_alone(problem, estimate, gradients[:, 0])).size:
        # Such a residual is 0 whatever the outcome. The textbook variance stands in for its square.
        variance = estimate.covariance[0, 0] / bread[0, 0] / problem.weight[alone, None]
        gradients[alone] = problem.matrix[alone] * np.sqrt(variance)
    products = meat(problem, gradients, estimate)
    df = problem.cases.units.df if problem.cases.sample_design.complications else estimate.df
    covariance = bread @ products @ bread
    doubts = (*_alone_notices(len(alone)), *_small_error_notices(problem, estimate, covariance))
    notices = (*estimate.notices, *_cluster_notices(problem), *doubts)
    return replace(estimate, covariance=covariance, bread=bread, df=df, notices=notices)


def why_not_clustered(problem: Problem, method: Method) -> str:
    """Why a fit has no errors that allow for groups known from elsewhere; empty when it has or needs none.

    A model that asks for clusters itself is refused instead.
    """
    column = problem.spec.group_column
    if column is None or problem.spec.cluster or not method.has_errors:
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
    """Under HC3, a linear model's cases with a leverage of 1, such as the only row of a level."""
    applies = estimate.method.least_squares and errors_kind(problem.spec) == "HC3"
    if not applies or np.abs(residuals).min() > 1e-3:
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


def _small_error_notices(problem: Problem, textbook: Estimate, robust: Floats) -> Iterator[Notice]:
    """A small group with one outcome has no residuals to speak of, which a sandwich takes for certainty."""
    if textbook.method.likelihood != "normal" or errors_kind(problem.spec) == "design":
        return
    slopes = problem.basis.to_original[1:]
    small = standard_errors(slopes, robust) < standard_errors(slopes, textbook.covariance) / 2
    if doubted := [column for column, flag in zip(problem.columns[1:], small, strict=True) if flag]:
        yield Notice(
            "small_robust_errors",
            f"For {named(column.name for column in doubted)} the robust error is under half the textbook "
            "one. Where that is because a small group has no events, or only events, the interval is too "
            "narrow: use the textbook errors, or Firth's method.",
            columns_of(column.term for column in doubted),
        )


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
    if (count := problem.cases.units.count) < FEW_CLUSTERS:
        yield Notice(
            "few_clusters",
            f"{quoted(name)} has only {counted(count, 'cluster')}. With fewer than about {FEW_CLUSTERS}, "
            "clustered errors tend to be too small.",
            (name,),
        )


def errors_name(problem: Problem) -> str:
    """Which sandwich it is, to end a sentence with."""
    spec = problem.spec
    if (column := problem.cases.sample_design.group_column) is not None:
        return f"errors clustered by {column} ({counted(problem.cases.units.count, 'cluster')})"
    return "robust errors for sampling weights" if spec.errors == "model" else f"{spec.errors} robust errors"


def joint_wald(
    combinations: Floats, params: Floats, covariance: Floats, error_df: float = np.inf
) -> tuple[float, int, float]:
    """χ², df and p for all the combinations being 0. Too few clusters leave them undefined.

    With a finite `error_df`, p is that of F = χ²/df.
    """
    df = len(combinations)
    if not df or np.isnan(covariance).any():
        return np.nan, df, np.nan
    axes = np.linalg.qr(combinations.T).Q.T
    values, spread = axes @ params, axes @ covariance @ axes.T
    if np.linalg.matrix_rank(spread, hermitian=True, rtol=1e-12) < df:
        return np.nan, df, np.nan
    statistic = float(values @ np.linalg.solve(spread, values))
    return (
        statistic,
        df,
        float(chdtrc(df, statistic) if np.isinf(error_df) else fdtrc(df, error_df, statistic / df)),
    )
