"""Ridge and lasso on glmnet's scale, with the penalty chosen by cross-validation unless given."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError, Notice, counted, quoted
from ...jobs import stage
from ...numerics.links import logistic_link
from ...numerics.proximal import FoldPath, PenalisedPath
from ...table.cases import Cases
from ...table.resampling import dealt_folds, units_by_class
from ..measures import binary_measures
from ..method import Estimate, Method, PenaltyPath, Problem

FOLDS, FEWEST_FOLDS, SEED = 10, 3, 1
_PENALTIES_A_DECADE = 10
_EXACT, _ROUGH = 1e-7, 1e-2  # the last step's size; the error left is about its square


def penalty_grid(problem: Problem, lasso: bool) -> Floats:
    """From where the slopes vanish to where the penalty hardly matters, with glmnet's ends."""
    shares = problem.weight / problem.weight.sum()
    pulls = (shares * (problem.events - shares @ problem.events)) @ problem.matrix
    heaviest = max(np.abs(pulls[1:]).max(initial=0), 1e-6)
    last, bottom = 0 if lasso else 3, -4 if problem.cases.size > problem.matrix.shape[1] else -2
    return np.asarray(heaviest * np.logspace(last, bottom, (last - bottom) * _PENALTIES_A_DECADE + 1))


def inner_folds(cases: Cases) -> list[Ints]:
    """How many of each case's individuals each fold holds out."""
    count = int(min(FOLDS, units_by_class(cases).min()))
    return list(dealt_folds(cases, count, SEED)) if count >= FEWEST_FOLDS else []


def validated_deviance(
    problem: Problem, whole: PenalisedPath, penalties: Floats, folds: list[Ints]
) -> Floats:
    """Shape (2, penalties): the held-out mean deviance and its standard error, as cv.glmnet's."""
    found, sizes = [], []
    for at, fold in enumerate(folds, 1):
        held = problem.weight * (fold / problem.cases.individuals)
        rest = FoldPath(whole, held)
        params = rest.path(penalties, _ROUGH, None, stage(problem.progress, at, len(folds) + 1))
        found.append(rest.held_deviance(params))
        sizes.append(held.sum())
    means = np.array(found)
    mean = np.average(means, axis=0, weights=sizes)
    variance = np.average((means - mean) ** 2, axis=0, weights=sizes) / (len(folds) - 1)
    return np.array([mean, np.sqrt(variance)])


def _trace(lasso: bool, problem: Problem) -> PenaltyPath:
    cases = problem.cases.ungrouped() if problem.spec.row_folds else problem.cases
    penalties, folds = penalty_grid(problem, lasso), inner_folds(cases)
    shrinker = PenalisedPath(problem.matrix, problem.events, problem.weight, lasso)
    params = shrinker.path(penalties, _ROUGH, None, stage(problem.progress, 0, len(folds) + 1))
    deviance, se = (
        validated_deviance(problem, shrinker, penalties, folds)
        if folds
        else np.full((2, len(penalties)), np.nan)
    )
    return PenaltyPath(penalties, params, deviance, se, len(folds))


def _estimate(lasso: bool, problem: Problem) -> Estimate:
    shrinker = PenalisedPath(problem.matrix, problem.events, problem.weight, lasso)
    penalty, path = problem.spec.penalty, None
    if penalty is None:
        path = _trace(lasso, problem)
        if not path.folds:
            unit = "row" if problem.cases.group is None else "group"
            raise InputError(
                f"Choosing the penalty by cross-validation needs {counted(FEWEST_FOLDS, unit)} of each "
                "outcome. Give the penalty yourself."
            )
        penalty = float(path.penalties[path.best])
        params = shrinker.path(np.array([penalty]), _EXACT, path.params[path.best])[0]
    else:
        heavier = penalty_grid(problem, lasso)[:: _PENALTIES_A_DECADE // 2]
        start = shrinker.path(np.r_[heavier[heavier > penalty], penalty], _ROUGH)[-1]
        params = shrinker.path(np.array([penalty]), _EXACT, start)[0]
    log_likelihoods = logistic_link((2 * problem.events - 1) * (problem.matrix @ params))[0]
    unknown = np.full((len(params), len(params)), np.nan)
    method = LASSO if lasso else RIDGE
    log_likelihood, notices = float(problem.weight @ log_likelihoods), tuple(_parted_groups(problem))
    return Estimate(method, params, unknown, log_likelihood, notices=notices, penalty=penalty, path=path)


def _parted_groups(problem: Problem) -> Iterator[Notice]:
    spec, column = problem.spec, problem.cases.sample_design.group_column
    if spec.row_folds and spec.penalty is None and column is not None:
        message = (
            f"This model is as it was saved, with its penalty chosen on folds that part the rows of one "
            f"{quoted(column)}, so it may overfit. A duplicate of it keeps the groups whole."
        )
        yield Notice("groups_parted", message, (column,), serious=True)


def _measures(problem: Problem, estimate: Estimate, log_odds: Floats) -> dict[str, float]:
    found = {"penalty": float(estimate.penalty or 0), "nonzero": float(np.count_nonzero(estimate.params[1:]))}
    return found | binary_measures(problem, estimate, log_odds)


def _method(name: str, summary: str, lasso: bool) -> Method:
    estimate, trace = partial(_estimate, lasso), partial(_trace, lasso)
    return Method(name, f"{name.title()} logistic", summary, estimate, _measures, penalised=True, trace=trace)


RIDGE = _method(
    "ridge", "Shrinks every coefficient, to predict well from many or correlated predictors.", False
)
LASSO = _method("lasso", "Shrinks coefficients, some of them to zero, and so picks predictors.", True)
