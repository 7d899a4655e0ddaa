"""Wald tests of each coefficient, and of each term that has several, as SPSS gives them."""

import math
from typing import NamedTuple

from ..design.terms import Term
from ..errors import InputError
from ..model.fitted import Model
from ..model.parameters import Parameter
from ..model.uncertainty.significance import Test, wald_test
from ..model.uncertainty.wald import df_of, errors_of, two_sided_p


class WaldRow(NamedTuple):
    tested: Parameter | Term
    test: Test  # χ², or F where the model's tests are t tests
    estimate: float = math.nan
    se: float = math.nan


def why_no_wald_tests(model: Model) -> str:
    lacking = "" if "wald" in model.method.accepts else model.method.sentence("has no Wald tests")
    return model.why_no_errors or lacking


def wald_tests(model: Model) -> list[WaldRow]:
    """A term comes before its first coefficient. Its interactions stay in the model."""
    if why := why_no_wald_tests(model):
        raise InputError(why)
    errors = model.layout.spread(errors_of(model.estimate, model.to_original))
    freedom = model.layout.spread(df_of(model.estimate, model.to_original))
    terms = [one.column.term for one in model.parameters if one.column and one.column.parts]
    untested = {term for term in set(terms) if terms.count(term) > 1}
    rows = []
    for parameter, estimate, se, df in zip(
        model.parameters, model.estimates.tolist(), errors.tolist(), freedom.tolist(), strict=True
    ):
        if parameter.column is None:  # a threshold of 0 is no hypothesis
            continue
        if (term := parameter.column.term) in untested:
            untested.remove(term)
            rows.append(WaldRow(term, wald_test(model, term)))
        z = estimate / se if se else math.nan
        test = Test(z**2, int(not math.isnan(estimate)), float(two_sided_p(z, df)))
        rows.append(WaldRow(parameter, test, estimate, se))
    return rows
