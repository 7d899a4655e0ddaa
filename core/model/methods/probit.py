"""Probit regression. Errors come from the observed information, as Stata's do."""

from functools import partial

from scipy.special import ndtr

from ...numerics.links import normal_density, probit_link
from ...numerics.newton import newton
from ..measures import binary_measures
from ..method import Estimate, Method, Problem
from .library import by_statsmodels, probit_model
from .logit import binary_gradients, binary_objective, without_maximum


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.matrix, problem.events, problem.weight, problem.start, link=probit_link)
    if not solution.settled:
        # Whether data are separated does not depend on the link.
        return without_maximum(problem, newton(problem.matrix, problem.events, problem.weight, problem.start))
    last = solution.last
    own = Estimate(PROBIT, last.params, last.covariance, last.log_likelihood, solution.steps)
    return by_statsmodels(problem, own, probit_model)


PROBIT = Method(
    "probit",
    "Probit",
    "Like logistic, with the normal curve. Common in economics; gives no odds ratios.",
    _estimate,
    binary_measures,
    partial(binary_objective, probit_link),
    partial(binary_gradients, probit_link),
    probability=ndtr,
    slope=normal_density,
    link=probit_link,
    scale="z-score",
)
