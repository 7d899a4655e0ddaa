"""Firth's penalised likelihood, with profile intervals and tests as in R's logistf.

The estimate is the highest maximum, where logistf stops at the nearest.
firthmodels stalls before full precision on wide separated tables, and cannot profile the
intercept of a centred design, so the search is our own. The tests compare the two.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from ...errors import InputError
from ...numerics.blockwise import row_variances
from ...numerics.firth_maxima import higher_maximum, is_sound, is_well_determined, other_maximum
from ...numerics.links import logistic_density
from ...numerics.newton import Point, evaluate, newton
from ...numerics.profile import Higher, maximise
from ..measures import binary_measures
from ..method import Estimate, Method, Problem
from ..separation import Foretelling, find_separation

_MOST_ROUNDS = 40
_MANY_ROWS = 10_000
_LONGEST_STEP = 5  # in any row's log-odds


def _leverage(problem: Problem, log_odds: Floats, point: Point) -> Floats:
    spread = row_variances(problem.matrix, point.covariance)
    return np.asarray(problem.cases.weight * logistic_density(log_odds) * spread)


def _penalised(problem: Problem, params: Floats) -> tuple[float, Floats]:
    point = evaluate(problem.matrix, problem.events, problem.cases.weight, params)
    curvatures = np.linalg.eigvalsh(point.information)
    if not is_sound(curvatures):
        # So far out that the penalty is minus infinity; the line search needs a finite floor.
        return point.log_likelihood - 1e4 * len(params), point.score
    log_odds = problem.matrix @ params
    pull = _leverage(problem, log_odds, point) * (0.5 - expit(log_odds))
    return point.log_likelihood + np.log(curvatures).sum() / 2, point.score + pull @ problem.matrix


def _covariance(problem: Problem, params: Floats) -> Floats:
    """logistf's: the inverse information of the data with each row's leverage added to its weight."""
    matrix, events, weight = problem.matrix, problem.events, problem.cases.weight
    leverage = _leverage(problem, matrix @ params, evaluate(matrix, events, weight, params))
    return evaluate(matrix, events, weight + leverage, params).covariance


def _head_start(problem: Problem, params: Floats) -> tuple[Floats, int]:
    """Newton's steps, for as long as they gain. On many rows they save most of the search's passes."""
    value, score = _penalised(problem, params)
    for steps in range(_MOST_ROUNDS):
        step = _covariance(problem, params) @ score
        if step @ score < 1e-14:
            return params, steps
        step /= max(np.abs(problem.matrix @ step).max() / _LONGEST_STEP, 1)
        reached, score = _penalised(problem, params + step)
        if reached < value - 1e-12 * abs(value):
            return params, steps
        params, value = params + step, reached
    return params, _MOST_ROUNDS


def _nearest_maximum(problem: Problem, params: Floats) -> tuple[Floats, Floats, int]:
    """The coefficients, their covariance, and the steps taken."""
    steps = 0
    if len(problem.matrix) > _MANY_ROWS:
        params, steps = _head_start(problem, params)
    for _ in range(_MOST_ROUNDS):
        covariance = _covariance(problem, params)
        axes = np.asarray(np.linalg.cholesky(covariance), float)
        optimum = maximise(partial(_penalised, problem), params, axes)
        params, steps = params + axes @ optimum.shift, steps + optimum.steps
        if np.abs(optimum.shift).max() < 1e-6:
            return params, covariance, steps
    raise InputError("Firth's method does not converge for this model. Remove some predictors.")


def _search(problem: Problem, covariance: Floats) -> Higher | None:
    if is_well_determined(problem.matrix, covariance):
        return None
    return partial(higher_maximum, problem.matrix, problem.events, problem.cases.weight)


def firth_estimate(problem: Problem, log_likelihood: float, separation: Foretelling | None) -> Estimate:
    """`log_likelihood` is the ordinary one, at its maximum or supremum."""
    rows, axes = (problem.matrix, problem.events, problem.cases.weight), np.eye(problem.matrix.shape[1])
    start, several = np.zeros(len(axes)) if problem.start is None else problem.start, False
    params, covariance, steps = _nearest_maximum(problem, start)
    while not is_well_determined(problem.matrix, covariance) and (
        other := other_maximum(*rows, params, axes)
    ):
        several = True
        if other.gain <= 0:
            break
        try:
            point, spread, more = _nearest_maximum(problem, other.params)
        except (InputError, np.linalg.LinAlgError):  # too far out to be more than rounding
            break
        if _penalised(problem, point)[0] <= _penalised(problem, params)[0] + 1e-7:
            break
        params, covariance, steps = point, spread, steps + more
    return Estimate(
        FIRTH,
        params,
        covariance,
        log_likelihood,
        steps,
        has_maximum=separation is None,
        separated_completely=bool(separation and separation.complete),
        notices=(separation.notice(),) if separation else (),
        several_maxima=several,
    )


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.matrix, problem.events, problem.cases.weight, problem.start)
    separation = None if solution.settled else find_separation(problem, solution)
    value = separation.log_likelihood if separation else solution.last.log_likelihood
    return replace(firth_estimate(problem, value, separation), has_maximum=solution.settled)


FIRTH = Method(
    "firth",
    "Firth logistic",
    "For few events or small samples: less biased, and finite even when a predictor separates.",
    _estimate,
    binary_measures,
    _penalised,
    penalised=True,
    search=_search,
)
