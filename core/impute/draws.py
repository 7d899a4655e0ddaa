"""Random draws from the regressions that chained equations are made of, on arrays alone."""

import numpy as np
from numpy.random import Generator
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from ..arrays import Flags, Floats, Ints
from ..numerics.blockwise import blocks

_PRIOR_ROWS = 0.1  # a prior worth this many rows keeps separated data from giving infinite coefficients
_DUMMY_PRECISION = 1 / 2.5**2  # a rare level's own rows say too little
_JITTER = 1e-6  # for columns that follow from the others
_MOST_STEPS = 50
_CLOSE = 0.05  # the squared distance from the mode, in standard errors
_LEAST_REACH, _REACH = 15, 0.05  # neighbours on each side: a number of rows, and a share of them


def log_probabilities(linear: Floats) -> Floats:
    """Of each class along the first axis, from the log-odds of all but the first against it."""
    top = np.maximum(linear.max(axis=0), 0)
    base = -top - np.log(np.exp(-top) + np.exp(linear - top).sum(axis=0))
    return np.concatenate([base[None], linear + base])


def choose(random: Generator, log_weights: Floats) -> Ints:
    """One place along the first axis for each column, in proportion to its weight."""
    totals = np.exp(log_weights - log_weights.max(axis=0)).cumsum(axis=0)
    return np.asarray((totals <= random.random(totals.shape[1]) * totals[-1]).sum(axis=0))


class LogitPosterior:
    """A multinomial logit's coefficients, by the normal approximation, for data that change little.

    The mode and curvature are kept from one draw to the next, so that most draws cost two passes.
    """

    def __init__(self, classes: int, is_dummy: Flags) -> None:
        self._mode = np.zeros((classes - 1, len(is_dummy)))
        self._is_dummy = is_dummy
        self._prior = np.zeros((len(is_dummy), len(is_dummy)))
        self._root: Floats | None = None

    def draw(self, random: Generator, matrix: Floats, codes: Ints, weight: Floats) -> Floats:
        """Shape (classes − 1, columns). The intercept is the first column."""
        if self._root is None:
            self._prior = _PRIOR_ROWS * (matrix.T @ matrix) / len(matrix)
            self._prior += np.diag(_JITTER + _DUMMY_PRECISION * self._is_dummy)
        value, score = self._evaluate(matrix, codes, weight, self._mode)
        before = np.inf
        for _ in range(_MOST_STEPS):
            root = self._curvature(matrix, weight) if self._root is None else self._root
            step = cho_solve((root, True), score.ravel(), check_finite=False).reshape(score.shape)
            if (distance := float((step * score).sum())) < _CLOSE:
                self._mode += step
                break
            if self._root is not None and distance > before / 4:
                self._root, before = None, np.inf
                continue
            while (trial := self._evaluate(matrix, codes, weight, self._mode + step))[0] < value - 1e-9:
                step /= 2
            self._mode, (value, score), before = self._mode + step, trial, distance
            self._root = root if distance < 10 + self._mode.size * 10 else None
        self._root = root
        noise = solve_triangular(root, random.standard_normal(len(root)), trans=1, lower=True)
        return np.asarray(self._mode + noise.reshape(self._mode.shape))

    def _evaluate(self, matrix: Floats, codes: Ints, weight: Floats, params: Floats) -> tuple[float, Floats]:
        logs, pull = log_probabilities(params @ matrix.T), params @ self._prior
        value = weight @ np.take_along_axis(logs, codes[None], 0)[0] - (pull * params).sum() / 2
        residuals = (codes == np.arange(1, len(logs))[:, None]) - np.exp(logs[1:])
        return float(value), (residuals * weight) @ matrix - pull

    def _curvature(self, matrix: Floats, weight: Floats) -> Floats:
        """The Cholesky factor of the information at the mode."""
        count, width = self._mode.shape
        information = np.kron(np.eye(count), self._prior)
        for rows in blocks(len(matrix)):
            block, size = matrix[rows], weight[rows]
            shares = np.exp(log_probabilities(self._mode @ block.T)[1:])
            spread = (shares[:, None] * (block.T * np.sqrt(size))).reshape(count * width, -1)
            information -= spread @ spread.T
            for at, share in enumerate(shares):
                own = slice(at * width, (at + 1) * width)
                information[own, own] += (block.T * (size * share)) @ block
        return np.asarray(np.linalg.cholesky(information), float)


def linear_draw(random: Generator, products: Floats, target: int, others: Ints, rows: float) -> Floats:
    """Coefficients of one column on the `others`, from their posterior, given all the cross-products."""
    own, cross = products[np.ix_(others, others)], products[others, target]
    # The ridge holds still a coefficient about which the rows say nothing.
    root = cho_factor(own + 0.01 * np.eye(len(others)), lower=True, check_finite=False)
    best = cho_solve(root, cross, check_finite=False)
    left = max(products[target, target] - best @ cross, 0)
    sigma = np.sqrt(left / random.chisquare(max(rows - len(others), 1)))
    noise = solve_triangular(root[0], random.standard_normal(len(others)), trans=1, lower=True)
    found = np.zeros(len(products))
    found[others] = best + sigma * noise
    return found


def local_residual_draws(
    random: Generator, predicted: Floats, values: Floats, donors: Ints, rows: Ints, count: int
) -> Floats:
    """Shape (count, rows): each row's prediction plus the residual of a donor with a like prediction.

    Schenker and Taylor (1996). Skew and unequal spread carry over, with no distribution assumed.
    """
    # Without the jitter, rows with tied predictions would all share a few donors.
    keys = predicted + 1e-9 * random.random(len(predicted))
    order = donors[np.argsort(keys[donors])]
    width = min(2 * max(_LEAST_REACH, int(_REACH * len(order))) + 1, len(order))
    first = (np.searchsorted(keys[order], keys[rows]) - width // 2).clip(0, len(order) - width)
    drawn = order[first + random.integers(width, size=(count, len(rows)))]
    return np.asarray(predicted[rows] + values[drawn] - predicted[drawn])


def observed_neighbours(random: Generator, wanted: Floats, observed: Floats) -> Ints:
    """Places in the rising `observed`: the one above or below each value, so that the mean is kept."""
    places = np.interp(wanted, observed, np.arange(len(observed))) + random.random(wanted.shape)
    return np.minimum(places.astype(np.intp), len(observed) - 1)
