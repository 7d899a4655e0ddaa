"""What the models of three or more classes share."""

from collections.abc import Callable

from ...arrays import Floats, Ints
from ...design.matrix import MOST_COEFFICIENTS
from ...design.terms import term_label
from ...errors import InputError, counted, named
from ..measures import likelihood_measures
from ..method import Estimate, Method, Problem
from ..newton import Climb
from ..separation import SeparatedError, fewest_terms


def class_estimate(
    method: Method, climb: Callable[[Floats, Ints, Floats, Floats | None], Climb], problem: Problem
) -> Estimate:
    outcome, weight = problem.cases.outcome, problem.weight
    width, classes = problem.matrix.shape[1], len(problem.cases.classes)
    if not method.ordered and (size := width * (classes - 1)) > MOST_COEFFICIENTS:
        raise InputError(
            f"With {classes} classes this model has {counted(size, 'coefficient')}; the limit is "
            f"{MOST_COEFFICIENTS:,}. Use fewer predictors, or pool some classes."
        )
    ascent = climb(problem.matrix, outcome, weight, problem.start)
    if not ascent.settled:
        terms = fewest_terms(problem, lambda matrix: not climb(matrix, outcome, weight, None).settled)
        verb = "separates" if len(terms) == 1 else "together separate"
        finding = (
            f"{named(map(term_label, terms))} {verb} the classes: for some rows a class is ruled out "
            "without error"
        )
        raise SeparatedError(finding, "three or more classes", terms, "pool rare classes of the outcome")
    top = ascent.top
    return Estimate(method, top.params, top.covariance, top.log_likelihood, ascent.steps)


def class_measures(problem: Problem, estimate: Estimate, linear: Floats) -> dict[str, float]:
    return likelihood_measures(problem, estimate)
