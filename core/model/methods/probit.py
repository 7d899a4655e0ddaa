"""Probit regression. Errors come from the observed information, as Stata's do."""

from functools import partial

from scipy.special import ndtr

from ..links import normal_density, probit_link
from ..measures import binary_measures
from ..method import Estimate, Method, Problem
from ..newton import climb
from .logit import binary_gradients, binary_objective, without_maximum


def _estimate(problem: Problem) -> Estimate:
    ascent = climb(problem.matrix, problem.events, problem.weight, problem.start, link=probit_link)
    if not ascent.settled:
        # Whether data are separated does not depend on the link.
        return without_maximum(problem, climb(problem.matrix, problem.events, problem.weight, problem.start))
    top = ascent.top
    return Estimate(PROBIT, top.params, top.covariance, top.log_likelihood, ascent.steps)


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
