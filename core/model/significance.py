"""Tests of several coefficients at once."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Floats
from ..design.terms import Term
from .fitted import Model
from .nested import Submodel
from .sandwich import joint_wald


class Test(NamedTuple):
    statistic: float
    df: int
    p: float


def chi_square(statistic: float, df: int) -> Test:
    """Undefined with no degrees of freedom, as when every coefficient is aliased."""
    if not df:
        return Test(np.nan, 0, np.nan)
    statistic = float(np.maximum(statistic, 0))
    return Test(statistic, df, float(chdtrc(df, statistic)))


def likelihood_ratio(larger: Submodel, smaller: Submodel) -> Test:
    return chi_square(2 * (larger.log_likelihood - smaller.log_likelihood), larger.width - smaller.width)


def uses_wald(model: Model) -> bool:
    """A likelihood ratio would ignore robust errors."""
    return model.robust or model.method.term_test == "wald"


def wald_name(model: Model) -> str:
    return "Wald" if np.isinf(model.estimate.df) else "F"


def coefficients_of(model: Model, terms: Collection[Term]) -> Floats:
    """Rows that take the working coefficients to those of the terms, each of unit length."""
    owned = np.array([p.column is not None and p.column.term in terms for p in model.parameters])
    rows = model.to_original[owned[model.layout.estimable]]
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def wald_test(model: Model, term: Term, relatives: Collection[Term] = ()) -> Test:
    """Of `term`, setting aside the `relatives` that contain it: R's `car::Anova`, type 2."""
    both, rest = coefficients_of(model, [term, *relatives]), coefficients_of(model, relatives)
    test = chi_square(_distance(model, both) - _distance(model, rest), len(both) - len(rest))
    if np.isinf(model.estimate.df) or not test.df:
        return test
    ratio = test.statistic / test.df
    return Test(ratio, test.df, float(fdtrc(test.df, model.estimate.df, ratio)))


def _distance(model: Model, rows: Floats) -> float:
    """The squared distance of the combinations from zero, in standard errors."""
    return joint_wald(rows, model.estimate.params, model.estimate.covariance)[0] if len(rows) else 0.0
