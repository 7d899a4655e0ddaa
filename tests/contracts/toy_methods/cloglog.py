"""A whole method in one module: complementary log-log regression, whose curve is not symmetric."""

import numpy as np

from core.errors import InputError
from core.model.code import Program
from core.model.measures import likelihood_measures
from core.model.method import CATEGORICAL, Estimate, Method, Words
from core.model.options import ANY_ROWS, ANY_TERMS
from core.model.scale import Scale
from core.numerics.newton import Point, newton_iterations

SCALE = Scale(
    "log hazard",
    probability=lambda linear: -np.expm1(-np.exp(linear)),
    slope=lambda linear: np.exp(linear - np.exp(linear)),
    formula="1 − exp(−exp({}))",
    sql=lambda sql, score: f"1 - {sql.exp(f'-{sql.exp(score)}')}",
)


def _estimate(problem):
    matrix, events, weight = problem.matrix, problem.events, problem.weight

    def point(params):
        """With the expected information, as glm has it."""
        hazard = np.exp(matrix @ params)
        chance = -np.expm1(-hazard)
        log_likelihood = weight @ np.where(events, np.log(chance), -hazard)
        score = (weight * (events - chance) * hazard / chance) @ matrix
        return Point(
            params, log_likelihood, score, matrix.T * (weight * hazard**2 * np.exp(-hazard) / chance) @ matrix
        )

    solution = newton_iterations(point, np.zeros(matrix.shape[1]), weight.min())
    if not solution.converged:
        raise InputError("This model has no finite estimates.")
    return Estimate(CLOGLOG, solution.last.params, solution.last.covariance, solution.last.log_likelihood)


def _r(r):
    r.let("model", r.fitter("glm", "epsilon = 1e-14", family='binomial("cloglog")'))
    r.glm_table()
    return r.glm_probability()


def _python(python):
    python.let("model", python.glm("CLogLog"))
    if not python.summary():
        python.let("estimates", "model.params")
        python.table()
    return "model.predict(data)"


CLOGLOG = Method(
    name="cloglog",
    label="Complementary log-log",
    summary="For events that build up over a fixed time.",
    estimate=_estimate,
    scale=SCALE,
    accepts=ANY_ROWS | ANY_TERMS | {"wald", "trials", "margins"},
    words=Words(fitted="A complementary log-log regression was fitted by {likelihood}"),
    measure=lambda problem, estimate, linear: likelihood_measures(problem, estimate),
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    r=Program(_r, takes_formula=True),
    python=Program(_python, takes_formula=True),
)
