"""Probit regression. Errors come from the observed information, as Stata's do."""

from functools import partial

from scipy.special import ndtr, ndtri_exp

from ...numerics.links import normal_density, probit_link
from ...numerics.newton import newton
from ..code import Program, PythonCode, RCode, SqlCode
from ..measures import binary_measures
from ..method import CATEGORICAL, Estimate, Method, Problem, Words
from ..options import ANY_ROWS, ANY_TERMS, SANDWICH, no_prevalence
from ..scale import Latent, Scale
from ..uncertainty.sandwich import errors_kind
from .binary import (
    binary_gradients,
    binary_information,
    binary_maximum,
    binary_objective,
    needs_glm,
    python_table,
    r_log_likelihood,
)
from .library import by_statsmodels, probit_model
from .logit import without_maximum

_OBSERVED = "The covariance from the observed information."
# Abramowitz and Stegun 26.2.17: the normal tail to 7.5e-8, since neither database has it.
_TAIL_STEP = 0.2316419
_TAIL = (0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.matrix, problem.events, problem.weight, problem.start, link=probit_link)
    if not solution.converged:
        # Whether data are separated does not depend on the link.
        return without_maximum(problem, newton(problem.matrix, problem.events, problem.weight, problem.start))
    last = solution.last
    own = Estimate(PROBIT, last.params, last.covariance, last.log_likelihood, solution.steps)
    return by_statsmodels(problem, own, probit_model)


def _r(r: RCode) -> str:
    r.let("model", r.fitter("glm", "epsilon = 1e-15", "maxit = 200", family=f'{r.binomial}("probit")'))
    r.let("estimates", "coef(model)")
    if r.model.has_errors:
        r.glm_arrays()
        r.say(_OBSERVED)
        r.add(
            "z <- predict(model)",
            "up <- exp(dnorm(z, log = TRUE) - pnorm(z, log.p = TRUE))",
            "down <- exp(dnorm(z, log = TRUE) - pnorm(-z, log.p = TRUE))",
            "curvature <- w * (y * up * (up + z) + (1 - y) * down * (down - z))",
            "covariance <- chol2inv(chol(crossprod(X * sqrt(curvature))))",
        )
    if r.model.robust:
        leverage = " / (1 - hatvalues(model))" * (errors_kind(r.model.spec) == "HC3")
        r.sandwich(
            f"X * w * (y * up - (1 - y) * down){leverage}",
            "crossprod((X * sqrt(curvature))[rows, , drop = FALSE] %*% root)",
        )
    r.table(*r_log_likelihood("pnorm"))
    return 'predict(model, data, type = "response")'


def _python(python: PythonCode) -> str:
    if needs_glm(python):
        python.let("model", python.glm("Probit"))
        python.say(_OBSERVED)  # GLM's own is from the expected
        python_table(python, "stats.norm", "np.linalg.inv(-model.model.hessian(estimates.to_numpy()))")
    else:
        python.let("model", python.fitter("smf.probit") + ".fit()")
        if not python.summary():
            python_table(python, "stats.norm", "model.cov_params()")
    return "model.predict(data)"


def _sql(sql: SqlCode, score: str) -> str:
    sql.say("The normal curve's tail, to within 0.0000001")
    z = sql.made("z", f"CASE WHEN ABS({score}) > 30 THEN 30 ELSE ABS({score}) END")
    t = sql.made("t", f"1 / (1 + {_TAIL_STEP} * {z})")
    series = sql.weighted_sum((b, f"POWER({t}, {at})") for at, b in enumerate(_TAIL, 1))
    tail = sql.made("tail", f"EXP(-{z} * {z} / 2) / SQRT(2 * PI())\n    * ({series})")
    return f"CASE WHEN {score} > 0 THEN 1 - {tail} ELSE {tail} END"


PROBIT = Method(
    name="probit",
    label="Probit",
    summary="Like logistic, with the normal curve. Common in economics; gives no odds ratios.",
    place=20,
    estimate=_estimate,
    scale=Scale("z-score", ndtr, normal_density, "Φ({})", _sql, Latent(probit_link, 1, ndtri_exp)),
    accepts=ANY_ROWS
    | ANY_TERMS
    | SANDWICH
    | {"imputation", "trials", "wald", "profile", "HC3", "margins", "diagnostics"},
    words=Words(
        fitted="A probit regression was fitted by {likelihood}",
        refusals={"prevalence": no_prevalence("a probit model")},
    ),
    measure=binary_measures,
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    objective=partial(binary_objective, probit_link),
    gradients=partial(binary_gradients, probit_link),
    information=partial(binary_information, probit_link),
    maximum=partial(binary_maximum, probit_link),
    r=Program(_r, takes_formula=True, worst_condition=1e7),
    python=Program(_python, takes_formula=True, worst_condition=1e7),
)
