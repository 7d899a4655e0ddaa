"""What the models of three or more classes share."""

from collections.abc import Callable

from ...arrays import Floats, Ints
from ...design.matrix import MOST_COEFFICIENTS
from ...design.terms import term_label
from ...errors import InputError, counted, named
from ...numerics.newton import NewtonResult
from ..measures import likelihood_measures
from ..method import Estimate, Method, Problem
from ..separation import SeparatedError, fewest_terms


def class_estimate(
    method: Method, newton: Callable[[Floats, Ints, Floats, Floats | None], NewtonResult], problem: Problem
) -> Estimate:
    outcome, weight = problem.cases.outcome, problem.weight
    width, classes = problem.matrix.shape[1], len(problem.cases.classes)
    if not method.ordered and (size := width * (classes - 1)) > MOST_COEFFICIENTS:
        raise InputError(
            f"With {classes} classes this model has {counted(size, 'coefficient')}; the limit is "
            f"{MOST_COEFFICIENTS:,}. Use fewer predictors, or pool some classes."
        )
    solution = newton(problem.matrix, outcome, weight, problem.start)
    if not solution.settled:
        terms = fewest_terms(problem, lambda matrix: not newton(matrix, outcome, weight, None).settled)
        verb = "separates" if len(terms) == 1 else "together separate"
        finding = (
            f"{named(map(term_label, terms))} {verb} the classes: for some rows a class is ruled out "
            "without error"
        )
        raise SeparatedError(finding, "three or more classes", terms, "pool rare classes of the outcome")
    last = solution.last
    return Estimate(method, last.params, last.covariance, last.log_likelihood, solution.steps)


def class_measures(problem: Problem, estimate: Estimate, linear: Floats) -> dict[str, float]:
    return likelihood_measures(problem, estimate)
