"""Logistic regression by maximum likelihood."""

from dataclasses import replace
from functools import partial

from ...numerics.batch import batched_logit
from ...numerics.links import logistic_link
from ...numerics.newton import NewtonResult, newton
from ...numerics.subspaces import newton_in_subspaces
from ..code import Program, PythonCode, RCode
from ..measures import binary_measures
from ..method import CATEGORICAL, Estimate, Method, Problem, Words
from ..options import ANY_ROWS, ANY_TERMS, SANDWICH
from ..scale import LOG_ODDS
from ..separation import SeparatedError, StalledError, find_separation
from .binary import (
    binary_gradients,
    binary_information,
    binary_objective,
    needs_glm,
    python_table,
    r_log_likelihood,
)
from .firth import firth_estimate
from .library import by_statsmodels, logit_model


def _estimate(problem: Problem) -> Estimate:
    solution = newton(problem.working, problem.events, problem.weight, problem.start)
    if not solution.converged:
        return without_maximum(problem, solution)
    last = solution.last
    own = Estimate(LOGIT, last.params, last.covariance, last.log_likelihood, solution.steps)
    return by_statsmodels(problem, own, logit_model)


def without_maximum(problem: Problem, solution: NewtonResult) -> Estimate:
    """Firth's fit of separated data, where it applies. `solution` is the logistic one."""
    spec, separation = problem.spec, find_separation(problem, solution)
    if separation is None:
        raise StalledError
    # Groups that are known from elsewhere leave a model its predictions, and take away only its errors.
    if obstacle := replace(spec, group_column=None).sample_design.complications:
        raise SeparatedError(separation.finding, obstacle, separation.terms, "choose ridge")
    estimate = firth_estimate(problem, separation.log_likelihood, separation)
    changes = [
        *([" Its coefficients are log-odds, not a probit's."] if spec.method != LOGIT.name else []),
        *(
            [f" Its intervals are profile ones, not from {spec.errors} errors."]
            if spec.errors != "model"
            else []
        ),
    ]
    (notice,) = estimate.notices
    return replace(estimate, notices=(replace(notice, message=notice.message + "".join(changes)),))


def _r(r: RCode) -> str:
    # The default stops a step short of the sixth digit where columns are as alike as a curve's.
    closely = r.model.robust or any(variable.transform for variable in r.model.design.codings)
    glm = r.fitter("glm", "epsilon = 1e-12" * closely, family=r.binomial)
    r.let("model", r.svyglm(r.binomial) if r.is_survey else glm)
    r.glm_table(*r_log_likelihood("plogis"))
    return r.glm_probability()


def _python(python: PythonCode) -> str:
    python.let("model", python.glm() if needs_glm(python) else python.fitter("smf.logit") + ".fit()")
    if not python.summary():
        python_table(python, "stats.logistic", "model.cov_params()")
    if python.model.spec.prevalence is None:
        return "model.predict(data)"
    return "special.expit(special.logit(model.predict(data)) + shift)"


LOGIT = Method(
    name="logit",
    label="Logistic",
    summary="The usual choice for a yes/no outcome. Gives odds ratios.",
    place=0,
    estimate=_estimate,
    scale=LOG_ODDS,
    accepts=ANY_ROWS
    | ANY_TERMS
    | SANDWICH
    | {"imputation", "trials", "prevalence", "wald", "profile", "HC3", "margins", "diagnostics"},
    words=Words(fitted="A logistic regression was fitted by {likelihood}"),
    measure=binary_measures,
    likelihood=CATEGORICAL,
    term_test="likelihood-ratio",
    objective=partial(binary_objective, logistic_link),
    gradients=partial(binary_gradients, logistic_link),
    information=partial(binary_information, logistic_link),
    maxima=newton_in_subspaces,
    reweighted=batched_logit,
    r=Program(_r, takes_formula=True, worst_condition=1e8),
    python=Program(_python, takes_formula=True, worst_condition=1e8),
)
