"""Ridge and lasso on glmnet's scale, with the penalty chosen by cross-validation unless given."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import expit

from ...arrays import Floats, Ints
from ...design.basis import standardise_all
from ...design.matrix import MOST_COEFFICIENTS
from ...errors import InputError, Notice, counted, quoted
from ...jobs import stage
from ...numerics.proximal import FoldPath, PenalisedPath
from ...table.cases import Cases
from ...table.reading.limits import MOST_COLUMNS
from ...table.resampling import dealt_folds, units_by_class
from ..code import Code, Program, PythonCode, RCode
from ..measures import binary_measures
from ..method import Estimate, Method, PenaltyPath, Problem, Words
from ..options import ANY_ROWS
from ..scale import LOG_ODDS
from .binary import FROM_ESTIMATES, logistic_log_likelihood
from .logit import LOGIT

FOLDS, FEWEST_FOLDS, SEED = 10, 3, 1
_PENALTIES_A_DECADE = 10
_EXACT, _ROUGH = 1e-7, 1e-2  # the last step's size; the error left is about its square


def penalty_grid(problem: Problem, lasso: bool) -> Floats:
    """From where the slopes vanish to where the penalty hardly matters, with glmnet's ends."""
    shares = problem.weight / problem.weight.sum()
    pulls = (shares * (problem.events - shares @ problem.events)) @ problem.matrix
    heaviest = max(np.abs(pulls[1:]).max(initial=0), 1e-6)
    last, bottom = 0 if lasso else 3, -4 if problem.cases.size > problem.working.shape[1] else -2
    return np.asarray(heaviest * np.logspace(last, bottom, (last - bottom) * _PENALTIES_A_DECADE + 1))


def inner_folds(cases: Cases, shuffles: bool = False) -> list[Ints]:
    """How many of each case's individuals each fold holds out."""
    count = min(FOLDS, int(units_by_class(cases).min()))
    return list(dealt_folds(cases, count, SEED, shuffles)) if count >= FEWEST_FOLDS else []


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
    penalties, folds = penalty_grid(problem, lasso), inner_folds(cases, problem.spec.shuffles)
    solver = PenalisedPath(problem.matrix, problem.events, problem.weight, lasso)
    params = solver.path(penalties, _ROUGH, None, stage(problem.progress, 0, len(folds) + 1))
    deviance, se = (
        validated_deviance(problem, solver, penalties, folds)
        if folds
        else np.full((2, len(penalties)), np.nan)
    )
    return PenaltyPath(penalties, params, deviance, se, len(folds))


def _estimate(lasso: bool, problem: Problem) -> Estimate:
    solver = PenalisedPath(problem.matrix, problem.events, problem.weight, lasso)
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
        params = solver.path(np.array([penalty]), _EXACT, path.params[path.best])[0]
    else:
        heavier = penalty_grid(problem, lasso)[:: _PENALTIES_A_DECADE // 2]
        start = solver.path(np.r_[heavier[heavier > penalty], penalty], _ROUGH)[-1]
        params = solver.path(np.array([penalty]), _EXACT, start)[0]
    log_likelihood = logistic_log_likelihood(problem, problem.matrix @ params)
    unknown = np.broadcast_to(np.nan, (len(params), len(params)))
    method, notices = LASSO if lasso else RIDGE, tuple(_parted_groups(problem))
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


def _refuse_non_unique(code: Code) -> None:
    """A lasso has one solution if the columns that pull as hard as the penalty are independent."""
    problem, estimate = code.model.problem, code.model.estimate
    residuals = problem.events - expit(problem.matrix @ estimate.params)
    pulls = np.abs((problem.weight * residuals) @ problem.matrix) / problem.weight.sum()
    active = problem.matrix[:, pulls > (estimate.penalty or 0) * (1 - 1e-6)]
    if active.size and np.linalg.matrix_rank(active.T @ active, rtol=1e-12) < active.shape[1]:
        raise InputError(
            "Some predictors repeat others exactly, so the lasso can share their effect in many ways, and "
            f"{code.language} could choose another. Remove the repeats."
        )


def _r(lasso: bool, r: RCode) -> str:
    if lasso:
        _refuse_non_unique(r)
    if r.terms:
        _glmnet(lasso, r)
    else:
        r.let("estimates", f'c("(Intercept)" = qlogis({r.event_share()}))')
    r.shift()
    r.add("estimates")
    return (
        f"plogis({'drop(cbind(1, as.matrix(data[columns])) %*% estimates)' if r.terms else 'estimates[[1]]'})"
    )


def _glmnet(lasso: bool, r: RCode) -> None:
    spare, events, matrix = len(r.terms) == 1, r.column(r.response), f"as.matrix({r.rows}[columns])"
    r.list_columns()
    if spare:
        r.add("# glmnet wants two columns, and one of zeros changes nothing.")
    arguments = (
        f"cbind({matrix}, 0)" if spare else matrix,
        f"cbind({r.column(r.trials)} - {events}, {events})" if r.trials else events,
        'family = "binomial"',
        r.weights and f"weights = {r.column(r.weights)}",
        f"alpha = {int(lasso)}",
        f"lambda = {r.number(r.model.estimate.penalty or 0)}",
    )
    r.let("model", r.call("glmnet::glmnet", *arguments, "thresh = 1e-22", "maxit = 1e7"))
    r.let("estimates", f"coef(model)[{'1:2' if spare else ''}, 1]")


def _python(lasso: bool, python: PythonCode) -> str:
    if lasso:
        _refuse_non_unique(python)
    python.arrays()
    if python.terms:
        _scikit_learn(lasso, python)
    else:
        python.let("estimates", 'pd.Series({"Intercept": special.logit(np.average(y, weights=w))})')
    python.shift()
    python.add("print(estimates)")
    return FROM_ESTIMATES if python.terms else "special.expit(estimates.iloc[0])"


def _scikit_learn(lasso: bool, python: PythonCode) -> None:
    python.imports("from sklearn.linear_model import LogisticRegression")
    solver = (
        ("l1_ratio=1", 'solver="saga"', "tol=1e-12", "max_iter=1_000_000", "random_state=1")
        if lasso
        else ("l1_ratio=0", 'solver="newton-cholesky"', "tol=1e-12", "max_iter=1000")
    )
    python.add(
        f"X = {python.rows}[columns]",
        "centre = np.average(X, axis=0, weights=w)",
        "size = np.sqrt(np.average((X - centre) ** 2, axis=0, weights=w))",
        f"penalty = {python.number(python.model.estimate.penalty or 0)}  # on the scale of R's glmnet",
        f"model = {python.call('LogisticRegression', 'C=1 / (penalty * len(w))', *solver)}",
        "model.fit((X - centre) / size, y, sample_weight=w / w.mean())",
        "slopes = model.coef_[0] / size",
        'estimates = pd.Series([model.intercept_[0] - centre @ slopes, *slopes], ["Intercept", *columns])',
    )


def _method(name: str, summary: str, lasso: bool) -> Method:
    label = f"{name.title()} logistic"
    return Method(
        name=name,
        label=label,
        summary=summary,
        place=40 + lasso,
        estimate=partial(_estimate, lasso),
        scale=LOG_ODDS,
        # Groups shape the folds, and the intervals of its performance.
        accepts=ANY_ROWS
        | {"penalty", "sampling", "trials", "groups", "prevalence", "margins", "diagnostics"},
        words=Words(
            fitted=f"A logistic regression was fitted with a {name} penalty",
            checked="the same terms fitted without the penalty, which would itself look like misfit",
            no_errors=f"{label} estimates are shrunk, so they have no standard errors or p-values.",
            no_likelihood=f"{label} does not maximise the likelihood, so it has no AIC or "
            "likelihood-ratio test.",
            unranked="a penalised model has no AIC",
            refusals={"imputation": f"{label} estimates have no standard errors to pool over imputations."},
        ),
        basis=lambda matrix, cases: standardise_all(matrix, cases.weight),
        most_coefficients=MOST_COLUMNS if lasso else MOST_COEFFICIENTS,
        measure=_measures,
        penalised=True,
        trace=partial(_trace, lasso),
        checked_as=LOGIT,
        r=Program(partial(_r, lasso)),
        python=Program(partial(_python, lasso)),
    )


RIDGE = _method(
    "ridge", "Shrinks every coefficient, to predict well from many or correlated predictors.", False
)
LASSO = _method("lasso", "Shrinks coefficients, some of them to zero, and so picks predictors.", True)
