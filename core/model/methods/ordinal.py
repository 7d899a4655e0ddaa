"""The proportional-odds model, as R's MASS::polr: logit P(class ≤ k) = threshold k − slopes · x.

statsmodels' OrderedModel takes no weights, and its numerical Hessian needs minutes on 100,000 rows.
The slopes come first, then the thresholds.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import expit, logit

from ...arrays import Flags, Floats, Ints
from ...design.matrix import DesignColumn
from ...numerics.blockwise import blocks
from ...numerics.links import logistic_link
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

_WEIGHTED = '''
class WeightedOrderedModel(OrderedModel):
    """With the weights `w`, which statsmodels' own does not take."""

    def loglikeobs(self, b):
        return w * super().loglikeobs(b)
'''

# A class's probability is expit(upper) × expit(−lower) × (1 − exp(−gap)), where upper and lower
# are its thresholds less the linear predictor. That form loses no digits in either tail.


def _thresholds(matrix: Floats, params: Floats) -> tuple[Floats, Floats]:
    """The thresholds between −∞ and ∞, and each row's linear predictor."""
    slopes = matrix.shape[1] - 1
    return np.r_[-np.inf, params[slopes:], np.inf], matrix[:, 1:] @ params[:slopes]


def _probabilities(matrix: Floats, params: Floats) -> Floats:
    thresholds, linear = _thresholds(matrix, params)
    margins = thresholds - linear[:, None]
    return np.asarray(expit(margins[:, 1:]) * expit(-margins[:, :-1]) * -np.expm1(-np.diff(thresholds)))


def _factors(matrix: Floats, outcome: Ints, params: Floats) -> list[tuple[Floats, Floats, Floats, Floats]]:
    """Of each factor: its log, slope and curvature by case, and its argument's gradient."""
    thresholds, linear = _thresholds(matrix, params)
    marks = np.eye(len(thresholds))[:, 1:-1]
    upper = np.hstack([-matrix[:, 1:], marks[outcome + 1]])
    lower = np.hstack([matrix[:, 1:], -marks[outcome]])
    gaps = np.diff(thresholds)
    inside = -np.expm1(-gaps)
    slope = np.exp(-gaps) / inside
    return [
        (*logistic_link(thresholds[outcome + 1] - linear), upper),
        (*logistic_link(linear - thresholds[outcome]), lower),
        (np.log(inside)[outcome], slope[outcome], (slope / inside)[outcome], upper + lower),
    ]


def _point(matrix: Floats, outcome: Ints, weight: Floats, params: Floats) -> Point:
    log_likelihood, score, information = 0.0, np.zeros(len(params)), np.zeros((len(params), len(params)))
    if (np.diff(params[matrix.shape[1] - 1 :]) <= 0).any():
        # Crossed thresholds have no likelihood; a line search needs a finite floor.
        return Point(params, -1e6 * float(weight.sum()), score, information)
    for rows in blocks(len(matrix)):
        size = weight[rows]
        for log_likelihoods, slopes, curvatures, gradient in _factors(matrix[rows], outcome[rows], params):
            log_likelihood += float(size @ log_likelihoods)
            score += (size * slopes) @ gradient
            scaled = gradient * np.sqrt(size * curvatures)[:, None]
            information += scaled.T @ scaled
    return Point(params, log_likelihood, score, information)


def _newton(matrix: Floats, outcome: Ints, weight: Floats, start: Floats | None = None) -> NewtonResult:
    if start is None:
        shares = np.cumsum(np.bincount(outcome, weight))[:-1] / weight.sum()
        start = np.r_[np.zeros(matrix.shape[1] - 1), logit(shares)]
    return newton_iterations(partial(_point, matrix, outcome, weight), start, weight.min())


def _objective(problem: Problem, params: Floats) -> tuple[float, Floats]:
    point = _point(problem.matrix, problem.cases.outcome, problem.weight, params)
    return point.log_likelihood, point.score


def _gradients(problem: Problem, params: Floats) -> Floats:
    found = np.zeros((len(problem.working), len(params)), order="F")
    for rows in blocks(len(found)):
        for _, slopes, _, gradient in _factors(problem.matrix[rows], problem.cases.outcome[rows], params):
            found[rows] += gradient * slopes[:, None]
    return found


def _maps(width: int, classes: int) -> Floats:
    """To the log-odds of lying above each threshold."""
    maps = np.zeros((classes - 1, width, width + classes - 2))
    maps[:, 1:, : width - 1] = np.eye(width - 1)
    maps[:, 0, width - 1 :] = -np.eye(classes - 1)
    return maps


def _response(linear: Floats) -> tuple[Floats, Floats]:
    above, width = expit(linear), linear.shape[1]
    signs = np.eye(width + 1, width, k=-1) - np.eye(width + 1, width)
    return -np.diff(above, axis=1, prepend=1, append=0), signs * (above * (1 - above))[:, None, :]


def _layout(columns: Sequence[DesignColumn], kept: Flags, change: Floats, classes: tuple[str, ...]) -> Layout:
    cuts, thresholds = len(classes) - 1, (Parameter(None, level, below) for below, level in pairwise(classes))
    # Centring the predictors moves every threshold, as it would an intercept.
    slopes = [change[1:, 1:], np.zeros((len(change) - 1, cuts))]
    return Layout(
        (*map(Parameter, columns[1:]), *thresholds),
        np.r_[kept[1:], np.ones(cuts, bool)],
        np.block([slopes, [-np.tile(change[0, 1:], (cuts, 1)), np.eye(cuts)]]),
    )


def _parts(outcome: str, cases: Cases) -> Iterator[tuple[str, Flags, Flags]]:
    for at, name in enumerate(cases.classes[1:], 1):
        yield f"{outcome} ≥ {name}", cases.outcome >= at, np.ones(len(cases), bool)


def _r(r: RCode) -> str:
    data, cuts = r_standardised(r), len(r.model.classes) - 1
    control = f"control = list(reltol = 0, maxit = 10000, ndeps = rep(1e-6, {len(r.model.params)}))"
    r.let("model", r.fitter("MASS::polr", "Hess = TRUE", control))
    r.let("estimates", "c(coef(model), model$zeta)")
    shifts = f"cbind(rep(1, {cuts}) %x% (centre %*% rotation), diag({cuts}))"
    r_table(
        r,
        "sandwich::estfun(model)",
        r.call("rbind", f"cbind(rotation, matrix(0, {len(r.terms)}, {cuts}))", shifts),
        "cuts <- c(-Inf, tail(b, length(b) - ncol(X) + 1), Inf)",
        "z <- drop(X %*% c(0, head(b, ncol(X) - 1)))",
        "sum(w * log(pmax(plogis(cuts[y + 1] - z) - plogis(cuts[y] - z), 1e-300)))",
    )
    return f'predict(model, {data}, type = "probs")'


def _python(python: PythonCode) -> str:
    python_standardised(python)
    python.imports(SPECIAL, "from statsmodels.miscmodels.ordinal_model import OrderedModel")
    if python.weights:
        python.define(_WEIGHTED)
    kind = "WeightedOrderedModel" if python.weights else "OrderedModel"
    python.add(
        f'ordered = {kind}(y, {"Z" if python.terms else None}, distr="logit", hasconst=False)',
        'model = ordered.fit(ordered.fit(method="bfgs", maxiter=1000).params, method="newton")',
        "params = model.params",
    )
    # A step is in the gaps between the thresholds, and statsmodels' parameters are their logs.
    moved = (
        "(\n        model.model.score_obs(params + np.r_[step[: k + 1], np.log1p(step[k + 1 :])])"
        "\n        / np.r_[np.ones(k + 1), 1 + step[k + 1 :]]\n    )"
    )
    python_covariance(python, "model.model.score_obs(params)", moved)
    python.say("Back to the predictors' own units, and to thresholds from the logs of the gaps between them.")
    python.add(
        "slopes = rotation @ params[:k]",
        "cuts = ordered.transform_threshold_params(params) + centre @ slopes",
        'names = [f"{low}|{high}" for low, high in zip(classes, classes[1:])]',
        "estimates = pd.Series([*slopes, *cuts[1:-1]], [*columns, *names])",
        "change = np.zeros((len(params), len(params)))",
        "change[:k, :k], change[k:, :k] = rotation, centre @ rotation",
        "change[k:, k:] = np.tri(len(names)) * np.r_[1, np.exp(params[k + 1 :])]",
    )
    if python.model.profiled:
        python.add(
            "\ndef log_likelihood(b):",
            "    first, gaps = b[k] - centre @ b[:k], np.maximum(np.diff(b[k:]), 1e-9)",
            "    return ordered.loglike(np.r_[np.linalg.solve(rotation, b[:k]), first, np.log(gaps)])\n",
        )
    python.let("covariance", "change @ covariance @ change.T")
    python.table("log_likelihood")
    return "np.diff(special.expit(cuts - (data[columns].to_numpy(float) @ slopes)[:, None]))"


def _sql(sql: SqlCode, estimates: Floats, classes: int) -> list[str]:
    score, cuts = sql.score(0, estimates[: 1 - classes]), estimates[1 - classes :]
    below = [f"1 / (1 + {sql.exp(f'{score} - ({sql.number(cut)})')})" for cut in cuts]
    return [f"{upper}\n    - {lower}" for lower, upper in pairwise(["0", *below, "1"])]


ORDINAL: Method = Method(
    name="ordinal",
    label="Ordinal",
    summary="For three classes or more that run from low to high. One odds ratio a predictor.",
    place=60,
    estimate=lambda problem: class_estimate(ORDINAL, _newton, problem),
    scale=LOG_ODDS,
    classes=Classes(
        ordered=True,
        probabilities=_probabilities,
        maps=_maps,
        response=_response,
        layout=_layout,
        parts=_parts,
        sql=_sql,
    ),
    accepts=ACCEPTS | {"brant"},
    words=Words(
        fitted="A proportional-odds logistic regression was fitted by {likelihood}",
        reading="An odds ratio above 1 favours the higher classes.",
        checked="a yes/no logistic model for each cut of the scale",
        refusals=refusals("an ordinal model"),
    ),
    measure=class_measures,
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    objective=_objective,
    gradients=_gradients,
    information=lambda *cases_and_params: _point(*cases_and_params).information,
    maximum=lambda matrix, cases: _newton(matrix, cases.outcome, cases.weight).last.log_likelihood,
    r=Program(_r, takes_formula=True, rescales=True, worst_condition=WORST_CONDITION, most_flatness=AWKWARD),
    python=Program(_python, worst_condition=WORST_CONDITION, most_flatness=AWKWARD),
)
