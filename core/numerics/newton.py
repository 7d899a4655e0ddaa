"""Newton's method for a concave likelihood, with a verdict on whether a maximum exists.

statsmodels gives no such verdict: on separated data it reports convergence, or overshoots.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack
from scipy.special import logit, ndtri

from ..arrays import Floats
from .blockwise import gram, parts_of
from .factored import FactoredMatrix, Matrix
from .links import Link, logistic_link

_MOST_STEPS = 80
_MOST_HALVINGS = 40
_CONVERGED = 1e-8  # a step this small leaves an error of about its square
_NEGLIGIBLE = 1e-9  # and one this small changes the information by too little to sum it again
# Of the steepest curvature. A cross-table is summed row by row, and so rounds more than a matrix product.
_FLAT, _FLAT_FACTORED = 1e-13, 1e-11
_WIDE = 30  # coefficients, from which a step is worth saving
_MANY_ROWS = 100_000
_STRIDE = 13  # a prime, so that it does not keep step with a pattern in the rows


@dataclass(frozen=True, eq=False)
class Point:
    """The log-likelihood and its derivatives at `params`."""

    params: Floats
    log_likelihood: float
    score: Floats
    information: Floats

    @property
    def covariance(self) -> Floats:
        return np.asarray(np.linalg.inv(self.information), float)


@dataclass(frozen=True, eq=False)
class NewtonResult:
    """Where the iterations ended: at the maximum, if they converged."""

    last: Point
    steps: int
    converged: bool  # False when the likelihood kept rising towards infinite coefficients


def evaluate(
    matrix: Matrix,
    events: Floats,
    weight: Floats,
    params: Floats,
    offset: Floats | None = None,
    link: Link = logistic_link,
) -> Point:
    """The log-likelihood, score and information of a yes/no outcome, in one pass over the rows."""
    width = len(params)
    log_likelihood, score, information = 0.0, np.zeros(width), np.zeros((width, width))
    for rows, block in parts_of(matrix):
        sign, size = 2 * events[rows] - 1, weight[rows]
        margin = sign * (block @ params if offset is None else block @ params + offset[rows])
        log_likelihoods, slopes, curvatures = link(margin)
        log_likelihood += float(size @ log_likelihoods)
        score += (size * sign * slopes) @ block
        information += gram(block, size * curvatures)
    return Point(params, log_likelihood, score, information)


def newton(
    matrix: Matrix,
    events: Floats,
    weight: Floats,
    start: Floats | None = None,
    offset: Floats | None = None,
    link: Link = logistic_link,
) -> NewtonResult:
    """Maximum likelihood for a yes/no outcome, by Newton-Raphson with step halving.

    `matrix` has shape (rows, columns); `events` (0 or 1), `weight` and `offset` have shape (rows,).
    Without `start`, column 0 is the intercept.
    """
    if start is None:
        start = np.zeros(matrix.shape[1])
        rate = np.clip(np.average(events, weights=weight), 1e-9, 1 - 1e-9)
        start[0] = logit(rate) if link is logistic_link else ndtri(rate)
        if len(matrix) > _MANY_ROWS and offset is None:
            start = _head_start(matrix, events, weight, start, link)
    flat = _FLAT_FACTORED if isinstance(matrix, FactoredMatrix) else _FLAT
    return newton_iterations(
        lambda params: evaluate(matrix, events, weight, params, offset, link), start, weight.min(), flat
    )


def _head_start(matrix: Matrix, events: Floats, weight: Floats, plain: Floats, link: Link) -> Floats:
    """A start close to the maximum, or else `plain`. It saves passes, and cannot change the answer.

    A fit to some of the rows gives the curvature, so that steps on all of them need only the score.
    """
    some = np.arange(0, len(matrix), _STRIDE)
    sample = matrix[some] if isinstance(matrix, FactoredMatrix) else np.asfortranarray(matrix[::_STRIDE])
    rough = newton(sample, events[some], weight[some], link=link)
    if not rough.converged:
        return plain
    inverse = rough.last.covariance * weight[some].sum() / weight.sum()
    params, size = rough.last.params, 1.0
    score = _score(matrix, events, weight, params, link)
    while True:
        step = inverse @ score
        before, size = size, float(np.abs(step).max())
        if not size < before / 2:
            return params if before < 1 else plain
        params = params + step
        if size < _CONVERGED:
            return np.asarray(params)
        fall = score - (score := _score(matrix, events, weight, params, link))
        inverse += bfgs_update(inverse, step, fall)


def bfgs_update(inverse: Floats, step: Floats, fall: Floats) -> Floats:
    """What to add to an inverse curvature, or a stack of them, after a step that made the score fall."""
    along, moved = step / np.vecdot(step, fall)[..., None], np.matvec(inverse, fall)
    other = (step + np.vecdot(fall, moved)[..., None] * along) / 2 - moved
    return np.asarray(np.stack([along, other], axis=-1) @ np.stack([other, along], axis=-2))


def _score(matrix: Matrix, events: Floats, weight: Floats, params: Floats, link: Link) -> Floats:
    score = np.zeros(len(params))
    for rows, block in parts_of(matrix):
        sign = 2 * events[rows] - 1
        margin = sign * (block @ params)
        slopes = 1 / (1 + np.exp(np.minimum(margin, 700))) if link is logistic_link else link(margin)[1]
        score += (weight[rows] * sign * slopes) @ block
    return score


def newton_iterations(
    point_at: Callable[[Floats], Point], start: Floats, least_weight: float, flat: float = _FLAT
) -> NewtonResult:
    """Newton-Raphson on any concave log-likelihood, halving each step that overshoots."""
    point, before = point_at(start), np.zeros(len(start))
    for steps in range(1, _MOST_STEPS + 1):
        step, curved = _step(point, flat)
        size = np.abs(step).max(initial=0)
        if size < _NEGLIGIBLE:
            last = replace(point, params=point.params + step, score=point.score - point.information @ step)
            return NewtonResult(last, steps, curved)
        if size < _CONVERGED * max(1, np.abs(point.params).max() / 100):
            return NewtonResult(point_at(point.params + step), steps, curved)
        slack = 1e-13 * abs(point.log_likelihood)
        if not curved and step @ point.score < slack:
            break
        # Towards infinity each step repeats the last, so several are taken at once. That multiplies
        # what was left to correct in the other directions, which a plain step must then put right.
        repeats = len(step) > _WIDE and np.abs(step - before).max() < size / 20
        step = before = step * (8 if repeats else 1)
        for _ in range(_MOST_HALVINGS):
            trial = point_at(point.params + step)
            if trial.log_likelihood >= point.log_likelihood - slack:
                break
            step = step / 2
        else:
            break
        point = trial
        if point.log_likelihood > -1e-12 * least_weight:
            break
    return NewtonResult(point, steps, converged=False)


def _step(point: Point, flat: float) -> tuple[Floats, bool]:
    """Newton's step, and whether the likelihood curves along every axis."""
    if (triangle := plain_cholesky(point.information, 100 * flat)) is not None:
        return lapack.dpotrs(triangle, point.score)[0], True
    curvatures, axes = np.linalg.eigh(point.information)
    # Along an axis this flat the likelihood is rising for ever, by less than rounding.
    curved = curvatures > flat * curvatures[-1]
    return axes[:, curved] @ (axes[:, curved].T @ point.score / curvatures[curved]), bool(curved.all())


def plain_cholesky(information: Floats, flat: float) -> Floats | None:
    """The upper triangle, unless the least curvature may be below `flat` times the greatest."""
    try:
        # Not SciPy's: its BLAS has threads of its own, and the two sets spin against each other.
        triangle = np.asarray(np.linalg.cholesky(information).T, float)
    except np.linalg.LinAlgError:
        return None
    norm = np.abs(information).sum(axis=0).max()
    return triangle if norm > 1e-100 and lapack.dpocon(triangle, norm)[0] > flat else None
