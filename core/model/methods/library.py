"""statsmodels makes the fit that is reported, and its covariance, on tables of ordinary size.

It starts from our own maximum, since it cannot tell whether one exists. Our result stands for larger
tables, on which it copies the matrix and cannot be cancelled, and for resamples, which need speed.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...jobs import checkpoint
from ..method import Estimate, Problem

# Within these it takes under a second: 100,000 rows by 100 coefficients, or 200,000 by 50.
MOST_ROWS, MOST_CELLS, _MOST_PRODUCTS = 200_000, 10**7, 10**9
_AGREEMENT = 1e-6  # in standard errors, and as a share of a variance

# The callback replaces its check for separation, and the ridge would spoil a nearly flat likelihood.
_NEWTON = {
    "method": "newton",
    "maxiter": 3,
    "ridge_factor": 0,
    "callback": lambda *_: None,
    "disp": False,
    "warn_convergence": False,
}


def suits_statsmodels(problem: Problem, coefficients: int) -> bool:
    rows = len(problem.working)
    small = rows <= MOST_ROWS and rows * coefficients <= MOST_CELLS
    return small and rows * coefficients**2 <= _MOST_PRODUCTS and not problem.is_refit


def by_statsmodels(problem: Problem, own: Estimate, model_of: Callable[[Problem], Any]) -> Estimate:
    """`own` is at the maximum. It stands where `model_of` gives None."""
    if not suits_statsmodels(problem, len(own.params)) or (model := model_of(problem)) is None:
        return own
    checkpoint()
    with np.errstate(all="ignore"):
        # Probabilities that round to 0 or 1 can leave it with no derivatives, or wrong ones.
        if not _is_flat_at(model, own) or _has_wild_curvature(model, own, problem):
            return own
        try:
            fitted = model.fit(own.params, **_NEWTON)
        except np.linalg.LinAlgError:
            return own
    params, covariance = np.ravel(fitted.params, order="F"), np.asarray(fitted.cov_params())
    if not _agree(own, params, covariance):
        return own
    return replace(own, params=params, covariance=covariance, library=type(model).__name__)


def _is_flat_at(model: Any, own: Estimate) -> bool:
    score = model.score(own.params)
    return bool(np.isfinite(model.loglike(own.params)) and score @ own.covariance @ score < _AGREEMENT**2)


def _has_wild_curvature(model: Any, own: Estimate, problem: Problem) -> bool:
    """No row's can pass its weight. GLM's does for a far-out value, and it then prints a warning."""
    is_glm = hasattr(model, "family")
    return is_glm and not (np.abs(model.hessian_factor(own.params)) < 2 * problem.weight).all()


def _agree(own: Estimate, params: Floats, covariance: Floats) -> bool:
    variances, axes = np.linalg.eigh(own.covariance)
    if variances[0] <= 0:
        return False
    whitening = axes / np.sqrt(variances)
    gaps = (params - own.params) @ whitening, whitening.T @ (covariance - own.covariance) @ whitening
    return all(np.abs(gap).max() < _AGREEMENT for gap in gaps)


# `hasconst` and `check_rank` spare searches of a matrix that is known to have both.


def logit_model(problem: Problem) -> Any:
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.genmod.families import links

    return _binary_model(problem, Logit, links.Logit())


def probit_model(problem: Problem) -> Any:
    from statsmodels.discrete.discrete_model import Probit
    from statsmodels.genmod.families import links

    return _binary_model(problem, Probit, links.Probit())


def _binary_model(problem: Problem, unweighted: Any, link: Any) -> Any:
    """Logit and Probit ignore weights, and GLM is several times slower."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    if (problem.weight == 1).all():
        return unweighted(problem.events, problem.matrix, hasconst=True, check_rank=False)
    return GLM(problem.events, problem.matrix, Binomial(link), freq_weights=problem.weight, hasconst=True)


def multinomial_model(problem: Problem) -> Any:
    """None with weights, which MNLogit does not take."""
    from statsmodels.discrete.discrete_model import MNLogit

    if (problem.weight != 1).any():
        return None
    return MNLogit(problem.cases.outcome, problem.matrix, hasconst=True, check_rank=False)


def least_squares_model(problem: Problem) -> Any:
    from statsmodels.regression.linear_model import OLS, WLS

    if (problem.weight == 1).all():
        return OLS(problem.events, problem.matrix, hasconst=True)
    return WLS(problem.events, problem.matrix, problem.weight, hasconst=True)
