"""How hard a design is on fitting routines that, unlike ours, take its columns as they come."""

import numpy as np
from scipy.special import expit

from ...errors import InputError
from ...model.fitted import Model

# The largest condition number, with columns of one size, at which the usual routines hold six digits.
_WORST = {"logit": 1e8, "probit": 1e7, "linear": 1e8, "firth": 1e5, "multinomial": 1e6, "ordinal": 1e6}


def condition_number(model: Model) -> float:
    """How many times the design in its own units magnifies rounding, roughly."""
    return float(np.linalg.cond(model.problem.basis.to_original))


def _has_rivals(model: Model) -> bool:
    """A lasso has one solution if the columns that pull as hard as the penalty are independent."""
    problem = model.problem
    residuals = problem.events - expit(problem.matrix @ model.estimate.params)
    pulls = np.abs((problem.weight * residuals) @ problem.matrix) / problem.weight.sum()
    active = problem.matrix[:, pulls > (model.estimate.penalty or 0) * (1 - 1e-6)]
    return bool(active.size and np.linalg.matrix_rank(active.T @ active, rtol=1e-12) < active.shape[1])


def refuse_imprecise(model: Model, language: str) -> None:
    if model.method.name == "lasso" and _has_rivals(model):
        raise InputError(
            "Some predictors repeat others exactly, so the lasso can share their effect in many ways, and "
            f"{language} could choose another. Remove the repeats."
        )
    problem, worst = model.problem, _WORST.get(model.method.name)
    if worst is None or problem.matrix.shape[1] == 1:
        return
    # A small triangle with the design's own cross-products.
    triangle = np.linalg.cholesky(problem.matrix.T @ problem.matrix).T @ np.linalg.inv(
        problem.basis.to_original
    )
    if not model.method.single_score:
        triangle = triangle[1:, 1:]  # those scripts centre their columns
    if np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0)) > worst:
        raise InputError(
            f"{language} would not find this model's estimates exactly, because some of its terms nearly "
            "repeat others, as a year and its square do. Use poly(), or centre the column in the file."
        )
