"""Many profile limits and tests at once, by the steps of Venzon and Moolgavkar (1988).

The steps are first taken on a cheap approximation, so that the likelihood itself is evaluated about
once for each. Points are shifts from the estimate, in standard errors along uncorrelated axes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from .newton import bfgs_update

# At shifts of shape (points, axes): the log-likelihood less its maximum, and its gradients.
Surface = Callable[[Floats], tuple[Floats, Floats]]

# A last step leaves an error of its square, times the share by which the curvature is wrong. That share
# is larger where the approximation did not come near enough at once.
_LAST_STEP, _LATER_STEP = 5e-3, 1e-3
_MOST_ROUNDS = 25
_MOST_CELLS = 2_000_000  # of the curvatures that are kept at one time


class Surfaces(NamedTuple):
    """A likelihood around its maximum, for many points at a time."""

    exact: Surface
    approximate: Surface
    inverse: Floats  # of the curvature at the maximum


def held_maxima(
    surfaces: Surfaces, directions: Floats, targets: Floats, is_limit: Flags
) -> tuple[Floats, Floats]:
    """The maxima with a combination held, one for each unit row of `directions`, and their statistics.

    A test holds its combination `targets` away. A limit holds it where that is the signed root of the
    statistic. Both results are NaN where the steps do not settle.
    """
    shifts, statistics = np.full(directions.shape, np.nan), np.full(len(targets), np.nan)
    size = max(_MOST_CELLS // surfaces.inverse.size, 1)
    for part in np.split(np.arange(len(targets)), range(size, len(targets), size)):
        search = _Search(directions[part], targets[part], is_limit[part], surfaces.inverse)
        near = search.settle(surfaces.approximate, np.arange(len(part)), _LAST_STEP)
        search.values[near], search.gradients[near] = surfaces.exact(search.shifts[near])
        found = search.settle(surfaces.exact, near, _LATER_STEP)
        shifts[part[found]], statistics[part[found]] = search.shifts[found], -2 * search.values[found]
    return shifts, statistics.clip(0)


@dataclass(eq=False)
class _Search:
    """Where each search stands, with a quadratic model of the likelihood there."""

    directions: Floats
    targets: Floats
    is_limit: Flags
    first_inverse: Floats

    def __post_init__(self) -> None:
        self.shifts, self.gradients = np.zeros_like(self.directions), np.zeros_like(self.directions)
        self.values = np.zeros(len(self.targets))
        self.inverses = np.tile(self.first_inverse, (len(self.targets), 1, 1))

    def settle(self, surface: Surface, going: Ints, later: float) -> Ints:
        """Steps on from the places `going`, and gives those that arrive. The last step is the model's."""
        shares, arrived = np.ones(len(self.targets)), np.zeros(len(self.targets), bool)
        for short in [_LAST_STEP] + [later] * (_MOST_ROUNDS - 1):
            steps, pulls, gains = self._steps(going)
            # In the standard errors of here, and in those of the estimate.
            last = (
                np.maximum(np.vecdot(steps, self.gradients[going] + pulls), np.vecdot(steps, steps))
                < short**2
            )
            self.shifts[going[last]] += steps[last]
            self.values[going[last]] += gains[last]
            arrived[going[last]] = True
            going, steps, pulls = going[~last], steps[~last], pulls[~last]
            if not len(going):
                break
            steps *= shares[going, None]
            values, gradients = surface(self.shifts[going] + steps)
            # A step must raise the Lagrangian, give or take the rounding of an approximation.
            better = values - self.values[going] + np.vecdot(pulls, steps) > -_LAST_STEP / 10
            shares[going] = np.minimum(shares[going] * np.where(better, 2, 0.25), 1)
            self._move(going[better], steps[better], values[better], gradients[better])
        return np.flatnonzero(arrived)

    def _steps(self, at: Ints) -> tuple[Floats, Floats, Floats]:
        """To the models' answers: the steps, the multipliers times the directions, and the gains."""
        directions, targets, gradients = self.directions[at], self.targets[at], self.gradients[at]
        uphill, along = (self.inverses[at] @ np.stack([gradients, directions], axis=2)).transpose(2, 0, 1)
        variances, rises = np.vecdot(along, directions), np.vecdot(uphill, gradients) / 2
        multipliers = np.where(
            self.is_limit[at],
            np.sign(targets) * np.sqrt(((2 * (self.values[at] + rises) + targets**2) / variances).clip(0)),
            (targets - np.vecdot(self.shifts[at] + uphill, directions)) / variances,
        )
        steps, pulls = uphill + multipliers[:, None] * along, multipliers[:, None] * directions
        return steps, pulls, rises - multipliers**2 * variances / 2

    def _move(self, at: Ints, steps: Floats, values: Floats, gradients: Floats) -> None:
        falls = self.gradients[at] - gradients
        curved = np.vecdot(steps, falls) > 0
        self.inverses[at[curved]] += bfgs_update(self.inverses[at[curved]], steps[curved], falls[curved])
        self.shifts[at] += steps
        self.values[at], self.gradients[at] = values, gradients
