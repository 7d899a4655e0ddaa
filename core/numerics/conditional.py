"""The exact conditional likelihood of matched sets: who the cases are, given how many each set has.

With one case a set it is a softmax. With several, the usual recursion (Gail, Lubin and Rubinstein, 1981)
takes rows × cases steps a set. Here the sum over all choices of cases is read from a characteristic
function instead, which takes a few dozen passes over the rows however large the sets are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logit

from ..arrays import Flags, Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property
from .newton import NewtonResult, Point, newton_iterations

Complexes = NDArray[np.complex128]
Numbers = TypeVar("Numbers", Floats, Complexes)

_UNSEEN = 40.0  # exp(−40) is lost in rounding
_FLAT = 1e-10  # information below this, on columns of unit variance, is rounding
_MOST_SHIFTS = 200


@dataclass(frozen=True, eq=False)
class Moments:
    """Of the outcomes, given each set's number of cases."""

    log_likelihood: float
    chance: Floats  # (rows,): of being a case
    weighted: Floats  # (rows, columns): the outcomes' covariance matrix times the columns


@dataclass(frozen=True, eq=False)
class _Batch:
    """Sets of a like make-up, with each one's rows together."""

    rows: Ints
    sizes: Ints
    events: Floats

    @cached_property
    def starts(self) -> Ints:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    @cached_property
    def cases(self) -> Floats:
        return np.asarray(np.add.reduceat(self.events, self.starts))

    def total(self, values: Numbers) -> Numbers:
        return np.add.reduceat(values, self.starts)

    def spread(self, values: Numbers) -> Numbers:
        return np.repeat(values, self.sizes, axis=0)

    def moments(self, linear: Floats, matrix: Floats) -> Moments:
        checkpoint()
        return (self._one_case if self.cases.max() == 1 else self._several_cases)(linear, matrix)

    def _one_case(self, linear: Floats, matrix: Floats) -> Moments:
        linear = linear - self.spread(np.maximum.reduceat(linear, self.starts))
        odds = np.exp(linear)
        totals = self.total(odds)
        chance = odds / self.spread(totals)
        weighted = chance[:, None] * (matrix - self.spread(self.total(chance[:, None] * matrix)))
        return Moments(float(self.events @ linear - np.log(totals).sum()), chance, weighted)

    def _several_cases(self, linear: Floats, matrix: Floats) -> Moments:
        """Let each row flip its outcome on its own, and condition on the flips cancelling out."""
        sign = 1 - 2 * self.events  # what a flip adds to the number of cases
        margin = sign * self._shifted(linear)
        flip = expit(margin)
        angles, shares = _frequencies(self.total(flip * (1 - flip)), int(self.sizes.max()))

        def waves() -> Iterator[tuple[Complexes, Complexes]]:
            """At each frequency: the sets' characteristic function, and each row's chance of a flip."""
            for angle, share in zip(angles, shares, strict=True):
                checkpoint()
                turned = flip * (np.cos(angle) + 1j * np.sin(angle) * sign)
                own = 1 - flip + turned
                yield share * np.multiply.reduceat(own, self.starts), turned / own

        cancelling = sum((wave.real for wave, _ in waves()), np.zeros(len(self.sizes)))
        moved, variance, shared = np.zeros(len(flip)), np.zeros(len(flip)), np.zeros(matrix.shape)
        for wave, flipped in waves():
            part = self.spread(wave / cancelling) * flipped
            moved += sign * part.real
            variance += (part * (1 - flipped)).real
            shared += (
                (sign * part)[:, None] * self.spread(self.total((sign * flipped)[:, None] * matrix))
            ).real
        shared += variance[:, None] * matrix - moved[:, None] * self.spread(
            self.total(moved[:, None] * matrix)
        )
        log_likelihood = float(log_expit(-margin).sum() - np.log(cancelling).sum())
        return Moments(log_likelihood, self.events + moved, shared)

    def _shifted(self, linear: Floats) -> Floats:
        """With an intercept for each set that makes its number of cases the likeliest.

        It cancels out of the answer, and keeps the chance of that number far above rounding.
        """
        even = logit(self.cases / self.sizes)
        low, high = (even - end.reduceat(linear, self.starts) for end in (np.maximum, np.minimum))
        shift = even - self.total(linear) / self.sizes
        for _ in range(_MOST_SHIFTS):
            chance = expit(linear + self.spread(shift))
            excess = self.total(chance) - self.cases
            if (settled := np.abs(excess) < 0.01).all():
                break
            low, high = np.where(excess < 0, shift, low), np.where(excess > 0, shift, high)
            newton = shift - excess / np.maximum(self.total(chance * (1 - chance)), 1e-100)
            inside = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
            shift = np.where(settled, shift, inside)
        return np.asarray(linear + self.spread(shift))


def _frequencies(variances: Floats, size: int) -> tuple[Floats, Floats]:
    """The angles of a discrete Fourier transform that finds the chance of a total of 0, and their weights.

    It is exact with more points than rows, and by Bernstein's inequality to rounding with far fewer. An odd
    number avoids the angle π, where a row's own factor can be 0.
    """
    reach = _UNSEEN / 3 + np.sqrt(_UNSEEN**2 / 9 + 2 * _UNSEEN * variances.max())
    points = int(min(size, reach + 2)) | 1
    angles = 2 * np.pi * np.arange(points // 2 + 1) / points
    angles = angles[variances.min() * (1 - np.cos(angles)) < _UNSEEN]
    return angles, np.where(angles > 0, 2, 1) / points  # the angles below 0 mirror those above


@dataclass(frozen=True, eq=False)
class MatchedSets:
    """In the methods' matrices, column 0 is the intercept, which cancels out within a set."""

    codes: Ints  # each row's set, numbered from 0 without gaps
    events: Floats

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def cases(self) -> Ints:
        return np.bincount(self.codes, self.events).astype(np.int64)

    @cached_property
    def informative(self) -> Flags:
        """Of each set: whether it has both outcomes. The others add nothing to the likelihood."""
        return np.asarray((self.cases > 0) & (self.cases < self.sizes))

    @cached_property
    def _batches(self) -> list[_Batch]:
        rarer = np.minimum(self.cases, self.sizes - self.cases)
        kind = np.where(self.cases == 1, 0, np.frexp(rarer)[1])
        order = np.argsort(self.codes, kind="stable")
        batches = []
        for one in np.unique(kind[self.informative]):
            chosen = self.informative & (kind == one)
            rows = order[chosen[self.codes[order]]]
            batches.append(_Batch(rows, self.sizes[chosen], self.events[rows]))
        return batches

    def within(self, values: Floats) -> Floats:
        """Less its set's mean; 0 in a set with one outcome."""
        means = np.bincount(self.codes, values) / self.sizes
        return np.asarray((values - means[self.codes]) * self.informative[self.codes])

    def moments(self, linear: Floats, matrix: Floats) -> Moments:
        log_likelihood, chance, weighted = 0.0, self.events.copy(), np.zeros(matrix.shape)
        for batch in self._batches:
            found = batch.moments(linear[batch.rows], matrix[batch.rows])
            log_likelihood += found.log_likelihood
            chance[batch.rows], weighted[batch.rows] = found.chance, found.weighted
        return Moments(log_likelihood, chance, weighted)

    def objective(self, matrix: Floats, params: Floats) -> tuple[float, Floats]:
        """The log-likelihood and its gradient."""
        return self._pinned(self.moments(matrix @ params, matrix[:, :0]), matrix, params)

    def evaluate(self, matrix: Floats, params: Floats) -> Point:
        found = self.moments(matrix @ params, matrix[:, 1:])
        information = np.eye(len(params))
        information[1:, 1:] = matrix[:, 1:].T @ found.weighted
        return Point(params, *self._pinned(found, matrix, params), (information + information.T) / 2)

    def _pinned(self, found: Moments, matrix: Floats, params: Floats) -> tuple[float, Floats]:
        """The intercept is held at 0 by a term of its own, so that solvers need no special case."""
        score = (self.events - found.chance) @ matrix
        score[0] = -params[0]
        return found.log_likelihood - params[0] ** 2 / 2, score

    def newton(self, matrix: Floats, start: Floats | None = None) -> NewtonResult:
        start = np.zeros(matrix.shape[1]) if start is None else start
        found = newton_iterations(lambda params: self.evaluate(matrix, params), start, 1.0)
        flat = np.linalg.eigvalsh(found.last.information)[0] < _FLAT
        return replace(found, converged=False) if flat else found

    def separated(self, matrix: Floats, last: Point) -> Flags:
        """The sets that fit ever better where the likelihood is flat; none if any set fits worse there."""
        curvatures, axes = np.linalg.eigh(last.information)
        flat = axes[:, curvatures < np.sqrt(_FLAT)]
        linear = matrix @ (flat @ (flat.T @ last.params))
        ends = np.full((2, 2, len(self.sizes)), -np.inf)  # the highest and minus the lowest, by outcome
        for side, values in zip(ends, (linear, -linear), strict=True):
            np.maximum.at(side, (self.events.astype(np.intp), self.codes), values)
        slack = 1e-6 * np.abs(linear).max()
        none_worse = (ends[0, 0] + ends[1, 1] <= slack).all()
        return np.asarray(none_worse & (ends[0, 1] + ends[1, 0] > slack))
