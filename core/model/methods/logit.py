"""Logistic regression by maximum likelihood."""

from dataclasses import replace
from functools import partial

from ...arrays import Floats
from ...numerics.links import Link, logistic_link
from ...numerics.newton import NewtonResult, newton
from ..measures import binary_measures
from ..method import Estimate, Method, Problem
from ..separation import SeparatedError, StalledError, find_separation
from .firth import firth_estimate
from .library import by_statsmodels, logit_model


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.matrix, problem.events, problem.weight, problem.start)
    if not solution.settled:
        return without_maximum(problem, solution)
    last = solution.last
    own = Estimate(LOGIT, last.params, last.covariance, last.log_likelihood, solution.steps)
    return by_statsmodels(problem, own, logit_model)


def without_maximum(problem: Problem, solution: NewtonResult) -> Estimate:
    """Firth's fit of separated data, where it applies. `solution` is the logistic one."""
    spec, separation = problem.spec, find_separation(problem, solution)
    if separation is None:
        raise StalledError
    # Groups that are known from elsewhere leave a model its predictions, and take away only its errors.
    if obstacle := replace(spec, group_column=None).sample_design.complications:
        raise SeparatedError(separation.finding, obstacle, separation.terms, "choose ridge")
    estimate = firth_estimate(problem, separation.log_likelihood, separation)
    changes = [
        *([" Its coefficients are log-odds, not a probit's."] if spec.method != LOGIT.name else []),
        *(
            [f" Its intervals are profile ones, not from {spec.errors} errors."]
            if spec.errors != "model"
            else []
        ),
    ]
    (notice,) = estimate.notices
    return replace(estimate, notices=(replace(notice, message=notice.message + "".join(changes)),))


def binary_objective(link: Link, problem: Problem, params: Floats) -> tuple[float, Floats]:
    sign = 2 * problem.events - 1
    log_likelihoods, slopes, _ = link(sign * (problem.matrix @ params))
    return float(problem.weight @ log_likelihoods), (problem.weight * sign * slopes) @ problem.matrix


def binary_gradients(link: Link, problem: Problem, params: Floats) -> Floats:
    sign = 2 * problem.events - 1
    return problem.matrix * (sign * link(sign * (problem.matrix @ params))[1])[:, None]


LOGIT = Method(
    "logit",
    "Logistic",
    "The usual choice for a yes/no outcome. Gives odds ratios.",
    _estimate,
    binary_measures,
    partial(binary_objective, logistic_link),
    partial(binary_gradients, logistic_link),
)
