"""The linear probability model: least squares on a 0/1 outcome."""

import numpy as np
from scipy.special import fdtrc

from ...arrays import Floats, share
from ...errors import InputError
from ...jobs import checkpoint
from ...numerics.blockwise import triangle_of, weighted_products
from ..code import Program, PythonCode, RCode
from ..measures import information_criteria, residual_quartiles
from ..method import Estimate, Method, Problem, Words
from ..options import ANY_ROWS, ANY_TERMS, SANDWICH, no_prevalence, no_trials
from ..scale import Scale
from .binary import AWKWARD
from .library import least_squares_model, suits_statsmodels


def _least_squares(problem: Problem) -> tuple[Floats, Floats, float, str]:
    """The coefficients, the inverse of X'WX, the residual sum of squares, and the library's class."""
    if suits_statsmodels(problem, problem.working.shape[1]):
        checkpoint()
        model = least_squares_model(problem)
        fitted = model.fit()
        return fitted.params, fitted.normalized_cov_params, float(fitted.ssr), type(model).__name__
    rows = np.column_stack([problem.matrix, problem.events])
    rows *= np.sqrt(problem.weight)[:, None]
    # With the outcome as the last column, the corner is the root of the residual sum of squares.
    triangle = triangle_of(rows)
    inverse = np.asarray(np.linalg.inv(triangle[:-1, :-1]), float)
    return inverse @ triangle[:-1, -1], inverse @ inverse.T, triangle[-1, -1] ** 2, ""


def _estimate(problem: Problem) -> Estimate:
    params, bread, unexplained, library = _least_squares(problem)
    # WLS would count rows, where a frequency stands for many.
    n = problem.cases.size
    df = n - len(params)
    if unexplained < 1e-20 * n:
        raise InputError(
            "The predictors reproduce the outcome exactly, so a linear model has no error to test "
            f"against. One of them gives “{problem.spec.outcome}” away: remove it."
        )
    log_likelihood = float(-n / 2 * (np.log(2 * np.pi * unexplained / n) + 1))
    return Estimate(
        LINEAR, params, bread * unexplained / df, log_likelihood, df=df, bread=bread, library=library
    )


def _measures(problem: Problem, estimate: Estimate, fitted: Floats) -> dict[str, float]:
    weight, residuals = problem.weight, problem.events - fitted
    n, slopes = weight.sum(), problem.working.shape[1] - 1
    df = problem.cases.size - slopes - 1  # clusters give the estimate fewer
    unexplained, total = weight @ residuals**2, np.bincount(problem.cases.outcome, weight).prod() / n
    explained = max(total - unexplained, 0) if slopes else 0.0
    f_statistic = share(explained, slopes) / (unexplained / df)
    return {
        # The error variance is a parameter too, as in R.
        **information_criteria(estimate.log_likelihood, slopes + 2, n),
        "df_residual": df,
        "r2": explained / total,
        "r2_adjusted": 1 - (1 - explained / total) * (n - 1) / df,
        "sigma": np.sqrt(unexplained / df),
        "f_statistic": f_statistic,
        "f_df": slopes,
        "f_p": fdtrc(slopes, df, f_statistic),
        **residual_quartiles(residuals, weight),
    }


def _gradients(problem: Problem, params: Floats) -> Floats:
    return np.asarray(problem.matrix * (problem.events - problem.matrix @ params)[:, None])


def _r(r: RCode) -> str:
    lm = r.fitter("lm", "tol = 1e-11" * (r.condition_number > AWKWARD))
    r.let("model", r.svyglm() if r.is_survey else lm)
    r.glm_table()
    return r.glm_probability()


def _python(python: PythonCode) -> str:
    weights = python.weights and f"weights={python.weight_column()}"
    solver = python.call(".fit", 'method="qr"' * (python.condition_number > AWKWARD))
    python.let("model", python.fitter("smf.wls" if weights else "smf.ols", weights) + solver)
    if not python.summary():
        python.let("estimates", "model.params.copy()")
        python.let("covariance", "model.normalized_cov_params")
        if python.model.robust:
            rows = "model.model.wexog"
            scores = rows + " * np.asarray(model.wresid{})[:, None]"
            python.sandwich(scores.format(""), scores.format(f" - {rows} @ step"), rows)
        python.table()
    return "model.predict(data)"


_NAME = "a linear probability model"
LINEAR = Method(
    name="linear",
    label="Linear probability",
    summary="A straight line through the 0s and 1s. Easy to read, but it can leave the range 0 to 1.",
    place=10,
    estimate=_estimate,
    scale=Scale(
        "probability",
        np.asarray,
        np.ones_like,
        "{}",
        sql=lambda sql, score: score,
        bounded=False,
        unit="percentage points",
        per_unit=100,
    ),
    accepts=ANY_ROWS | ANY_TERMS | SANDWICH | {"imputation", "wald", "HC3", "margins", "diagnostics"},
    words=Words(
        fitted="A linear probability model was fitted by least squares",
        measures="A linear model's AIC and BIC cannot be compared with a logistic model's.",
        unranked="a linear model's AIC is on another scale",
        refusals={
            "trials": no_trials(_NAME),
            "prevalence": no_prevalence(_NAME),
            "profile": f"Profile intervals do not apply: {_NAME} has t intervals.",
        },
    ),
    measure=_measures,
    likelihood="normal",
    term_test="wald",
    gradients=_gradients,
    information=lambda matrix, outcome, weight, params: weighted_products(matrix, weight, matrix),
    # A 0/1 outcome's variance changes with its mean, which the textbook errors deny.
    usual_errors="HC3",
    least_squares=True,
    r=Program(_r, takes_formula=True, repeats_rows=True, worst_condition=1e8),
    python=Program(_python, takes_formula=True, repeats_rows=True, worst_condition=1e8),
)
