"""Profile-likelihood intervals and likelihood-ratio tests."""

from functools import partial

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..numerics.profile import Higher, Objective, ProfileLikelihood
from .method import Estimate, Inference, Problem
from .wald import critical_value


def likelihood_of(problem: Problem, estimate: Estimate) -> tuple[Objective, Higher | None]:
    """What the estimate maximises, and the search for its other maxima where it may have any."""
    method = estimate.method
    assert method.objective
    higher = method.other_maxima(problem, estimate) if method.other_maxima else None
    return partial(method.objective, problem), higher


def profile_inference(
    problem: Problem, estimate: Estimate, combinations: Floats, values: Floats
) -> Inference:
    """`values` are the combinations' estimates, which may include a fixed shift."""
    objective, higher = likelihood_of(problem, estimate)
    reach, maximum = critical_value(problem.spec.confidence), objective(estimate.params)[0]
    whitening = np.linalg.cholesky(estimate.covariance)
    rows = []
    for value, loading in zip(values, combinations @ whitening, strict=True):
        error = np.linalg.norm(loading)
        if not error > 0:
            rows.append([np.nan, value, value])
            continue
        others = np.linalg.qr(loading[:, None], mode="complete").Q[:, 1:]
        along, across = whitening @ loading / error, whitening @ others
        profile = ProfileLikelihood(objective, estimate.params, maximum, along, across, higher)
        limits = [value + error * profile.limit(reach, side) for side in (-1, 1)]
        rows.append([profile.test(-value / error), *limits])
    statistic, low, high = np.reshape(rows, (-1, 3)).T
    description = (
        "Profile penalised-likelihood intervals and tests"
        if estimate.method.penalised
        else "Profile-likelihood intervals and likelihood-ratio tests"
    )
    return Inference(statistic, chdtrc(1, statistic), low, high, "χ²", description)
