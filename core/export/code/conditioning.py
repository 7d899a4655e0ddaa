"""How hard a design is on fitting routines that, unlike ours, take its columns as they come."""

import numpy as np

from ...errors import InputError
from ...model.fitted import Model
from ...numerics.blockwise import weighted_products


def condition_number(model: Model) -> float:
    """How many times the design in its own units magnifies rounding, roughly."""
    return float(np.linalg.cond(model.problem.basis.to_original))


def flatness(model: Model) -> float:
    """The variances of the rows' linear predictors, summed, for each coefficient."""
    problem, method, params = model.problem, model.method, model.estimate.params
    if method.information is None:
        return 1.0
    matrix, cases = problem.matrix, problem.cases
    products = weighted_products(matrix, problem.weight, matrix)
    if method.classes:
        maps = method.classes.maps(len(products), len(cases.classes))
        products = (maps.transpose(0, 2, 1) @ products @ maps).sum(axis=0)
    information = method.information(matrix, cases.outcome, problem.weight, params)
    return float(np.linalg.lstsq(information, products, rcond=0)[0].trace()) / len(params)


def refuse_flat(model: Model, language: str, most: float) -> None:
    """`most` is `Program.most_flatness`."""
    if np.isfinite(most) and flatness(model) > most:
        raise InputError(
            f"{language} would not find this model's estimates exactly, because the data hardly settle one "
            "of them, as when a curve must reach a value far from the rest. Look for such a value in Explore."
        )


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
