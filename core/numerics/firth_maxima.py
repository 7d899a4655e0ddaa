"""The search for other maxima of Firth's penalised likelihood.

By the Cauchy-Binet formula the information's determinant is a sum over sets of rows, and with any one
set alone the objective is concave. So maxima differ in which rows carry the determinant, and the way
from one to another is to push such a row away from even odds, or to pull a new one towards them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from .batch import batched_newton, cross_products, row_blocks, steps_within
from .blockwise import row_variances
from .factored import Matrix
from .firth import is_sound
from .links import logistic_density, logistic_link
from .newton import evaluate
from .profile import Higher

# Of a row's log-odds. The objective is concave wherever no row has a variance above 2.
_DOUBTFUL, _SURE = 0.5, 0.1
_LEAST_LEVERAGE = 0.15
_SLACK = 3.0  # in log-likelihood: a row's estimated gain and cost are rough
_MOST_MOVED = 8  # rows to push, and to pull
_PUSHES = (4.0, 16.0)  # in the row's log-odds
_STRETCHES = (2.5, 6.0)
_SCATTER = (2, 40)  # the least and the most, in standard errors
# In rows × columns²: the largest table that is searched whole, and what all the starts may cost together.
# Tests and limits hold a coefficient, and search three times for each, so they get less.
_WHOLE, _WORK, _WORK_HELD = 3e4, 4e7, 4e6
_ALWAYS = 1e6  # up to which they search even where no doubtful row has moved
_UNMOVED = 0.5  # standard errors of a row's log-odds
_FEWEST_STARTS = 2
_MOST_ROUNDS, _MOST_ROUNDS_LONG = 100, 25  # on a table that is searched whole, and on a longer one
_CONVERGED = 1e-6  # the gain that one more step promises
_SAME = 0.1  # standard errors from the known maximum, within which a start has come back to it


class OtherMaximum(NamedTuple):
    """A local maximum besides the one already known."""

    params: Floats  # near it
    gain: float  # roughly, over the known maximum


def is_well_determined(matrix: Matrix, covariance: Floats) -> bool:
    """Whether every row's log-odds is so sure that tests and limits need seek no other maximum."""
    return bool(row_variances(matrix, covariance).max() < _SURE)


def always_searched(matrix: Matrix, several: bool) -> bool:
    """Whether each test and limit gets the fullest search: on a small table, or one with `several` maxima."""
    return several or matrix.size * matrix.shape[1] <= _ALWAYS


def held_search(
    matrix: Matrix, events: Floats, weight: Floats, estimate: Floats, covariance: Floats, several: bool
) -> Higher | None:
    """The search for a higher maximum while coefficients are held. `several` were found with none held."""
    variances = row_variances(matrix, covariance)
    if variances.max() < _SURE:
        return None
    # Within these moves the sure rows stay so, and the others stand as the fuller search found them.
    leeway = np.where(variances < _SURE, np.log(_DOUBTFUL / _SURE), _UNMOVED * np.sqrt(variances.clip(0, 4)))
    always = always_searched(matrix, several)

    def unsettled(params: Floats, axes: Floats) -> Flags:
        """The rows that have moved, if any of them may now be doubtful."""
        moves = np.abs(matrix @ (params - estimate))
        moved: Flags = moves >= leeway
        if not moved.any() or (variances[moved] < _SURE).any():
            return moved
        # A held coefficient pins some rows, as a rare level's does, and only what is left counts.
        free = ((matrix[moved] @ axes) ** 2).sum(axis=1)
        return moved if (free >= _DOUBTFUL * np.exp(-moves[moved])).any() else np.zeros_like(moved)

    def higher(params: Floats, axes: Floats) -> Floats | None:
        among = None if always else unsettled(params, axes)
        if among is not None and not among.any():
            return None
        other = other_maximum(matrix, events, weight, params, axes, among)
        return other.params if other and other.gain > _CONVERGED else None

    return higher


def other_maximum(
    matrix: Matrix, events: Floats, weight: Floats, params: Floats, axes: Floats, among: Flags | None = None
) -> OtherMaximum | None:
    """The highest found besides the maximum at `params`, along `axes`.

    `axes` has shape (columns, free directions). Most tables need two passes to rule one out.
    Only rows `among` these are pushed or pulled.
    """
    information = evaluate(matrix, events, weight, params).information
    curvatures, directions = np.linalg.eigh(information)
    if not is_sound(curvatures):
        return None
    whitening = np.asarray(directions / np.sqrt(curvatures), float)
    doubtful = np.ones(len(matrix), bool) if among is None else among.copy()
    doubtful[doubtful] = (
        row_variances(matrix if among is None else matrix[among], whitening @ whitening.T) > _DOUBTFUL
    )
    if not doubtful.any():
        return None
    whole = bool(doubtful.all()) or matrix.size * len(params) <= _WHOLE
    kept = doubtful | whole
    chosen = matrix[kept]
    rows = chosen @ whitening
    free = np.linalg.qr(whitening.T @ information @ axes).Q
    if not whole:
        free = free @ _row_space(rows @ free)
        rows = rows @ _row_space(rows)
    shifts = whitening @ free
    surface = _Surface(rows, chosen @ shifts, chosen @ params, events[kept], weight[kept])
    if not len(starts := _starts(surface, params @ information @ shifts)):
        return None
    width, held = rows.shape[1], axes.shape[1] < len(params)
    most = int((_WORK_HELD if held else _WORK) / ((len(rows) + 10 * width) * width**2))
    starts = np.vstack([starts, _scattered(12 * whole if held else 24, starts.shape[1])])
    starts = np.vstack([np.zeros(starts.shape[1]), starts[: max(most, _FEWEST_STARTS)]])
    propose, lowest = (surface if whole else surface.with_the_rest()).propose, np.full(len(starts), -np.inf)
    rounds = _MOST_ROUNDS if whole else _MOST_ROUNDS_LONG
    values, reached, converged = batched_newton(propose, np.zeros_like(starts), lowest, starts, rounds)
    gains = values - values[0]
    others = np.flatnonzero(
        (gains > _CONVERGED) | (converged & (np.linalg.norm(reached, axis=1) > 5 * _SAME))
    )
    if not len(others):
        return None
    best = others[gains[others].argmax()]
    return OtherMaximum(params + shifts @ reached[best], float(gains[best]))


def _row_space(rows: Floats) -> Floats:
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(axes[sizes > 1e-6].T)


@dataclass(frozen=True, eq=False)
class _Surface:
    """The penalised likelihood of some rows, at shifts from a known maximum that count standard errors."""

    rows: Floats  # in coordinates where the whole table's information at the maximum is the identity
    moves: Floats  # (rows, directions): what a unit shift adds to the log-odds
    log_odds: Floats
    events: Floats
    weight: Floats
    # The other rows: their information, and the slope and curvature of their log-likelihood.
    rest: tuple[Floats, Floats, Floats] | None = None

    def with_the_rest(self) -> "_Surface":
        """Well-determined rows have a nearly quadratic likelihood, so a long table costs no more."""
        variance = (self.weight * logistic_density(self.log_odds))[:, None]
        information, curvature = (_remainder(one.T @ (variance * one)) for one in (self.rows, self.moves))
        level = replace(self, rest=(information, np.zeros(len(curvature)), curvature))
        slope = level.derivatives(np.zeros((1, len(curvature))))[1][0]
        return replace(self, rest=(information, -slope, curvature))

    def propose(self, _: Ints, shifts: Floats) -> tuple[Floats, Floats, Flags]:
        value, score, curvature = self.derivatives(shifts)
        step = steps_within(np.eye(shifts.shape[1]), score, curvature)
        converged = (np.linalg.norm(shifts, axis=1) < _SAME) | ((step * score).sum(axis=1) / 2 < _CONVERGED)
        return value, step * ~converged[:, None], converged

    def derivatives(self, shifts: Floats) -> tuple[Floats, Floats, Floats]:
        """The objective, its gradient, and the curvature with each row's leverage added to its weight."""
        (fits, free), width, sign = shifts.shape, self.rows.shape[1], 2 * self.events - 1
        information, slope, curvature = self.rest or (np.zeros((width, width)), 0.0, np.zeros((free, free)))
        log_likelihoods, slopes, densities = logistic_link(sign * (self.log_odds + shifts @ self.moves.T))
        value = log_likelihoods @ self.weight + ((slope - shifts @ curvature / 2) * shifts).sum(axis=1)
        sizes, directions = np.linalg.eigh(information + cross_products(self.rows, densities * self.weight))
        sound = is_sound(sizes)
        sizes[~sound] = 1
        roots, leverage = directions / np.sqrt(sizes)[:, None, :], densities * self.weight
        for part in row_blocks(len(self.rows), fits):
            whitened = self.rows[part] @ roots
            leverage[:, part] *= np.einsum("fij,fij->fi", whitened, whitened)
        residuals = sign * (self.weight * slopes + leverage * (slopes - 0.5))
        return (
            np.where(sound, value + np.log(sizes).sum(axis=1) / 2, np.nan),
            residuals @ self.moves + slope - shifts @ curvature,
            curvature + cross_products(self.moves, (self.weight + leverage) * densities),
        )


def _remainder(share: Floats) -> Floats:
    """The identity less `share`, and exactly nothing where the share is all but rounding."""
    sizes, axes = np.linalg.eigh(np.eye(len(share)) - share)
    return np.asarray(axes * np.where(sizes > 1e-10, sizes, 0) @ axes.T)


def _starts(surface: _Surface, outward: Floats) -> Floats:
    """Shifts, the likeliest first; none where no row could change its part. `outward` doubles the fit."""
    log_odds, weight, moves = surface.log_odds, surface.weight, surface.moves
    variance, free = (surface.rows**2).sum(axis=1), (moves**2).sum(axis=1)
    movable = (variance > _DOUBTFUL) & (free > 1e-9 * variance)
    leverage = weight * logistic_density(log_odds) * variance
    # What the penalty gains with a row at even odds, less what the other rows' likelihood loses.
    gain = np.log1p(weight * variance / 4) / 2 - log_odds**2 / (2 * np.where(movable, free, 1))
    # A row that alone decides a coefficient is in every set, and so makes no difference between them.
    pushed = _top(leverage, movable & (leverage > _LEAST_LEVERAGE) & (leverage < 1 - 1e-9), log_odds)
    pulled = _top(gain, movable & (gain > -_SLACK) & (np.abs(log_odds) > 2), log_odds)
    if not len(pushed) and not len(pulled):
        return np.empty(0)
    ranked = [(rank, -log_odds[at] * moves[at] / free[at]) for rank, at in enumerate(pulled)]
    for rank, at in enumerate(pushed):
        away = (2 * surface.events[at] - 1) * moves[at] / free[at]
        ranked += [(rank + 2 * order, by * away) for order, by in enumerate(_PUSHES)]
    ranked += [(1 + 2 * order, (by - 1) * outward) for order, by in enumerate(_STRETCHES)]
    ranked.sort(key=lambda pair: pair[0])
    return np.array([start for _, start in ranked])


def _scattered(pairs: int, directions: int) -> Floats:
    """Starts for maxima that differ in several rows at once."""
    shifts = (
        np.random.default_rng(0).normal(size=(pairs, directions)) * np.geomspace(*_SCATTER, pairs)[:, None]
    )
    return np.vstack([shifts, -shifts])


def _top(merit: Floats, eligible: Flags, log_odds: Floats) -> Ints:
    """The places of the best eligible rows, without repeats of one row."""
    places = np.flatnonzero(eligible)
    places = places[np.unique(log_odds[places].round(9), return_index=True)[1]]
    return places[np.argsort(-merit[places])[:_MOST_MOVED]]
