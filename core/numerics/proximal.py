"""The proximal Newton method behind ridge and lasso.

scikit-learn's lasso solvers either penalise the intercept or need thousands of passes over the
rows to settle. Here one pass serves as many penalties as stay near it, and zeros are exact.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ..arrays import Floats, Ints
from ..errors import InputError
from ..jobs import Progress, unwatched
from .blockwise import blocks
from .information import InformationOnDemand
from .links import logistic_link
from .newton import Point, evaluate

_MOST_STEPS = 200
_MOST_HALVINGS = 40
_DAMPING = 1e-11  # keeps collinear columns solvable, and does not move the optimum
_LONG = 100  # rows a column, above which keeping every point takes less memory than the matrix
_WIDE = 100  # columns, above which a lasso on a table that is not long sums only the active ones


class _Point(NamedTuple):
    params: Floats
    log_likelihood: float
    score: Floats
    information: Floats | InformationOnDemand


class PenalisedPath:
    """Minimises −loglik/n + penalty × (sum of |b|, or half the sum of b²), b standardised by `weight`."""

    def __init__(self, matrix: Floats, events: Floats, weight: Floats, lasso: bool) -> None:
        self.matrix, self.events, self.weight, self.lasso = matrix, events, weight, lasso
        self.visited: list[Point] = []  # for folds to borrow
        self.shares = weight / weight.sum()
        variance = np.einsum("i,ij,ij->j", self.shares, matrix, matrix) - (self.shares @ matrix) ** 2
        # A column that a fold leaves constant is priced like any other, which holds it at 0.
        self.prices = np.where(variance > 1e-9, variance, 1) ** (0.5 if lasso else 1)
        self.prices[0] = 0

    def path(
        self, penalties: Floats, tolerance: float, start: Floats | None = None, progress: Progress = unwatched
    ) -> Floats:
        """Shape (penalties, columns). Each fit starts from the one before."""
        if start is None:
            start = np.r_[logit(self.shares @ self.events), np.zeros(self.matrix.shape[1] - 1)]
        point, found = self._point_near(start, tolerance), []
        for at, penalty in enumerate(penalties):
            progress(at / len(penalties))
            params, point = self._settle(point, penalty * self.prices, tolerance)
            found.append(params)
        return np.array(found)

    def _point(self, params: Floats) -> _Point:
        is_long = len(self.matrix) > _LONG * len(params)
        if self.lasso and len(params) > _WIDE and not is_long:
            sign = 2 * self.events - 1
            log_likelihoods, slopes, curvatures = logistic_link(sign * (self.matrix @ params))
            score = (self.shares * sign * slopes) @ self.matrix
            information = InformationOnDemand(self.matrix, self.shares * curvatures)
            return _Point(params, float(self.shares @ log_likelihoods), score, information)
        point = evaluate(self.matrix, self.events, self.shares, params)
        if is_long:
            self.visited.append(point)
        return _Point(params, point.log_likelihood, point.score, point.information)

    def _point_near(self, params: Floats, tolerance: float) -> _Point:
        return self._point(params)

    def _cost(self, point: _Point, prices: Floats) -> float:
        sizes = np.abs(point.params) if self.lasso else point.params**2 / 2
        return float(prices @ sizes - point.log_likelihood)

    def _settle(self, point: _Point, prices: Floats, tolerance: float) -> tuple[Floats, _Point]:
        for _ in range(_MOST_STEPS):
            pull = point.score + point.information @ point.params + _DAMPING * point.params
            target = (
                _lasso_minimum(point, pull, prices)
                if self.lasso
                else _solved(point, np.arange(len(pull)), prices, pull)
            )
            step = target - point.params
            # The second test ends a drift between collinear columns, which changes no score.
            if np.abs(step).max() < tolerance or step @ (point.information @ step) < 1e-22:
                return target, point
            ceiling = self._cost(point, prices) * (1 + 1e-13)
            shorter = (self._point(point.params + step / 2**k) for k in range(1, _MOST_HALVINGS))
            trials = chain([self._point_near(target, tolerance)], shorter)
            point = next((trial for trial in trials if self._cost(trial, prices) <= ceiling), point)
        raise InputError("The penalised fit does not converge. Choose a larger penalty.")


class FoldPath(PenalisedPath):
    """Fits what is left of `whole` without the weights `held`."""

    def __init__(self, whole: PenalisedPath, held: Floats) -> None:
        super().__init__(whole.matrix, whole.events, whole.weight - held, whole.lasso)
        rows = np.flatnonzero(held)
        self._whole, self._held = whole, (whole.matrix[rows], whole.events[rows], held[rows])

    def held_deviance(self, params: Floats) -> Floats:
        """The mean over the held rows, for each row of `params`."""
        matrix, events, weight = self._held
        total = np.zeros(len(params))
        for rows in blocks(len(matrix), 1024):
            margins = (2 * events[rows, None] - 1) * (matrix[rows] @ params.T)
            total += weight[rows] @ (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0))
        return np.asarray(2 * total / weight.sum())

    def _point_near(self, params: Floats, tolerance: float) -> _Point:
        """Where the whole has been, its sums less those of the held rows are this fold's."""
        visited = self._whole.visited
        distances = [np.abs(point.params - params).max() for point in visited]
        if min(distances, default=np.inf) >= tolerance:
            return self._point(params)
        whole = visited[int(np.argmin(distances))]
        held, everyone, left = (
            evaluate(*self._held, whole.params),
            self._whole.weight.sum(),
            self.weight.sum(),
        )
        return _Point(
            whole.params,
            (everyone * whole.log_likelihood - held.log_likelihood) / left,
            (everyone * whole.score - held.score) / left,
            (everyone * whole.information - held.information) / left,
        )


def _solved(point: _Point, columns: Ints, ridge: Floats | float, pull: Floats) -> Floats:
    whole = point.information
    curvature = whole[np.ix_(columns, columns)] if isinstance(whole, np.ndarray) else whole.block(columns)
    curvature[np.diag_indices(len(columns))] += ridge + _DAMPING
    return np.asarray(np.linalg.solve(curvature, pull[columns]), float)


def _lasso_minimum(point: _Point, pull: Floats, prices: Floats) -> Floats:
    """Of ½ b'·information·b − pull·b + prices·|b|, by solving for the signs until they hold."""
    params, signs, free = point.params.copy(), np.sign(point.params), prices == 0
    for _ in range(100 * len(params)):
        active, target = np.flatnonzero(free | (signs != 0)), np.zeros(len(params))
        target[active] = _solved(point, active, 0, pull - prices * signs)
        crossing = np.flatnonzero(~free & (target * signs < 0))
        if crossing.size:
            reach = params[crossing] / (params[crossing] - target[crossing])
            params += reach.min() * (target - params)
            stopped = crossing[reach == reach.min()]
            params[stopped] = signs[stopped] = 0
            continue
        params, slack = target, pull - point.information @ target
        entering = ~free & (signs == 0) & (np.abs(slack) > prices * (1 + 1e-9))
        if not entering.any():
            break
        signs[entering] = np.sign(slack[entering])
    return params
