"""Tests of several coefficients at once."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import harmonic_mean
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ...arrays import Floats
from ...design.terms import Term
from ..fitted import Model
from ..nested import Submodel
from .wald import f_test, likelihood_ratio_p, pooled_f_test, wald_distance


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


def with_bartlett(test: Test, model: Model, terms: Collection[Term]) -> Test:
    """The likelihood-ratio test of some of the model's terms, corrected where its groups call for that."""
    tested = coefficients_of(model, terms)
    if not (model.estimate.bartlett and test.df == len(tested) > 0):
        return test
    return test._replace(p=likelihood_ratio_p(model.estimate, tested, test.statistic))


def holm(p_values: Sequence[float]) -> Floats:
    """Holm's adjustment for the number of tests. One that is undefined does not count."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return p


def uses_wald(model: Model) -> bool:
    """A likelihood ratio would ignore robust errors, and what differs between imputations."""
    return model.robust or model.is_pooled or model.method.term_test == "wald"


def wald_name(model: Model) -> str:
    return "Wald" if np.isinf(model.estimate.df) else "F"


def coefficients_of(model: Model, terms: Collection[Term]) -> Floats:
    """Rows that take the working coefficients to those of the terms, each of unit length."""
    owned = np.array([p.column is not None and p.column.term in terms for p in model.parameters], bool)
    rows = model.to_original[owned[model.layout.estimable]]
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def wald_chi_square(model: Model, terms: Collection[Term], relatives: Collection[Term] = ()) -> Test:
    """Of `terms`, setting aside the `relatives` that contain them: R's `car::Anova`, type 2."""
    both, rest = coefficients_of(model, [*terms, *relatives]), coefficients_of(model, relatives)
    estimate, df = model.estimate, len(both) - len(rest)
    if df and estimate.jackknife and estimate.jackknife.withholds_together(both):
        return Test(np.nan, df, np.nan)
    if df and model.is_pooled:  # D1 times its df, as for the whole model
        return chi_square(pooled_f_test(estimate, coefficients_of(model, terms), rest)[0] * df, df)
    return chi_square(wald_distance(both, estimate) - wald_distance(rest, estimate), df)


def wald_test(model: Model, term: Term, relatives: Collection[Term] = ()) -> Test:
    return wald_test_together(model, [term], relatives)


def wald_test_together(model: Model, terms: Collection[Term], relatives: Collection[Term] = ()) -> Test:
    """`wald_chi_square`, as an F test where the model's tests are t tests."""
    test = wald_chi_square(model, terms, relatives)
    if np.isinf(model.estimate.df) or np.isnan(test.statistic):
        return test
    if model.is_pooled:
        tested, aside = coefficients_of(model, terms), coefficients_of(model, relatives)
        ratio, _, p = pooled_f_test(model.estimate, tested, aside)
        return Test(ratio, test.df, p)
    together, estimate = len(coefficients_of(model, [*terms, *relatives])), model.estimate
    if estimate.df_of:
        estimate = replace(estimate, df=harmonic_mean(estimate.df_of(coefficients_of(model, terms)).tolist()))
    ratio, p = f_test(estimate, test.statistic, test.df, together)
    return Test(ratio, test.df, p)
