"""Tests of several coefficients at once."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..design.terms import Term
from .fitted import Model
from .nested import Submodel
from .sandwich import f_test, wald_distance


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
    """Wilks's test of nested fits: twice the gain in log-likelihood, against chi-square."""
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
    return wald_test_together(model, [term], relatives)


def wald_test_together(model: Model, terms: Collection[Term], relatives: Collection[Term]) -> Test:
    both, rest = coefficients_of(model, [*terms, *relatives]), coefficients_of(model, relatives)
    estimate = model.estimate
    distance = wald_distance(both, estimate) - wald_distance(rest, estimate)
    test = chi_square(distance, len(both) - len(rest))
    if np.isinf(estimate.df) or not test.df:
        return test
    if estimate.jackknife and estimate.jackknife.withholds_together(both):
        return Test(np.nan, test.df, np.nan)
    ratio, p = f_test(estimate, test.statistic, test.df, len(both))
    return Test(ratio, test.df, p)
