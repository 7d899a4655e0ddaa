"""Firth's penalised likelihood, with profile intervals and tests as in R's logistf.

The estimate is the highest maximum, where logistf stops at the nearest.
firthmodels stalls before full precision on wide separated tables, and cannot profile the
intercept of a centred design, so the search is our own. The tests compare the two.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...numerics.firth import firth_point, nearest_maximum
from ...numerics.firth_maxima import always_searched, held_search, is_well_determined, other_maximum
from ...numerics.firth_surfaces import firth_surfaces
from ...numerics.newton import newton
from ...numerics.profile import Higher
from ...numerics.profile_batch import Surfaces
from ...numerics.subspaces import newton_in_subspaces
from ..code import Program, PythonCode, RCode
from ..measures import binary_measures
from ..method import CATEGORICAL, Estimate, Method, Problem, Words
from ..options import ANY_ROWS, ANY_TERMS
from ..scale import LOG_ODDS
from ..separation import PerfectPrediction, find_separation
from .binary import FROM_ESTIMATES, STATS, r_log_likelihood

_COVARIANCE = "The covariance as R's logistf has it, with each row's leverage added to its weight."


def _penalised(problem: Problem, params: Floats) -> tuple[float, Floats]:
    point = firth_point(problem.working, problem.events, problem.cases.weight, params)
    return point.value, point.gradient


def _other_maxima(problem: Problem, estimate: Estimate) -> Higher | None:
    rows = problem.working, problem.events, problem.cases.weight
    return held_search(*rows, estimate.params, estimate.covariance, estimate.several_maxima)


def _surfaces(problem: Problem, estimate: Estimate, axes: Floats) -> Surfaces | None:
    if always_searched(problem.working, estimate.several_maxima):
        return None
    return firth_surfaces(problem.working, problem.events, problem.cases.weight, estimate.params, axes)


def firth_estimate(problem: Problem, log_likelihood: float, separation: PerfectPrediction | None) -> Estimate:
    """`log_likelihood` is the ordinary one, at its maximum or supremum."""
    rows, axes = (problem.working, problem.events, problem.cases.weight), np.eye(problem.working.shape[1])
    start, several = np.zeros(len(axes)) if problem.start is None else problem.start, False
    params, covariance, steps = nearest_maximum(*rows, start)
    while not is_well_determined(problem.working, covariance) and (
        other := other_maximum(*rows, params, axes)
    ):
        several = True
        if other.gain <= 0:
            break
        try:
            point, spread, more = nearest_maximum(*rows, other.params)
        except InputError:  # too far out to be more than rounding
            break
        if _penalised(problem, point)[0] <= _penalised(problem, params)[0] + 1e-7:
            break
        params, covariance, steps = point, spread, steps + more
    return Estimate(
        FIRTH,
        params,
        covariance,
        log_likelihood,
        steps,
        has_maximum=separation is None,
        separated_completely=bool(separation and separation.complete),
        notices=(separation.notice(),) if separation else (),
        several_maxima=several,
    )


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.working, problem.events, problem.cases.weight, problem.start)
    separation = None if solution.converged else find_separation(problem, solution)
    value = separation.log_likelihood if separation else solution.last.log_likelihood
    return replace(firth_estimate(problem, value, separation), has_maximum=solution.converged)


def _r(r: RCode) -> str:
    options = ("method = brglm2::brglmFit", 'type = "AS_mean"', "epsilon = 1e-10", "maxit = 1000")
    start = r.start()
    # Whole steps overshoot, and then run away, where a level has only a row or two.
    r.let("model", r.fitter("glm", *options, "slowit = 0.5", start and f"start = {start}", family="binomial"))
    r.let("estimates", "coef(model)")
    if r.model.has_errors:
        r.glm_arrays()
        r.say(_COVARIANCE)
        r.add(
            "spread <- dlogis(predict(model))",
            "leverage <- rowSums(qr.Q(qr(X * sqrt(w * spread), LAPACK = TRUE))^2)",
            "covariance <- chol2inv(chol(crossprod(X * sqrt((w + leverage) * spread))))",
        )
    penalty = " +\n    max(determinant(crossprod(X * sqrt(w * dlogis(z))))$modulus / 2, -1e4)"
    r.table(*r_log_likelihood("plogis", penalty))
    return r.glm_probability()


def _python(python: PythonCode) -> str:
    python.imports("from firthmodels import FirthLogisticRegression", STATS)
    python.arrays()
    options = ("fit_intercept=False", "max_iter=1000", "max_step=1000", "gtol=1e-9", "xtol=1e-9")
    python.add(
        f"X = np.column_stack([np.ones(len(y)), {python.rows}[columns]])",
        "size = np.sqrt((X**2).mean(axis=0))  # the search works best on columns of one size",
        f"model = {python.call('FirthLogisticRegression', *options)}",
    )
    start = python.start()
    python.add(
        f"model.fit(X / size, y, sample_weight=w{start and f', offset=X @ {start}'})",
        f'estimates = pd.Series({start and f"{start} + "}model.coef_ / size, ["Intercept", *columns])',
    )
    python.say(_COVARIANCE)
    python.add(
        "spread = stats.logistic.pdf(X @ estimates.to_numpy())",
        "leverage = (np.linalg.qr(X * np.sqrt(w * spread)[:, None])[0] ** 2).sum(axis=1)",
        "covariance = np.linalg.inv(X.T * ((w + leverage) * spread) @ X)",
        "\ndef log_likelihood(b):",
        "    z = X @ b",
        "    penalty = np.linalg.slogdet(X.T * (w * special.expit(z) * special.expit(-z)) @ X)[1] / 2",
        "    return w @ special.log_expit(np.where(y, z, -z)) + max(penalty, -1e4)\n",
        "def gradient(b):",
        "    p = special.expit(X @ b)",
        "    leverage = (np.linalg.qr(X * np.sqrt(w * p * (1 - p))[:, None])[0] ** 2).sum(axis=1)",
        "    return (w * (np.asarray(y) - p) + leverage * (0.5 - p)) @ X\n",
    )
    python.table("log_likelihood", "gradient")
    return FROM_ESTIMATES


_NOT_ROBUST = "errors do not apply: a Firth logistic model has its own profile intervals and tests."
FIRTH = Method(
    name="firth",
    label="Firth logistic",
    summary="For few events or small samples: less biased, and finite even when a predictor separates.",
    place=30,
    estimate=_estimate,
    scale=LOG_ODDS,
    accepts=ANY_ROWS | ANY_TERMS | {"trials", "prevalence", "profile", "margins", "diagnostics"},
    words=Words(
        model="a Firth logistic model",
        fitted="A logistic regression was fitted by Firth's penalised likelihood",
        measures="Log-likelihood, deviance, AIC and BIC are those of the ordinary likelihood at its maximum "
        "or supremum.",
        refusals={
            "sampling": "Firth's method needs a true likelihood, which sampling weights do not give.",
            "imputation": "Firth's profile intervals cannot be pooled over imputations.",
            "wald": "Wald intervals do not apply to Firth logistic estimates.",
            "groups": f"Clustered {_NOT_ROBUST}",
            "HC0": f"Robust {_NOT_ROBUST}",
            "HC1": f"Robust {_NOT_ROBUST}",
            "HC3": f"Robust {_NOT_ROBUST}",
        },
    ),
    measure=binary_measures,
    likelihood=CATEGORICAL,
    term_test="profile",
    objective=_penalised,
    other_maxima=_other_maxima,
    surfaces=_surfaces,
    penalised=True,
    maxima=newton_in_subspaces,  # its log-likelihood is the ordinary one
    r=Program(_r, takes_formula=True, worst_condition=1e5),
    python=Program(_python, worst_condition=1e5),
)
