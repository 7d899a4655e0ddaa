"""A method that declares nothing: one Newton step from even odds."""

import numpy as np
from scipy.special import expit

from core.model.method import Estimate, Method
from core.model.scale import Scale


def _estimate(problem):
    inverse = np.linalg.inv(problem.matrix.T @ problem.matrix / 4)
    return Estimate(BARE, inverse @ problem.matrix.T @ (problem.events - 0.5), inverse, -1.0)


BARE = Method(
    name="bare",
    label="Bare",
    summary="It gives coefficients and predictions, and nothing else.",
    estimate=_estimate,
    scale=Scale("index", expit, lambda linear: expit(linear) * expit(-linear), "expit({})"),
)
