"""A published model, entered by hand. Nothing is estimated: the rows only judge it."""

import numpy as np

from ...numerics.links import logistic_link
from ..measures import binary_measures
from ..method import Estimate, Method, Problem


def _estimate(problem: Problem) -> Estimate:
    params = np.array([problem.spec.coefficient(column.key) or 0.0 for column in problem.columns])
    log_likelihoods = logistic_link((2 * problem.events - 1) * (problem.matrix @ params))[0]
    unknown = np.full((len(params), len(params)), np.nan)
    return Estimate(PUBLISHED, params, unknown, float(problem.weight @ log_likelihoods))


PUBLISHED = Method(
    "published",
    "Entered by hand",
    "Type the coefficients of a published logistic model, and see how it does on these rows.",
    _estimate,
    binary_measures,
    given=True,
)
