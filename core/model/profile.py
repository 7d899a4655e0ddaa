"""Profile-likelihood intervals and likelihood-ratio tests, for any smooth log-likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..jobs import checkpoint
from .method import Estimate, Inference
from .wald import critical_value

# The log-likelihood and its gradient, at coefficients on the working basis.
Objective = Callable[[Floats], tuple[float, Floats]]

_FURTHEST = 1e4  # standard errors; a limit beyond this is reported as undefined


@dataclass(frozen=True, eq=False)
class Summit:
    shift: Floats  # from the start, along the axes
    height: float
    steps: int


def maximise(objective: Objective, start: Floats, axes: Floats) -> Summit:
    """Search from `start` along `axes`, which should each be about one standard error long."""
    from scipy.optimize import minimize

    if not axes.size:
        return Summit(np.zeros(0), objective(start)[0], 0)

    def descent(shift: Floats) -> tuple[float, Floats]:
        checkpoint()
        height, gradient = objective(start + axes @ shift)
        return -height, -gradient @ axes

    found = minimize(descent, np.zeros(axes.shape[1]), jac=True, method="BFGS", options={"gtol": 1e-6})
    return Summit(found.x, -float(found.fun), int(found.nit))


@dataclass
class _Profile:
    """The best log-likelihood when one coefficient is held `distance` standard errors away."""

    objective: Objective
    params: Floats
    top: float
    along: Floats  # moves the coefficient by one standard error
    across: Floats  # leave it as it is
    solved: dict[float, tuple[Floats, float]] = field(default_factory=dict)

    def statistic(self, distance: float) -> float:
        if not distance:
            return 0.0
        if distance not in self.solved:
            same_side = [known for known in self.solved if known * distance > 0]
            nearest = min(same_side, key=lambda known: abs(known - distance), default=None)
            guess = (
                np.zeros(self.across.shape[1])
                if nearest is None
                else self.solved[nearest][0] * distance / nearest
            )
            summit = maximise(
                self.objective, self.params + self.along * distance + self.across @ guess, self.across
            )
            self.solved[distance] = guess + summit.shift, max(2 * (self.top - summit.height), 0.0)
        return self.solved[distance][1]

    def limit(self, reach: float) -> float:
        """The distance, on the side of `reach`, where the statistic is `reach` squared."""
        from scipy.optimize import brentq

        def excess(distance: float) -> float:
            return float(np.sqrt(self.statistic(distance)) - abs(reach))

        near, far = 0.0, reach
        while excess(far) < 0:
            near, far = far, 1.5 * far
            if abs(far) > _FURTHEST:
                return np.nan
        return float(brentq(excess, near, far, xtol=1e-7))


def profile_inference(
    estimate: Estimate, combinations: Floats, values: Floats, confidence: float, objective: Objective
) -> Inference:
    """`values` are the combinations' estimates, which may include a fixed shift."""
    reach, top = critical_value(confidence), objective(estimate.params)[0]
    whitening = np.linalg.cholesky(estimate.covariance)
    rows = []
    for value, loading in zip(values, combinations @ whitening, strict=True):
        error = np.linalg.norm(loading)
        if not error > 0:
            rows.append([np.nan, value, value])
            continue
        others = np.linalg.qr(loading[:, None], mode="complete").Q[:, 1:]
        profile = _Profile(objective, estimate.params, top, whitening @ loading / error, whitening @ others)
        limits = [value + error * profile.limit(side * reach) for side in (-1, 1)]
        rows.append([profile.statistic(-value / error), *limits])
    statistic, low, high = np.reshape(rows, (-1, 3)).T
    description = (
        "Profile penalised-likelihood intervals and tests"
        if estimate.method.penalised
        else "Profile-likelihood intervals and likelihood-ratio tests"
    )
    return Inference(statistic, chdtrc(1, statistic), low, high, "χ²", description)
