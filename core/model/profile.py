"""Profile-likelihood intervals and likelihood-ratio tests, for any smooth log-likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..jobs import checkpoint
from .method import Estimate, Inference, Problem
from .wald import critical_value

# The log-likelihood and its gradient, at coefficients on the working basis.
Objective = Callable[[Floats], tuple[float, Floats]]

_FURTHEST = 1e4  # standard errors; a limit beyond this is reported as undefined
# Each leaves an error of about its square: a slope in the value, and a step in a limit.
_FLAT, _LAST_STEP = 3e-5, 3e-4
_ROUGHLY_FLAT = 1e-2
# Ridges are a matter of small tables, and scouting makes a profile several times slower.
_MOST_SCOUTED_ROWS, _MOST_SCOUTED_COEFFICIENTS = 1000, 12


@dataclass(frozen=True, eq=False)
class Optimum:
    shift: Floats  # from the start, along the axes
    log_likelihood: float
    steps: int
    gradient: Floats  # in every direction, the axes' or not
    inverse: Floats | None = None  # of the curvature along the axes, as the search estimated it


def maximise(
    objective: Objective, start: Floats, axes: Floats, flat: float = 1e-6, inverse: Floats | None = None
) -> Optimum:
    """Search from `start` along `axes`, which should each be about one standard error long.

    It ends at slopes below `flat`. `inverse` is that of an optimum nearby.
    """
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


@dataclass
class _Profile:
    """The best log-likelihood when one coefficient is held `distance` standard errors away."""

    objective: Objective
    params: Floats
    maximum: float
    along: Floats  # moves the coefficient by one standard error
    across: Floats  # leave it as it is
    scouts: Floats  # other starts, one a row, along `across`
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
        return self._maximised_from(distance, guess, inverse)

    def _maximised_from(self, distance: float, guess: Floats, inverse: Floats | None) -> Optimum:
        start = self.params + self.along * distance + self.across @ guess
        optimum = maximise(self.objective, start, self.across, _FLAT, inverse)
        return replace(optimum, shift=guess + optimum.shift)

    def _finds_higher_ridge(self, distance: float) -> bool:
        """Firth's likelihood can have several. Tries the furthest optimum's and the scouts', and moves."""
        log_likelihood, start = self._optimum(distance).log_likelihood, self.params + self.along * distance
        furthest = max(self.solved, key=lambda known: known / distance)
        others = [self._maximised(distance, furthest)] if furthest / distance >= 1.1 else []
        for scout in self.scouts:
            rough = maximise(self.objective, start + self.across @ scout, self.across, _ROUGHLY_FLAT)
            if rough.log_likelihood > log_likelihood + 1e-6:
                others.append(self._maximised_from(distance, scout + rough.shift, rough.inverse))
        highest = max(others, key=lambda optimum: optimum.log_likelihood, default=None)
        if highest is None or highest.log_likelihood <= log_likelihood + 1e-6:
            return False
        self.solved = {distance: highest}
        return True

    def test(self, distance: float) -> float:
        """The statistic, at the highest maximum found."""
        if distance and len(self.scouts):
            self._finds_higher_ridge(distance)
        return self.statistic(distance)

    def limit(self, reach: float, side: int) -> float:
        """The distance on one side where the statistic is `reach` squared.

        By Newton's method on the statistic's root, which is nearly a straight line, within a bracket.
        """
        near, far, distance = 0.0, np.inf, reach
        while far - near > 1e-7:
            if distance > _FURTHEST:
                return np.nan
            root = np.sqrt(self.statistic(side * distance))
            near, far = (distance, far) if root < reach else (near, distance)
            fall = -side * float(self._optimum(side * distance).gradient @ self.along)
            step = (reach - root) * root / fall if fall > 0 and root > 0 else np.inf
            if abs(step) < _LAST_STEP:
                if not self._finds_higher_ridge(side * distance):
                    return float(side * (distance + step))
                near, far = 0.0, np.inf
            elif np.isinf(far):
                # Overshoot unless the end is near: Firth's likelihood can have a higher maximum further out.
                distance += step if step < distance / 30 else distance / 2
            else:
                distance = distance + step if abs(step) < 0.75 * (far - near) else (near + far) / 2
        return side * distance


def _scouts(estimates: Floats) -> Floats:
    """Other maxima lie where the fit separates more sharply: beyond the estimates, and to their sides."""
    sideways = 3 * np.random.default_rng(0).normal(size=(3, len(estimates)))
    return np.vstack([3 * estimates, 7 * estimates, estimates + sideways, estimates - sideways])


def profile_inference(
    problem: Problem, estimate: Estimate, combinations: Floats, values: Floats
) -> Inference:
    """`values` are the combinations' estimates, which may include a fixed shift."""
    assert estimate.method.objective
    objective, size = partial(estimate.method.objective, problem), len(problem.cases)
    reach, maximum = critical_value(problem.spec.confidence), objective(estimate.params)[0]
    whitening = np.linalg.cholesky(estimate.covariance)
    small = size <= _MOST_SCOUTED_ROWS and 1 < len(estimate.params) <= _MOST_SCOUTED_COEFFICIENTS
    whitened, rows = np.linalg.solve(whitening, estimate.params), []
    for value, loading in zip(values, combinations @ whitening, strict=True):
        error = np.linalg.norm(loading)
        if not error > 0:
            rows.append([np.nan, value, value])
            continue
        others = np.linalg.qr(loading[:, None], mode="complete").Q[:, 1:]
        scouts = _scouts(whitened @ others) if small and estimate.method.penalised else np.empty(0)
        along, across = whitening @ loading / error, whitening @ others
        profile = _Profile(objective, estimate.params, maximum, along, across, scouts)
        limits = [value + error * profile.limit(reach, side) for side in (-1, 1)]
        rows.append([profile.test(-value / error), *limits])
    statistic, low, high = np.reshape(rows, (-1, 3)).T
    description = (
        "Profile penalised-likelihood intervals and tests"
        if estimate.method.penalised
        else "Profile-likelihood intervals and likelihood-ratio tests"
    )
    return Inference(statistic, chdtrc(1, statistic), low, high, "χ²", description)
