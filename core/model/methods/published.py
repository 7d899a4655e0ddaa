"""A published model, entered by hand. Nothing is estimated: the rows only judge it."""

import numpy as np

from ...arrays import Floats
from ...design.basis import Basis
from ...table.cases import Cases
from ..code import Program, PythonCode, RCode
from ..measures import binary_measures
from ..method import Estimate, Method, Problem, Words
from ..options import ANY_ROWS
from ..scale import LOG_ODDS
from .binary import SPECIAL, logistic_log_likelihood


def _estimate(problem: Problem) -> Estimate:
    params = np.array([problem.spec.coefficient(column.key) or 0.0 for column in problem.columns])
    unknown = np.full((len(params), len(params)), np.nan)
    return Estimate(PUBLISHED, params, unknown, logistic_log_likelihood(problem, problem.matrix @ params))


def _as_entered(matrix: Floats, cases: Cases) -> tuple[Basis, Floats]:
    width = matrix.shape[1]
    return Basis(np.arange(width), np.zeros(width), np.eye(width)), matrix


def _r(r: RCode) -> str:
    r.let("log_odds", r.sum_of_terms())
    return "plogis(log_odds)"


def _python(python: PythonCode) -> str:
    python.imports(SPECIAL)
    python.let("log_odds", python.sum_of_terms())
    return "special.expit(log_odds)"


PUBLISHED = Method(
    name="published",
    label="Entered by hand",
    summary="Type the coefficients of a published logistic model, and see how it does on these rows.",
    place=1000,
    estimate=_estimate,
    scale=LOG_ODDS,
    accepts=ANY_ROWS | {"coefficients", "sampling", "trials", "groups", "prevalence", "margins"},
    words=Words(
        model="a model entered by hand",
        fitted="A logistic model whose coefficients were entered by hand was applied, without fitting,",
        script="The coefficients were entered by hand, so nothing is fitted.",
        no_errors="These coefficients were entered by hand, so they have no standard errors or p-values.",
        no_likelihood="A model entered by hand was not fitted here, so it has no AIC or "
        "likelihood-ratio test.",
        unranked="it was entered by hand, not fitted to these rows",
        refusals={
            "diagnostics": "A model entered by hand was not fitted here. Judge it by its calibration, on the "
            "ROC page."
        },
    ),
    basis=_as_entered,
    measure=binary_measures,
    r=Program(_r),
    python=Program(_python),
)
