"""Profile-likelihood intervals and likelihood-ratio tests."""

from functools import partial

import numpy as np
from scipy.special import chdtrc

from ...arrays import Floats
from ...numerics.profile import Higher, Objective, ProfileLikelihood, highest_maximum
from ...numerics.profile_batch import held_maxima
from ..method import Estimate, Inference, Problem
from .wald import critical_value

_WORTH_A_BATCH = 0.05  # combinations for each coefficient


def _likelihood_of(problem: Problem, estimate: Estimate) -> tuple[Objective, Higher | None]:
    """What the estimate maximises, and the search for its other maxima where it may have any."""
    method = estimate.method
    assert method.objective
    higher = method.other_maxima(problem, estimate) if method.other_maxima else None
    return partial(method.objective, problem), higher


def profile_ratio(problem: Problem, estimate: Estimate, held: Floats, aside: Floats | None = None) -> float:
    """Twice what holding some combinations at 0 costs, beyond the cost of those of them that are `aside`."""
    objective, higher = _likelihood_of(problem, estimate)
    whitening = np.linalg.cholesky(estimate.covariance)

    def top(zeros: Floats | None) -> float:
        if zeros is None or not len(zeros):
            return objective(estimate.params)[0]
        free = whitening @ np.linalg.qr((zeros @ whitening).T, mode="complete").Q[:, len(zeros) :]
        # From zero, since a separated fit can be very far from where the rest now belongs.
        return highest_maximum(objective, np.zeros(len(whitening)), free, higher).log_likelihood

    return 2 * (top(aside) - top(held))


def profile_inference(
    problem: Problem, estimate: Estimate, combinations: Floats, values: Floats
) -> Inference:
    """`values` are the combinations' estimates, which may include a fixed shift."""
    objective, higher = _likelihood_of(problem, estimate)
    reach, maximum = critical_value(problem.spec.confidence), objective(estimate.params)[0]
    whitening = np.asarray(np.linalg.cholesky(estimate.covariance), float)
    loadings = combinations @ whitening
    errors = np.linalg.norm(loadings, axis=1)
    varies = np.flatnonzero(errors > 0)
    directions, nulls = loadings[varies] / errors[varies, None], -values[varies] / errors[varies]
    shifts, statistics = _quick_maxima(problem, estimate, whitening, directions, nulls, reach)
    found = np.tile([np.nan, 0, 0], (len(values), 1))  # the statistic, and each limit in standard errors
    for at, direction in enumerate(directions):
        across = whitening @ np.linalg.qr(direction[:, None], mode="complete").Q[:, 1:]
        profile = ProfileLikelihood(
            objective, estimate.params, maximum, whitening @ direction, across, higher
        )
        test, low, high = (profile.stands(whitening @ shift) for shift in shifts[at])
        found[varies[at]] = (
            statistics[at] if test else profile.test(nulls[at]),
            shifts[at, 1] @ direction if low else profile.limit(reach, -1),
            shifts[at, 2] @ direction if high else profile.limit(reach, 1),
        )
        row, side = found[varies[at]], 1 if nulls[at] > 0 else -1
        end = 2 if side > 0 else 1
        if row[0] < reach**2 and side * row[end] < side * nulls[at]:
            # With several maxima the profile can rise again, and a value that the test accepts lies within.
            row[end] = profile.limit(reach, side, abs(nulls[at]))
    statistic, lows, highs = found[:, 0], values + errors * found[:, 1], values + errors * found[:, 2]
    description = (
        "Profile penalised-likelihood intervals and tests"
        if estimate.method.penalised
        else "Profile-likelihood intervals and likelihood-ratio tests"
    )
    return Inference(statistic, chdtrc(1, statistic), lows, highs, "χ²", description)


def _quick_maxima(
    problem: Problem, estimate: Estimate, whitening: Floats, directions: Floats, nulls: Floats, reach: float
) -> tuple[Floats, Floats]:
    """The shifts behind each direction's test and two limits, and the tests' statistics, or else NaN."""
    (count, width), surfaces_of = directions.shape, estimate.method.surfaces
    surfaces = (
        surfaces_of(problem, estimate, whitening) if surfaces_of and count >= _WORTH_A_BATCH * width else None
    )
    if surfaces is None:
        return np.full((count, 3, width), np.nan), np.full(count, np.nan)
    targets = np.column_stack([nulls, np.tile([-reach, reach], (count, 1))]).ravel()
    is_limit = np.tile([False, True, True], count)
    shifts, statistics = held_maxima(surfaces, directions.repeat(3, axis=0), targets, is_limit)
    return shifts.reshape(count, 3, width), statistics[::3]
