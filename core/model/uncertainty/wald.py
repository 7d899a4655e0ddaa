"""Wald tests and intervals, of one estimate or of several at once."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, ndtri, stdtr, stdtrit

from ...arrays import Floats
from ..method import Estimate, Inference


def critical_value(confidence: float, df: float = np.inf) -> float:
    """Of a two-sided interval: from Student's t, or from the normal where `df` is infinite."""
    tail = (1 + confidence) / 2
    return float(ndtri(tail) if np.isinf(df) else stdtrit(df, tail))


def two_sided_p(statistic: Floats | float, df: float = np.inf) -> Floats:
    return np.asarray(2 * (ndtr(-np.abs(statistic)) if np.isinf(df) else stdtr(df, -np.abs(statistic))))


def standard_errors(combinations: Floats, covariance: Floats) -> Floats:
    """Of each row of `combinations` times the coefficients."""
    if np.isnan(covariance.diagonal()).any():  # none are known; for a wide lasso the product takes seconds
        return np.full(len(combinations), np.nan)
    return np.asarray(np.sqrt(((combinations @ covariance) * combinations).sum(axis=1).clip(0)))


def df_of(estimate: Estimate, combinations: Floats) -> Floats:
    """Of each row's t test; infinite for z."""
    return estimate.df_of(combinations) if estimate.df_of else np.full(len(combinations), float(estimate.df))


def errors_of(estimate: Estimate, combinations: Floats) -> Floats:
    """A fit's standard errors, undefined for a combination that rests on too few clusters."""
    if pooling := estimate.pooling:
        errors, combinations = pooling.errors(combinations), pooling.mean_gradients(combinations)
    elif estimate.intercepts and combinations.shape[1] > len(estimate.params):
        # An averaged probability follows the intercepts' SD too.
        errors = standard_errors(combinations, estimate.intercepts.joint(estimate.covariance))
    else:
        errors = standard_errors(combinations, estimate.covariance)
    if estimate.jackknife:
        errors[estimate.jackknife.withholds(combinations)] = np.nan
    return errors


def wald_inference(estimate: Estimate, combinations: Floats, values: Floats, confidence: float) -> Inference:
    """Errors, tests and limits of `values`, which are `combinations` times the coefficients.

    `combinations` has shape (values, working coefficients).
    """
    errors = errors_of(estimate, combinations)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = values / errors
    normal = np.isinf(estimate.df)
    if estimate.df_of:
        df = estimate.df_of(combinations)
        reach, p = stdtrit(df, (1 + confidence) / 2), 2 * stdtr(df, -np.abs(statistic))
    else:
        reach, p = critical_value(confidence, estimate.df), two_sided_p(statistic, estimate.df)
    name, description = ("z", "Wald intervals and z tests") if normal else ("t", "t intervals and tests")
    return Inference(statistic, p, values - reach * errors, values + reach * errors, name, description)


def likelihood_ratio_p(estimate: Estimate, combinations: Floats, statistic: float) -> float:
    """For all of the combinations being 0, given twice the log-likelihood that this costs."""
    factor = estimate.bartlett(combinations) if estimate.bartlett else 1
    return float(chdtrc(len(combinations), factor * statistic))


def joint_wald(combinations: Floats, estimate: Estimate) -> tuple[float, int, float]:
    """χ², df and p for all the combinations being 0. Too few clusters leave them undefined.

    Where the coefficients have t tests, p is that of `f_test`.
    """
    df, statistic = len(combinations), wald_distance(combinations, estimate)
    if not df or (estimate.jackknife and estimate.jackknife.withholds_together(combinations)):
        return np.nan, df, np.nan
    if estimate.pooling:
        ratio, _, p = pooled_f_test(estimate, combinations, combinations[:0])
        return ratio * df, df, p
    p = float(chdtrc(df, statistic)) if np.isinf(estimate.df) else f_test(estimate, statistic, df, df)[1]
    return statistic, df, p


def wald_distance(combinations: Floats, estimate: Estimate) -> float:
    """The squared distance of the combinations from zero, in standard errors."""
    if not len(combinations):
        return 0.0
    axes = np.linalg.qr(combinations.T).Q.T
    values, spread = axes @ estimate.params, axes @ estimate.covariance @ axes.T
    if np.isnan(spread).any() or np.linalg.matrix_rank(spread, hermitian=True, rtol=1e-12) < len(axes):
        return np.nan
    return float(values @ np.linalg.solve(spread, values))


def denominator_df(estimate: Estimate, involved: int) -> float:
    """Of an F test. Hotelling's, a survey's adjusted Wald test, pays for the coefficients `involved`."""
    return estimate.df - (involved - 1 if estimate.hotelling else 0)


def pooled_f_test(estimate: Estimate, tested: Floats, aside: Floats) -> tuple[float, float, float]:
    """D1, its denominator df and p, with what Hotelling's test pays where there are few clusters."""
    assert estimate.pooling
    error_df = denominator_df(estimate, len(tested) + len(aside))
    ratio, df = replace(estimate.pooling, complete_df=max(error_df, 1)).d1(tested, aside)
    ratio *= error_df / estimate.df if error_df >= 1 else np.nan
    return ratio, df, float(fdtrc(len(tested), df, ratio))


def f_test(estimate: Estimate, statistic: float, df: int, involved: int) -> tuple[float, float]:
    """F and p from a Wald χ²."""
    error_df = denominator_df(estimate, involved)
    if error_df < 1:
        return np.nan, np.nan
    ratio = statistic / df * (error_df / estimate.df)
    return ratio, float(fdtrc(df, error_df, ratio))
