"""Robust and clustered errors, as R's sandwich. statsmodels returns HC0 whichever is asked for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats, Ints
from ..errors import InputError, Notice, counted, quoted
from ..jobs import checkpoint
from ..numerics.blockwise import row_variances, weighted_products
from .method import Estimate, Method, Problem

FEW_CLUSTERS = 30


def with_robust_errors(problem: Problem, estimate: Estimate) -> Estimate:
    if estimate.method.gradients is None:
        return estimate
    bread = estimate.covariance if estimate.bread is None else estimate.bread
    products = meat(problem, estimate.method.gradients(problem, estimate.params), estimate)
    notices = (*estimate.notices, *_few_clusters(problem))
    return replace(estimate, covariance=bread @ products @ bread, bread=bread, notices=notices)


def meat(problem: Problem, gradients: Floats, estimate: Estimate) -> Floats:
    """The summed products of the independent units' gradients, with the correction asked for."""
    spec, units = problem.spec, _units(problem)
    totals = _by_unit(gradients, problem, units)
    count = problem.cases.size if units is None else len(totals)
    if spec.cluster is not None or spec.errors == "model":
        # Under sampling weights each row is its own cluster, as in R's survey.
        if count < 2:
            raise InputError(
                f"Clustered errors need two clusters or more; {quoted(str(spec.cluster))} has one."
            )
        totals *= np.sqrt(count / (count - 1))
    elif count <= len(estimate.params):
        raise InputError("Robust errors need more rows than coefficients. Use ordinary errors.")
    elif spec.errors == "HC1":
        totals *= np.sqrt(count / (count - len(estimate.params)))
    elif spec.errors == "HC3":
        totals /= 1 - _leverage(problem, estimate, units)[:, None]
    if units is None:
        totals *= np.sqrt(problem.weight)[:, None]
    return np.asarray(totals.T @ totals)


def _units(problem: Problem) -> Ints | None:
    """The unit that each case is in; None where every individual behind a case is a unit."""
    if problem.clusters is not None:
        return problem.clusters
    cases = problem.cases
    return np.cumsum(cases.counts) - 1 if cases.grouped or cases.sampled else None


def _by_unit(values: Floats, problem: Problem, units: Ints | None) -> Floats:
    checkpoint()
    if units is None:
        return values.copy()
    return np.column_stack([np.bincount(units, problem.weight * column) for column in values.T])


def _leverage(problem: Problem, estimate: Estimate, units: Ints | None) -> Floats:
    matrix, variance = problem.matrix, _working_weight(estimate.method, problem.matrix @ estimate.params)
    inverse = np.linalg.inv(weighted_products(matrix, problem.weight * variance, matrix))
    each = variance * row_variances(matrix, np.asarray(inverse, float))
    leverage = _by_unit(each[:, None], problem, units)[:, 0]
    if leverage.max() > 1 - 1e-9:
        raise InputError(
            "HC3 errors do not exist here: one row alone decides a coefficient (its leverage is 1). "
            "Pool rare levels, or use HC1."
        )
    return leverage


def _working_weight(method: Method, linear: Floats) -> Floats:
    if method.likelihood == "normal":
        return np.ones_like(linear)
    return method.link(linear)[1] * method.link(-linear)[1]


def _few_clusters(problem: Problem) -> Iterator[Notice]:
    if problem.clusters is not None and (count := problem.clusters.max() + 1) < FEW_CLUSTERS:
        name = str(problem.spec.cluster)
        yield Notice(
            "few_clusters",
            f"{quoted(name)} has only {counted(count, 'cluster')}. With fewer than about {FEW_CLUSTERS}, "
            "clustered errors tend to be too small.",
            (name,),
        )


def errors_name(problem: Problem) -> str:
    """Which sandwich it is, to end a sentence with."""
    spec = problem.spec
    if problem.clusters is not None:
        return f"errors clustered by {spec.cluster} ({counted(problem.clusters.max() + 1, 'cluster')})"
    return "robust errors for sampling weights" if spec.errors == "model" else f"{spec.errors} robust errors"


def joint_wald(combinations: Floats, params: Floats, covariance: Floats) -> tuple[float, int, float]:
    """χ², df and p for all the combinations being 0. Too few clusters leave them undefined."""
    df = len(combinations)
    if not df:
        return np.nan, 0, np.nan
    axes = np.linalg.qr(combinations.T).Q.T
    values, spread = axes @ params, axes @ covariance @ axes.T
    if np.linalg.matrix_rank(spread, hermitian=True, rtol=1e-12) < df:
        return np.nan, df, np.nan
    statistic = float(values @ np.linalg.solve(spread, values))
    return statistic, df, float(chdtrc(df, statistic))
