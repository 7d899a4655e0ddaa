"""Multinomial logistic regression: each class against the first, as R's nnet::multinom.

The coefficients run class by class.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax, softmax

from ...arrays import Flags, Floats, Ints
from ...design.matrix import DesignColumn
from ...numerics.blockwise import blocks
from ...numerics.newton import NewtonResult, Point, newton_iterations
from ...table.cases import Cases
from ..code import Program, PythonCode, RCode, SqlCode
from ..method import CATEGORICAL, Classes, Method, Problem, Words
from ..parameters import Layout, Parameter
from ..scale import LOG_ODDS
from .binary import AWKWARD, SPECIAL
from .classes import (
    ACCEPTS,
    WORST_CONDITION,
    class_estimate,
    class_measures,
    python_covariance,
    python_standardised,
    r_standardised,
    r_table,
    refusals,
)
from .library import by_statsmodels, multinomial_model

_FAR_LOG_ODDS = 300  # a search that passes twice as far overflows
_FAR = '''
class FarMNLogit(sm.MNLogit):
    """For a row so far out that statsmodels' own probabilities overflow."""

    def cdf(self, z):
        return special.softmax(np.c_[np.zeros(len(z)), z], axis=1).clip(1e-300)
'''
_WEIGHTED = '''
class WeightedMNLogit({base}):
    """With the weights `w`, which statsmodels' own does not take."""

    def loglike(self, b):
        return w @ self.loglikeobs(b).sum(axis=1)

    def score(self, b):
        return w @ self.score_obs(b)

    def hessian(self, b):
        return approx_fprime(b, self.score, centered=True)
'''


def _log_probabilities(matrix: Floats, params: Floats) -> Floats:
    against_base = matrix @ params.reshape(-1, matrix.shape[1]).T
    return np.asarray(log_softmax(np.column_stack([np.zeros(len(matrix)), against_base]), axis=1))


def _fitted(matrix: Floats, outcome: Ints, params: Floats) -> tuple[Floats, Floats, Floats]:
    """Each case's log-likelihood; and for the classes after the base, its probabilities and residuals."""
    logs = _log_probabilities(matrix, params)
    probabilities = np.exp(logs[:, 1:])
    residuals = (outcome[:, None] == np.arange(1, logs.shape[1])) - probabilities
    return logs[np.arange(len(logs)), outcome], probabilities, residuals


def _by_class(matrix: Floats, factors: Floats) -> Floats:
    return (factors[:, :, None] * matrix[:, None, :]).reshape(len(matrix), -1)


def _point(matrix: Floats, outcome: Ints, weight: Floats, params: Floats) -> Point:
    log_likelihood, score, information = 0.0, np.zeros(len(params)), np.zeros((len(params), len(params)))
    for rows in blocks(len(matrix)):
        block, size = matrix[rows], weight[rows, None]
        log_likelihoods, probabilities, residuals = _fitted(block, outcome[rows], params)
        log_likelihood += float(weight[rows] @ log_likelihoods)
        score += ((size * residuals).T @ block).ravel()
        size = size * (log_likelihoods < 0)[:, None]  # a certain row adds nothing below but rounding
        scaled = _by_class(block, probabilities * np.sqrt(size))
        own = np.split(scaled.T @ (block * np.sqrt(size)), probabilities.shape[1])
        information += block_diag(*own) - scaled.T @ scaled
    return Point(params, log_likelihood, score, information)


def _newton(matrix: Floats, outcome: Ints, weight: Floats, start: Floats | None = None) -> NewtonResult:
    if start is None:
        totals = np.bincount(outcome, weight)
        start = np.outer(np.log(totals[1:] / totals[0]), np.eye(1, matrix.shape[1])).ravel()
    return newton_iterations(partial(_point, matrix, outcome, weight), start, weight.min())


def _objective(problem: Problem, params: Floats) -> tuple[float, Floats]:
    log_likelihoods, _, residuals = _fitted(problem.matrix, problem.cases.outcome, params)
    return float(problem.weight @ log_likelihoods), ((residuals.T * problem.weight) @ problem.matrix).ravel()


def _gradients(problem: Problem, params: Floats) -> Floats:
    return _by_class(problem.matrix, _fitted(problem.matrix, problem.cases.outcome, params)[2])


def _response(linear: Floats) -> tuple[Floats, Floats]:
    rows, width = linear.shape
    probability = softmax(np.column_stack([np.zeros(rows), linear]), axis=1)
    return probability, probability[:, :, None] * (np.eye(width + 1, width, k=-1) - probability[:, None, 1:])


def _layout(columns: Sequence[DesignColumn], kept: Flags, change: Floats, classes: tuple[str, ...]) -> Layout:
    contrasts = (Parameter(column, level, classes[0]) for level in classes[1:] for column in columns)
    return Layout(
        tuple(contrasts), np.tile(kept, len(classes) - 1), block_diag(*[change] * (len(classes) - 1))
    )


def _parts(outcome: str, cases: Cases) -> Iterator[tuple[str, Flags, Flags]]:
    for at, name in enumerate(cases.classes[1:], 1):
        yield (
            f"{outcome} = {name} vs {cases.classes[0]}",
            cases.outcome == at,
            np.isin(cases.outcome, (0, at)),
        )


def _r(r: RCode) -> str:
    data, room = r_standardised(r), "MaxNWts = 10000" * (len(r.model.params) > 300)
    r.let(
        "model",
        r.fitter("nnet::multinom", "Hess = TRUE", "reltol = 0", "maxit = 10000", "trace = FALSE", room),
    )
    r.let("estimates", "setNames(c(t(coef(model))), rownames(vcov(model)))")
    r_table(
        r,
        "do.call(cbind, lapply(2:max(y), function(k) X * w * residuals(model)[, k]))",
        f"diag({len(r.model.classes) - 1}) %x% rbind(c(1, -centre %*% rotation), cbind(0, rotation))",
        "z <- cbind(0, X %*% matrix(b, ncol(X)))",
        "sum(w * (z[cbind(seq_along(y), y)] - log(rowSums(exp(z)))))",
    )
    return f'predict(model, {data}, type = "probs")'


def _python(python: PythonCode) -> str:
    python_standardised(python)
    python.imports("import statsmodels.api as sm", SPECIAL)
    kind, model = "sm.MNLogit", python.model
    if _log_probabilities(model.problem.matrix, model.estimate.params).min() < -_FAR_LOG_ODDS:
        python.define(_FAR)
        kind = "FarMNLogit"
    if python.weights:
        python.imports("from statsmodels.tools.numdiff import approx_fprime")
        python.define(_WEIGHTED.format(base=kind))
        kind = "WeightedMNLogit"
    python.let("model", f"{kind}(y, np.c_[np.ones(len(y)), Z]).fit(maxiter=200)")
    python.let("params", 'model.params.ravel("F")')
    scores = "model.model.score_obs(params{})" + " * w[:, None]" * bool(python.weights)
    python_covariance(python, scores.format(""), scores.format(" + step"))
    python.say("Back to the predictors' own units.")
    python.add(
        "each = np.vstack([np.r_[1, -centre @ rotation], np.c_[np.zeros(k), rotation]])",
        "change = np.kron(np.eye(len(classes) - 1), each)",
        'names = pd.MultiIndex.from_product([classes[1:], ["Intercept", *columns]])',
        "estimates = pd.Series(change @ params, names)",
    )
    if python.model.profiled:
        python.add("\ndef log_likelihood(b):", "    return model.model.loglike(np.linalg.solve(change, b))\n")
    python.let("covariance", "change @ covariance @ change.T")
    python.table("log_likelihood")
    python.let("rows", "np.c_[np.ones(len(data)), (data[columns].to_numpy(float) - centre) @ rotation]")
    return "special.softmax(np.c_[np.zeros(len(data)), rows @ model.params], axis=1)"


def _sql(sql: SqlCode, estimates: Floats, classes: int) -> list[str]:
    scores = ["0", *(sql.score(row[0], row[1:]) for row in estimates.reshape(classes - 1, -1))]
    return [
        "1 / (1 + " + "\n    + ".join(sql.exp(f"{other} - {own}") for other in scores if other != own) + ")"
        for own in scores
    ]


MULTINOMIAL: Method = Method(
    name="multinomial",
    label="Multinomial",
    summary="For three classes or more, in no order. Compares each class with the first.",
    place=50,
    estimate=lambda problem: by_statsmodels(
        problem, class_estimate(MULTINOMIAL, _newton, problem), multinomial_model
    ),
    scale=LOG_ODDS,
    classes=Classes(
        ordered=False,
        probabilities=lambda matrix, params: np.exp(_log_probabilities(matrix, params)),
        maps=lambda width, classes: np.eye(width * (classes - 1)).reshape(classes - 1, width, -1),
        response=_response,
        layout=_layout,
        parts=_parts,
        sql=_sql,
    ),
    accepts=ACCEPTS,
    words=Words(
        fitted="A multinomial logistic regression was fitted by {likelihood}",
        checked="a yes/no logistic model for each class against the first",
        refusals=refusals("a multinomial model"),
    ),
    measure=class_measures,
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    objective=_objective,
    gradients=_gradients,
    information=lambda *cases_and_params: _point(*cases_and_params).information,
    maximum=lambda matrix, cases: _newton(matrix, cases.outcome, cases.weight).last.log_likelihood,
    r=Program(_r, takes_formula=True, rescales=True, worst_condition=WORST_CONDITION, most_flatness=AWKWARD),
    python=Program(_python, worst_condition=WORST_CONDITION, most_flatness=1e10),
)
