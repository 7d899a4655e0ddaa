"""Wald tests and intervals: an estimate over its standard error."""

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..arrays import Floats
from .method import Estimate, Inference, Problem


def critical_value(confidence: float, df: float = np.inf) -> float:
    tail = (1 + confidence) / 2
    return float(ndtri(tail) if np.isinf(df) else stdtrit(df, tail))


def standard_errors(combinations: Floats, covariance: Floats) -> Floats:
    """Of each row of `combinations` times the coefficients."""
    return np.asarray(np.sqrt(((combinations @ covariance) * combinations).sum(axis=1)))


def wald_inference(problem: Problem, estimate: Estimate) -> Inference:
    change = problem.basis.to_original
    values, errors = change @ estimate.params, standard_errors(change, estimate.covariance)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = values / errors
    normal = np.isinf(estimate.df)
    tail = ndtr(-np.abs(statistic)) if normal else stdtr(estimate.df, -np.abs(statistic))
    half = critical_value(problem.spec.confidence, estimate.df) * errors
    name, description = ("z", "Wald intervals and z tests") if normal else ("t", "t intervals and tests")
    return Inference(statistic, 2 * tail, values - half, values + half, name, description)
