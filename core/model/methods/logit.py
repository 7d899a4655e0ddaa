"""Logistic regression by maximum likelihood."""

import numpy as np
from scipy.special import expit

from ...errors import InputError
from ..measures import logistic_measures
from ..method import Estimate, Method, Problem
from ..newton import climb
from ..separation import find_separation
from ..wald import wald_inference
from .firth import firth_estimate


def _estimate(problem: Problem) -> Estimate:
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    matrix, events, weight = problem.matrix, problem.events, problem.cases.weight
    ascent = climb(matrix, events, weight)
    if not ascent.settled:
        if separation := find_separation(problem, ascent):
            return firth_estimate(problem, separation.log_likelihood, separation)
        raise InputError(
            "The fit does not converge: the predictors all but separate the outcome. "
            "Remove a predictor, or choose Firth's method."
        )
    start = ascent.top.params
    with np.errstate(over="ignore"):  # exp() of a far-out row, which rightly gives probability 0
        if (weight == 1).all():
            fitted = Logit(events, matrix, check_rank=False, hasconst=True).fit(
                start, disp=False, ridge_factor=0
            )
        else:  # Logit ignores weights
            fitted = GLM(events, matrix, Binomial(), freq_weights=weight).fit(start, tol=1e-10, rtol=1e-13)
    return Estimate(LOGIT, fitted.params, fitted.cov_params(), ascent.top.log_likelihood, ascent.steps)


LOGIT = Method("logit", "Logistic", _estimate, expit, wald_inference, logistic_measures)
