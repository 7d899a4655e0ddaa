"""Maxima of any smooth log-likelihood with some coefficients held, and the limits that they give."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..jobs import checkpoint

# The log-likelihood and its gradient, at coefficients on the working basis.
Objective = Callable[[Floats], tuple[float, Floats]]
# From a local maximum along some axes: a point on the slopes of a higher one, if any is found.
Higher = Callable[[Floats, Floats], Floats | None]

_FURTHEST = 1e4  # standard errors; a limit beyond this is reported as undefined
# Each leaves an error of about its square: a slope in the value, and a step in a limit.
_FLAT, _LAST_STEP = 3e-5, 3e-4
_STEEP = 0.1
_MOST_RESTARTS = 12


@dataclass(frozen=True, eq=False)
class Optimum:
    """The highest point that a search along some axes reached."""

    shift: Floats  # from the start, along the axes
    log_likelihood: float
    steps: int
    gradient: Floats  # in every direction, the axes' or not
    inverse: Floats | None = None  # of the curvature along the axes, as the search estimated it

    def is_stuck(self, axes: Floats) -> bool:
        """Whether rounding stopped the search on a slope."""
        return bool(np.abs(self.gradient @ axes).max(initial=0) > _STEEP)


def maximise(
    objective: Objective, start: Floats, axes: Floats, flat: float = 1e-6, inverse: Floats | None = None
) -> Optimum:
    """BFGS from `start` along `axes`, of shape (columns, axes), each about one standard error long.

    It ends at slopes below `flat`. `inverse` is that of an optimum nearby.
    """
    best = last = _bfgs(objective, start, axes, flat, inverse)
    origin, steps = np.zeros(axes.shape[1]), best.steps
    for _ in range(_MOST_RESTARTS):
        if not last.is_stuck(axes) or np.abs(last.shift - origin).max() < flat:
            break
        # A long step can take a rare level so far that the likelihood is all rounding. Halfway it is not.
        origin = (origin + last.shift) / 2
        last = _bfgs(objective, start + axes @ origin, axes, flat, None)
        last, steps = replace(last, shift=origin + last.shift), steps + last.steps
        best = max(best, last, key=lambda optimum: optimum.log_likelihood)
    return replace(best, steps=steps)


def _bfgs(objective: Objective, start: Floats, axes: Floats, flat: float, inverse: Floats | None) -> Optimum:
    from scipy.optimize import minimize

    if not axes.size:
        log_likelihood, gradient = objective(start)
        return Optimum(np.zeros(0), log_likelihood, 0, gradient)
    gradients = {}

    def descent(shift: Floats) -> tuple[float, Floats]:
        checkpoint()
        log_likelihood, gradients[shift.tobytes()] = objective(start + axes @ shift)
        return -log_likelihood, -gradients[shift.tobytes()] @ axes

    options = {"gtol": flat, "hess_inv0": inverse}
    found = minimize(descent, np.zeros(axes.shape[1]), jac=True, method="BFGS", options=options)
    inverse = (found.hess_inv + found.hess_inv.T) / 2
    sound = np.isfinite(inverse).all() and np.linalg.eigvalsh(inverse)[0] > 1e-6
    gradient = gradients[found.x.tobytes()]
    return Optimum(found.x, -float(found.fun), int(found.nit), gradient, inverse if sound else None)


def highest_maximum(objective: Objective, start: Floats, axes: Floats, higher: Higher | None) -> Optimum:
    """As `maximise`, where there can be several maxima."""
    optimum = maximise(objective, start, axes)
    while better := _on_higher_maximum(objective, start, axes, higher, optimum):
        optimum = better
    return optimum


def _on_higher_maximum(
    objective: Objective, start: Floats, axes: Floats, higher: Higher | None, known: Optimum
) -> Optimum | None:
    if higher is None or not axes.size or (point := higher(start + axes @ known.shift, axes)) is None:
        return None
    optimum = maximise(objective, point, axes)
    if optimum.log_likelihood <= known.log_likelihood + 1e-7:
        return None
    return replace(optimum, shift=np.linalg.lstsq(axes, point - start)[0] + optimum.shift)


@dataclass
class ProfileLikelihood:
    """The best log-likelihood when one coefficient is held `distance` standard errors away."""

    objective: Objective
    params: Floats
    maximum: float
    along: Floats  # moves the coefficient by one standard error
    across: Floats  # leave it as it is
    higher: Higher | None
    solved: dict[float, Optimum] = field(default_factory=dict)

    def statistic(self, distance: float) -> float:
        return max(2 * (self.maximum - self._optimum(distance).log_likelihood), 0.0) if distance else 0.0

    def _optimum(self, distance: float) -> Optimum:
        if distance not in self.solved:
            same_side = (known for known in self.solved if known * distance > 0)
            nearest = min(same_side, key=lambda known: abs(known - distance), default=None)
            self.solved[distance] = self._maximised(distance, nearest)
        return self.solved[distance]

    def _maximised(self, distance: float, known: float | None) -> Optimum:
        """From the local maximum at a `known` distance."""
        guess, inverse = np.zeros(self.across.shape[1]), None
        if known is not None:
            guess, inverse = self.solved[known].shift * distance / known, self.solved[known].inverse
        start = self.params + self.along * distance + self.across @ guess
        optimum = maximise(self.objective, start, self.across, _FLAT, inverse)
        return replace(optimum, shift=guess + optimum.shift)

    def _moves_higher(self, distance: float) -> bool:
        """Tries the furthest optimum's neighbourhood and `higher`, and keeps what beats the known one."""
        best = known = self._optimum(distance)
        furthest = max(self.solved, key=lambda other: other / distance)
        if furthest / distance >= 1.1:
            best = max(known, self._maximised(distance, furthest), key=lambda one: one.log_likelihood)
        start = self.params + self.along * distance
        while better := _on_higher_maximum(self.objective, start, self.across, self.higher, best):
            best = better
        if best.log_likelihood <= known.log_likelihood + 1e-6:
            return False
        self.solved = {distance: best}
        return True

    def stands(self, shift: Floats) -> bool:
        """Whether a maximum that was found by other means, this far from `params`, has no rival."""
        if np.isnan(shift).any():
            return False
        return self.higher is None or self.higher(self.params + shift, self.across) is None

    def test(self, distance: float) -> float:
        """The statistic, at the highest maximum found."""
        if distance and self.higher:
            self._moves_higher(distance)
        return self.statistic(distance)

    def limit(self, reach: float, side: int, inside: float = 0.0) -> float:
        """The distance on one side, beyond `inside`, where the statistic is `reach` squared.

        By Newton's method on the statistic's root, which is nearly a straight line, within a bracket.
        """
        near, far, distance, restarts = inside, np.inf, inside or reach, 0
        while distance <= _FURTHEST and restarts < _MOST_RESTARTS:
            if restarts > 1 and self.statistic(side * distance) >= reach**2:
                # Each step falls off a ridge that a far row makes narrow, so only a search can bound it.
                self._moves_higher(side * distance)
            root = np.sqrt(self.statistic(side * distance))
            near, far = (distance, far) if root < reach else (near, distance)
            fall = -side * float(self._optimum(side * distance).gradient @ self.along)
            step = (reach - root) * root / fall if fall > 0 and root > 0 else np.inf
            if abs(step) < _LAST_STEP:
                if not self._moves_higher(side * distance):
                    return float(side * (distance + step))
                near, far, restarts = inside, np.inf, restarts + 1
            elif far - near < 1e-7:
                # The statistic jumps, so the far side is on a lower maximum than the near one.
                if not self._moves_higher(side * far):
                    return side * distance
                near, far, distance, restarts = inside, np.inf, far, restarts + 1
            elif np.isinf(far):
                # Overshoot unless the end is near: Firth's likelihood can have a higher maximum further out.
                distance += step if step < distance / 30 else distance / 2
            else:
                distance = distance + step if abs(step) < 0.75 * (far - near) else (near + far) / 2
        return np.nan
