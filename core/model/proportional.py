"""Brant's (1990) check of proportional odds: a logistic fit at every cut, and tests that they agree."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit

from ..arrays import Flags, Floats
from ..design.matrix import DesignColumn
from ..design.terms import Term
from ..errors import InputError, quoted
from ..numerics.blockwise import weighted_products
from ..numerics.newton import Point, newton
from .fitted import Model
from .method import Estimate
from .pooled_fit import combined
from .uncertainty.sandwich import jackknifed, meat
from .uncertainty.significance import Test
from .uncertainty.wald import joint_wald

LEVEL = 0.05
# Two cuts' log-odds must part by this standard deviation over the rows: about 15% in the odds.
_LARGE_ENOUGH = 0.15


@dataclass(frozen=True, eq=False)
class ProportionalOdds:
    columns: list[DesignColumn]
    slopes: Floats  # (cuts, columns): of the log-odds of being above each cut
    overall: Test
    terms: dict[Term, Test]
    widest_gap: float  # the widest spread between two cuts' log-odds

    @property
    def matters(self) -> bool:
        return self.overall.p < LEVEL and self.widest_gap > _LARGE_ENOUGH

    @property
    def doubtful(self) -> list[Term]:
        return [term for term, test in self.terms.items() if test.p < LEVEL]


def proportional_odds(model: Model) -> ProportionalOdds:
    problem = model.problem
    model.method.require("brant")
    if problem.working.shape[1] == 1:
        raise InputError("A model with no predictors has no odds ratios to check.")
    if model.why_no_errors:
        raise InputError(model.why_no_errors)
    cuts = range(1, len(model.cases.classes))
    each = [
        _joint_estimate(one, [_fit_above(one, cut) for cut in cuts])
        for one in (model.imputations() if model.is_pooled else [model])
    ]
    joint = combined(each, model.n) if model.is_pooled else each[0]
    params = joint.params.reshape(len(cuts), -1)
    change, columns = problem.basis.to_original[1:], problem.columns[1:]
    steps = np.diff(np.eye(len(cuts)), axis=0)

    def test(rows: Floats) -> Test:
        return Test(*joint_wald(np.kron(steps, rows).astype(float), joint))

    terms = {
        term: test(change[[column.term == term for column in columns]])
        for term in dict.fromkeys(column.term for column in columns)
    }
    spread = np.atleast_2d(np.cov(problem.matrix.T, aweights=problem.weight, ddof=0))
    widest_gap = max((a - b) @ spread @ (a - b) for a, b in itertools.combinations(params, 2))
    return ProportionalOdds(columns, params @ change.T, test(change), terms, float(np.sqrt(abs(widest_gap))))


def _fit_above(model: Model, cut: int) -> Point:
    problem, classes = model.problem, model.cases.classes
    solution = newton(problem.matrix, (problem.events >= cut).astype(float), problem.weight)
    if not solution.converged:
        raise InputError(
            f"Proportional odds cannot be checked: the predictors separate the rows at the cut between "
            f"{quoted(classes[cut - 1])} and {quoted(classes[cut])}. Pool rare levels or classes."
        )
    return solution.last


def _joint_estimate(model: Model, fits: list[Point]) -> Estimate:
    """The fits at every cut as one, with the model's kind of errors."""
    problem, matrix = model.problem, model.problem.matrix
    joint = replace(model.estimate, params=np.concatenate([fit.params for fit in fits]))
    above = [expit(matrix @ fit.params) for fit in fits]

    def between(one: int, other: int, rows: Flags | slice = slice(None)) -> Floats:
        shared = above[max(one, other)][rows] * (1 - above[min(one, other)][rows])
        return weighted_products(matrix[rows], problem.weight[rows] * shared, matrix[rows])

    cuts, bread = range(len(fits)), block_diag(*(fit.covariance for fit in fits))
    if model.robust:
        gradients = np.hstack([matrix * ((problem.events > cut) - above[cut])[:, None] for cut in cuts])
        if joint.jackknife:
            return jackknifed(
                problem, joint, gradients, lambda rows: block_diag(*(between(j, j, rows) for j in cuts))
            )
        return replace(joint, covariance=meat(problem, gradients @ bread, model.estimate))
    products = np.block([[between(j, k) for k in cuts] for j in cuts])
    return replace(joint, covariance=bread @ products @ bread)
