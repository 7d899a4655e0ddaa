"""Multinomial logistic regression: each class against the first, as R's nnet::multinom.

The coefficients run class by class.
"""

from functools import partial

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax

from ...arrays import Floats, Ints
from ...numerics.blockwise import blocks
from ...numerics.newton import NewtonResult, Point, newton_iterations
from ..method import Method, Problem
from .classes import class_estimate, class_measures
from .library import by_statsmodels, multinomial_model


def _log_probabilities(matrix: Floats, params: Floats) -> Floats:
    against_base = matrix @ params.reshape(-1, matrix.shape[1]).T
    return np.asarray(log_softmax(np.column_stack([np.zeros(len(matrix)), against_base]), axis=1))


def _fitted(matrix: Floats, outcome: Ints, params: Floats) -> tuple[Floats, Floats, Floats]:
    """Each case's log-likelihood; and for the classes after the base, its probabilities and residuals."""
    logs = _log_probabilities(matrix, params)
    probabilities = np.exp(logs[:, 1:])
    residuals = (outcome[:, None] == np.arange(1, logs.shape[1])) - probabilities
    return logs[np.arange(len(logs)), outcome], probabilities, residuals


def _by_class(matrix: Floats, factors: Floats) -> Floats:
    return (factors[:, :, None] * matrix[:, None, :]).reshape(len(matrix), -1)


def _point(matrix: Floats, outcome: Ints, weight: Floats, params: Floats) -> Point:
    log_likelihood, score, information = 0.0, np.zeros(len(params)), np.zeros((len(params), len(params)))
    for rows in blocks(len(matrix)):
        block, size = matrix[rows], weight[rows, None]
        log_likelihoods, probabilities, residuals = _fitted(block, outcome[rows], params)
        log_likelihood += float(weight[rows] @ log_likelihoods)
        score += ((size * residuals).T @ block).ravel()
        size = size * (log_likelihoods < 0)[:, None]  # a certain row adds nothing below but rounding
        scaled = _by_class(block, probabilities * np.sqrt(size))
        own = np.split(scaled.T @ (block * np.sqrt(size)), probabilities.shape[1])
        information += block_diag(*own) - scaled.T @ scaled
    return Point(params, log_likelihood, score, information)


def _newton(matrix: Floats, outcome: Ints, weight: Floats, start: Floats | None = None) -> NewtonResult:
    if start is None:
        totals = np.bincount(outcome, weight)
        start = np.outer(np.log(totals[1:] / totals[0]), np.eye(1, matrix.shape[1])).ravel()
    return newton_iterations(partial(_point, matrix, outcome, weight), start, weight.min())


def _objective(problem: Problem, params: Floats) -> tuple[float, Floats]:
    log_likelihoods, _, residuals = _fitted(problem.matrix, problem.cases.outcome, params)
    return float(problem.weight @ log_likelihoods), ((residuals.T * problem.weight) @ problem.matrix).ravel()


def _gradients(problem: Problem, params: Floats) -> Floats:
    return _by_class(problem.matrix, _fitted(problem.matrix, problem.cases.outcome, params)[2])


MULTINOMIAL: Method = Method(
    "multinomial",
    "Multinomial",
    "For three classes or more, in no order. Compares each class with the first.",
    lambda problem: by_statsmodels(problem, class_estimate(MULTINOMIAL, _newton, problem), multinomial_model),
    class_measures,
    _objective,
    _gradients,
    class_probabilities=lambda matrix, params: np.exp(_log_probabilities(matrix, params)),
    maximum=lambda matrix, cases: _newton(matrix, cases.outcome, cases.weight).last.log_likelihood,
    likelihood="multinomial",
)
