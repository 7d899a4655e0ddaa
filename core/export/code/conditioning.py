"""How hard a design is on fitting routines that, unlike ours, take its columns as they come."""

import numpy as np

from ...errors import InputError
from ...model.fitted import Model


def condition_number(model: Model) -> float:
    """How many times the design in its own units magnifies rounding, roughly."""
    return float(np.linalg.cond(model.problem.basis.to_original))


def refuse_imprecise(model: Model, language: str, worst: float) -> None:
    """`worst` is `Program.worst_condition`."""
    problem = model.problem
    if np.isinf(worst) or problem.working.shape[1] == 1:
        return
    # A small triangle with the design's own cross-products.
    triangle = np.linalg.cholesky(problem.matrix.T @ problem.matrix).T @ np.linalg.inv(
        problem.basis.to_original
    )
    if model.why_no_single_score:
        triangle = triangle[1:, 1:]  # those scripts centre their columns
    if np.linalg.cond(triangle / np.linalg.norm(triangle, axis=0)) > worst:
        raise InputError(
            f"{language} would not find this model's estimates exactly, because some of its terms nearly "
            "repeat others, as a year and its square do. Use poly(), or centre the column in the file."
        )
