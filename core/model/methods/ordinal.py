"""The proportional-odds model, as R's MASS::polr: logit P(class ≤ k) = threshold k − slopes · x.

statsmodels' OrderedModel takes no weights, and its numerical Hessian needs minutes on 100,000 rows.
The slopes come first, then the thresholds.
"""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from ...arrays import Floats, Ints
from ...numerics.blockwise import blocks
from ...numerics.links import logistic_link
from ...numerics.newton import NewtonResult, Point, newton_iterations
from ..method import Method, Problem
from .classes import class_estimate, class_measures

# A class's probability is expit(upper) × expit(−lower) × (1 − exp(−gap)), where upper and lower
# are its thresholds less the linear predictor. That form loses no digits in either tail.


def _thresholds(matrix: Floats, params: Floats) -> tuple[Floats, Floats]:
    """The thresholds between −∞ and ∞, and each row's linear predictor."""
    slopes = matrix.shape[1] - 1
    return np.r_[-np.inf, params[slopes:], np.inf], matrix[:, 1:] @ params[:slopes]


def _probabilities(matrix: Floats, params: Floats) -> Floats:
    thresholds, linear = _thresholds(matrix, params)
    margins = thresholds - linear[:, None]
    return np.asarray(expit(margins[:, 1:]) * expit(-margins[:, :-1]) * -np.expm1(-np.diff(thresholds)))


def _factors(matrix: Floats, outcome: Ints, params: Floats) -> list[tuple[Floats, Floats, Floats, Floats]]:
    """Of each factor: its log, slope and curvature by case, and its argument's gradient."""
    thresholds, linear = _thresholds(matrix, params)
    marks = np.eye(len(thresholds))[:, 1:-1]
    upper = np.hstack([-matrix[:, 1:], marks[outcome + 1]])
    lower = np.hstack([matrix[:, 1:], -marks[outcome]])
    gaps = np.diff(thresholds)
    inside = -np.expm1(-gaps)
    slope = np.exp(-gaps) / inside
    return [
        (*logistic_link(thresholds[outcome + 1] - linear), upper),
        (*logistic_link(linear - thresholds[outcome]), lower),
        (np.log(inside)[outcome], slope[outcome], (slope / inside)[outcome], upper + lower),
    ]


def _point(matrix: Floats, outcome: Ints, weight: Floats, params: Floats) -> Point:
    log_likelihood, score, information = 0.0, np.zeros(len(params)), np.zeros((len(params), len(params)))
    if (np.diff(params[matrix.shape[1] - 1 :]) <= 0).any():
        # Crossed thresholds have no likelihood; a line search needs a finite floor.
        return Point(params, -1e6 * float(weight.sum()), score, information)
    for rows in blocks(len(matrix)):
        size = weight[rows]
        for log_likelihoods, slopes, curvatures, gradient in _factors(matrix[rows], outcome[rows], params):
            log_likelihood += float(size @ log_likelihoods)
            score += (size * slopes) @ gradient
            scaled = gradient * np.sqrt(size * curvatures)[:, None]
            information += scaled.T @ scaled
    return Point(params, log_likelihood, score, information)


def _newton(matrix: Floats, outcome: Ints, weight: Floats, start: Floats | None = None) -> NewtonResult:
    if start is None:
        shares = np.cumsum(np.bincount(outcome, weight))[:-1] / weight.sum()
        start = np.r_[np.zeros(matrix.shape[1] - 1), logit(shares)]
    return newton_iterations(partial(_point, matrix, outcome, weight), start, weight.min())


def _objective(problem: Problem, params: Floats) -> tuple[float, Floats]:
    point = _point(problem.matrix, problem.cases.outcome, problem.weight, params)
    return point.log_likelihood, point.score


def _gradients(problem: Problem, params: Floats) -> Floats:
    found = np.zeros((len(problem.matrix), len(params)), order="F")
    for rows in blocks(len(found)):
        for _, slopes, _, gradient in _factors(problem.matrix[rows], problem.cases.outcome[rows], params):
            found[rows] += gradient * slopes[:, None]
    return found


ORDINAL: Method = Method(
    "ordinal",
    "Ordinal",
    "For three classes or more that run from low to high. One odds ratio a predictor.",
    lambda problem: class_estimate(ORDINAL, _newton, problem),
    class_measures,
    _objective,
    _gradients,
    class_probabilities=_probabilities,
    maximum=lambda matrix, cases: _newton(matrix, cases.outcome, cases.weight).last.log_likelihood,
    likelihood="multinomial",
    ordered=True,
)
