"""Numbers from a column, made fit for someone who may not see its rows."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..lazy import cached_property

# A value, a level or a group that fewer individuals share could point at one of them.
LEAST_GROUP = 5

_SAMPLED = 100_000  # rows, which are enough to choose a step


def is_small(count: float) -> bool:
    """Whether a group has members, but too few to show without exposing them."""
    return bool(0 < count < LEAST_GROUP)


def people(rows: Floats, individuals: Floats) -> Floats:
    """The size of each of some groups, for `is_small`. The two counts differ only with trials.

    A row of trials may be one person's attempts, or a whole group. It is taken for a person unless the
    average group has few rows.
    """
    return rows if rows.sum() >= LEAST_GROUP * np.count_nonzero(rows) else individuals


def edges_far_enough_apart(edges: Floats, below: Floats, least: int = LEAST_GROUP) -> Floats:
    """With `least` individuals in every range. `below` counts those under each edge, and then all."""
    *counts, total = below
    kept, passed = [], 0.0
    for edge, count in zip(edges, counts, strict=True):
        if min(count - passed, total - count) >= least - 1e-9:  # shares of a row add up inexactly
            kept.append(edge)
            passed = count
    return np.array(kept)


@dataclass(frozen=True, eq=False)
class Rounding:
    """Leaves alone a value that enough individuals share, such as 0 children or an age of 23."""

    values: Floats  # finite, and at least one
    individuals: Ints  # that each stands for

    @classmethod
    def of(cls, values: Floats, individuals: Ints | None = None) -> "Rounding":
        known = np.isfinite(values)
        if not known.any():  # an expression can read a column that is blank throughout
            return cls(np.zeros(1), np.ones(1, int))
        individuals = np.ones(len(values), int) if individuals is None else individuals
        return cls(values, individuals) if known.all() else cls(values[known], individuals[known])

    def is_own(self, value: float) -> bool:
        """Whether it points at a few individuals: only they have it, and it is extreme or far from round."""
        return is_small(self.holders(value)) and (value in self.extremes or self.near(value) != value)

    def holders(self, value: float) -> int:
        return int(self.individuals[self.values == value].sum())

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def range(self) -> tuple[float, float]:
        """Rounded outward. An end keeps its sign, so that a logarithm still exists there."""
        low, high = self.extremes
        step = _power_of_ten((high - low) / 3 or abs(high))
        return self._beyond(low, step, -1), self._beyond(high, step, 1)

    @cached_property
    def _quartiles(self) -> Floats:
        return np.quantile(np.sort(self.values[:: len(self.values) // _SAMPLED + 1]), [0.25, 0.75])

    def near(self, value: float) -> float:
        """A round number for a median, a quantile or the like."""
        if self.holders(value) >= LEAST_GROUP:
            return value
        low, high = self.range
        lower, upper = self._quartiles
        step = _power_of_ten((upper - lower) / 3 or (high - low) / 30)
        if value:  # two digits at most of an outlier's distance, and at least one of a value near 0
            step = min(max(step, _power_of_ten(abs(value - upper) / 10 or step)), _power_of_ten(abs(value)))
        return min(max(_multiple(round(value / step), step), low), high)

    def to_draw(self, values: Floats) -> Floats:
        """No finer than a picture shows. The mean of a group of filled cells is the value they were given."""
        step = _power_of_ten((self.range[1] - self.range[0]) / 500)
        return np.asarray((values / step).round() * step)

    def _beyond(self, end: float, step: float, side: int) -> float:
        if not end or self.holders(end) >= LEAST_GROUP:
            return end
        if end * side < 0:  # towards 0
            step = min(step, _power_of_ten(abs(end)))
        steps = side * (math.floor(round(side * end / step, 9)) + 1)
        return _multiple(steps or -side, step)


def _power_of_ten(at_most: float) -> float:
    return 10.0 ** math.floor(math.log10(at_most)) if at_most > 0 else 1.0


def _multiple(count: int, step: float) -> float:
    return float(f"{count * step:.14g}")
