"""Maximum likelihood for one random intercept, with as many quadrature nodes as the answer needs."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import logit

from ..arrays import Floats
from ..jobs import Progress, unwatched
from .blockwise import weighted_products
from .newton import NewtonResult, Point
from .quadrature import GroupedRows, conditional_modes, integrate

NODES = (7, 11, 17, 25, 41, 65, 101, 161, 251, 401, 801, 1601, 4001)
MOST_SD = 25.0  # an ICC of 0.995: past it, groups are as good as all events or none
_STEPS_A_RULE = 25
_MOST_HALVINGS = 8
_SETTLED = 1e-4  # more nodes move the log-likelihood, and the estimates in standard errors, by less
_CONVERGED = 1e-6  # a step of so many standard errors leaves an error of about its square


@dataclass(frozen=True, eq=False)
class MixedFit:
    """The SD is the last of `point.params`."""

    point: Point
    nodes: int
    steps: int = 0
    settled: bool = True

    @property
    def sd(self) -> float:
        return float(self.point.params[-1])


class _Likelihood:
    """Of the coefficients and the SD. Each search for the groups' modes starts where the last ended."""

    def __init__(self, rows: GroupedRows) -> None:
        self.rows = rows
        self._modes: Floats | None = None

    def at(self, params: Floats, nodes: int) -> Point:
        params = np.append(params[:-1], abs(params[-1]))
        self._modes, curvature = conditional_modes(self.rows, params, self._modes)
        return integrate(self.rows, params, nodes, self._modes, curvature)


def fit_random_intercepts(rows: GroupedRows, ordinary: Floats, progress: Progress = unwatched) -> MixedFit:
    """`ordinary` are the coefficients of the model without groups, which is this one at an SD of zero.

    The first column is the intercept.
    """
    likelihood = _Likelihood(rows)
    at_zero = likelihood.at(np.append(ordinary, 0), 3)
    found = _settle(likelihood, np.append(1.15 * ordinary, 1.0), progress)
    # Where a slope within the groups is unlike that between them, there can be a second maximum, far out.
    if found.settled and (start := _start_within(rows))[-1] > 1 + 2 * found.sd:
        other = _settle(likelihood, start, unwatched)
        found = other if other.point.log_likelihood > found.point.log_likelihood + _SETTLED else found
    gain = found.point.log_likelihood - at_zero.log_likelihood
    if found.settled and gain < 1e-9 + 1e-13 * abs(at_zero.log_likelihood):
        return replace(found, point=at_zero)
    return found


def _start_within(rows: GroupedRows) -> Floats:
    """Slopes from a linear fit within the groups, and the SD of what they leave between the groups."""
    sizes, events = rows.totals(rows.weight), rows.totals(rows.weight * (rows.sign > 0))
    sums, share = rows.summing(rows.weight * rows.sign) @ rows.matrix, (events + 0.5) / (sizes + 1)
    means = sums / sizes[:, None]
    within = weighted_products(rows.matrix, rows.weight, rows.matrix) - means.T @ sums
    shared = (rows.weight * (rows.sign > 0)) @ rows.matrix - events @ means
    slopes = np.linalg.solve(within + 1e-9 * sizes.sum() * np.eye(len(within)), shared)
    slopes /= np.average(share * (1 - share), weights=sizes)
    left = logit(share) - means @ slopes
    slopes[0] += left.mean()
    return np.append(slopes, min(left.std(), MOST_SD - 1))


def _settle(likelihood: _Likelihood, params: Floats, progress: Progress) -> MixedFit:
    last, steps = None, 0
    for at, nodes in enumerate(NODES):
        progress(at / (at + 3))
        point = likelihood.at(params, nodes)
        if last and abs(point.log_likelihood - last.log_likelihood) < _SETTLED and _step(point)[1] < _SETTLED:
            point, more, converged = _maximise(likelihood, point, nodes, _CONVERGED)
            return MixedFit(point, nodes, steps + more, converged)
        point, more, _ = _maximise(likelihood, point, nodes, _CONVERGED**0.5)
        last, params, steps = point, point.params, steps + more
        if params[-1] > MOST_SD and nodes > 100:
            break
    return MixedFit(point, nodes, steps, settled=False)


def _step(point: Point, hold_sd: bool = False) -> tuple[Floats, float]:
    """Newton's step, turned uphill where the likelihood is not concave, and its length in standard errors."""
    free = slice(-1 if hold_sd else None)
    curvatures, axes = np.linalg.eigh(point.information[free, free])
    step = np.zeros(len(point.params))
    step[free] = axes @ (axes.T @ point.score[free] / np.maximum(np.abs(curvatures), 1e-12))
    return step, float(np.sqrt(max(float(step @ point.score), 0.0)))


def _maximise(
    likelihood: _Likelihood, point: Point, nodes: int, tolerance: float, hold_sd: bool = False
) -> tuple[Point, int, bool]:
    """With one rule: the last point, the steps taken, and whether they converged."""
    before = np.inf
    for steps in range(_STEPS_A_RULE):
        step, size = _step(point, hold_sd)
        if size < 0.1 and not hold_sd and (higher := _off_saddle(likelihood, point, nodes)):
            point = higher
            continue
        if size < tolerance:
            params, gain = point.params + step, size**2 / 2
            params[-1] = abs(params[-1])
            return replace(point, params=params, log_likelihood=point.log_likelihood + gain), steps, True
        if point.params[-1] > MOST_SD and not hold_sd:
            break
        step /= max(1, np.abs(step).max() / max(1, np.abs(point.params).max() / 2))
        # The nodes move with the estimates, so near the top the rule's own error hides a step's gain.
        close, before = size < min(0.03, before / 2), size
        for _ in range(_MOST_HALVINGS):
            trial = likelihood.at(point.params + step, nodes)
            if close or trial.log_likelihood > point.log_likelihood:
                break
            step /= 2
        else:
            break
        point = trial
    return point, steps, False


def _off_saddle(likelihood: _Likelihood, point: Point, nodes: int) -> Point | None:
    """The slope is zero at an SD of zero even where that is the lowest place, and Newton would stay there."""
    curvatures, axes = np.linalg.eigh(point.information)
    if curvatures[0] >= 0:
        return None
    step = axes[:, 0] * np.copysign(min(0.5, 1 / np.sqrt(-curvatures[0])), axes[:, 0] @ point.score)
    trials = (likelihood.at(point.params + step / 2**at, nodes) for at in range(_MOST_HALVINGS))
    return next((trial for trial in trials if trial.log_likelihood > point.log_likelihood), None)


def maximum_at_sd(rows: GroupedRows, start: Floats, sd: float, nodes: int) -> NewtonResult:
    """Of the coefficients alone."""
    likelihood = _Likelihood(rows)
    first = likelihood.at(np.append(start, sd), nodes)
    last, steps, converged = _maximise(likelihood, first, nodes, _CONVERGED**0.5, hold_sd=True)
    own = Point(last.params[:-1], last.log_likelihood, last.score[:-1], last.information[:-1, :-1])
    return NewtonResult(own, steps, converged)


def sd_limits(
    rows: GroupedRows, fit: MixedFit, drop: float, progress: Progress = unwatched
) -> tuple[float, float]:
    """Where the SD's restricted log-likelihood lies `drop` below its maximum: 0 and infinity if nowhere.

    That is the profile one with Cox and Reid's (1987) adjustment for the coefficients, as in REML.
    Without it, a few groups put the interval too low.
    """
    from scipy.optimize import brentq, minimize_scalar

    likelihood, points = _Likelihood(rows), [fit.point]

    @cache
    def restricted(sd: float) -> float:
        progress(len(points) / (len(points) + 8))
        # A wider spread needs more nodes, in proportion to its square.
        nodes = int(min(fit.nodes * max(1, sd / max(fit.sd, 0.7)) ** 2, NODES[-1]))
        nearest = min(points, key=lambda point: abs(point.params[-1] - sd))
        start = likelihood.at(np.append(nearest.params[:-1], sd), nodes)
        points.append(point := _maximise(likelihood, start, nodes, _CONVERGED**0.5, hold_sd=True)[0])
        return point.log_likelihood - float(np.linalg.slogdet(point.information[:-1, :-1])[1]) / 2

    def outside(side: int, level: float) -> float:
        """An SD on this side whose log-likelihood is below the level, or else the end of the range."""
        sd, step, end = fit.sd, reach, max(0, side * 2 * MOST_SD)
        while sd != end and restricted(sd) >= level:
            sd, step = float(np.clip(sd + side * step, 0, 2 * MOST_SD)), 2 * step
        return sd

    error = float(np.sqrt(abs(np.linalg.pinv(fit.point.information)[-1, -1])))
    reach = float(np.clip(1.5 * np.sqrt(2 * drop) * error, 1e-3, 1 + fit.sd))
    low, high = (outside(side, restricted(fit.sd) - drop) for side in (-1, 1))
    peak = minimize_scalar(lambda sd: -restricted(sd), bounds=(low, high), options={"xatol": reach / 300}).x
    peak = max(float(peak), fit.sd, key=restricted)

    def beyond(sd: float) -> float:
        """On the scale of the drop's root, which is nearly straight in the SD."""
        return float(np.sqrt(max(restricted(peak) - restricted(sd), 0)) - np.sqrt(drop))

    def limit(end: float, otherwise: float) -> float:
        return float(brentq(beyond, peak, end, xtol=1e-4 * reach)) if beyond(end) > 0 else otherwise

    return min(limit(low, 0.0), fit.sd), limit(high, np.inf)
