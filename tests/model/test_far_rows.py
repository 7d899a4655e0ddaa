"""A code such as 999999 that was left among a column's numbers."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from benchmarks.coverage.firth_maxima import TOLERANCE, shortfalls
from core import fit
from core.compare.comparison import compare
from core.errors import InputError
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from tests.support import simulated


def with_code(code, seed=3, rows=200):
    """Its row is an event, as so high a value predicts, and so tells nothing of the slope."""
    frame = simulated(seed, rows).assign(rare=lambda found: 1 * ((found.y == 1) & (found.index % 30 == 1)))
    frame.loc[0, ["a", "y"]] = code, 1
    return frame


@pytest.mark.parametrize("code", [999_999, 9_999_999, 99_999_999])
@pytest.mark.parametrize(("formula", "method"), [("y ~ a + b", "firth"), ("y ~ a + b + rare", "logit")])
def test_a_code_does_not_flatten_firths_slope(code, formula, method):
    frame = with_code(code, rows=400)
    model, without = (fit(rows, formula, method=method) for rows in (frame, frame[1:]))
    assert model.method.name == "firth"
    assert model.estimates == pytest.approx(without.estimates, abs=1e-5)
    assert [notice.columns for notice in model.notices] == [notice.columns for notice in without.notices]


def test_a_code_that_hides_which_terms_separate_is_named():
    with pytest.raises(InputError, match="values of “a” far from all the others"):
        fit(with_code(1e12), "y ~ a + b + rare")


def test_a_curve_through_a_code_has_firths_limits_and_tests():
    frame = with_code(9999, rows=40)
    frame.loc[0, "y"] = 0
    found = fit(frame, "y ~ poly(a, 2) + b", method="firth").coefficients
    assert ((found.ci_low < found.estimate) & (found.estimate < found.ci_high)).all()
    assert ((found.statistic > 0) & (found.statistic < 2 * 40 * np.log(2))).all()


def test_limits_follow_the_narrow_ridge_that_a_code_makes():
    random = np.random.default_rng(0)
    frame = with_code(9999, 14, rows=100)[["a", "b", "y"]]
    frame = frame.assign(h=frame.index % 2, product=frame.a * (frame.index % 2))
    assert max(shortfalls(frame, random, held=True)["limits"]) < TOLERANCE


@pytest.mark.parametrize("code", [999_999, 999_999_999])
def test_a_code_does_not_change_how_a_slope_is_taken(code):
    frame = with_code(code)
    model = fit(frame, "y ~ a * b")
    _, slope, _, product = model.estimates
    chance = model.predict(frame).probability
    expected = np.mean(chance * (1 - chance) * (slope + product * frame.b))
    assert marginal_effects(model)[0].estimate == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("method", ["logit", "probit"])
def test_a_code_leaves_the_tests_of_other_terms_as_they_were(method):
    frame = with_code(999_999_999)
    larger, smaller = (fit(frame, formula, method=method) for formula in ("y ~ a + b", "y ~ a"))
    link = sm.families.Binomial(getattr(sm.families.links, method.title())())
    near = [smf.glm(formula, frame[1:], family=link).fit().deviance for formula in ("y ~ a + b", "y ~ a")]
    expected = pytest.approx(near[1] - near[0], rel=1e-6)
    assert list(term_tests(larger).tests.values())[1].statistic == expected
    assert (
        compare({"larger": larger.assessment, "smaller": smaller.assessment}).pairs[0].lr_statistic
        == expected
    )


def test_a_curve_that_reaches_a_code_has_robust_errors():
    model = fit(with_code(99_999, 6, rows=100), "y ~ ns(a, 3)", se="HC1")
    # From each row's influence, by R's qr on glm's fit. vcovHC has NaN for the last.
    assert list(model.coefficients.se) == pytest.approx(
        [1.4822608, 13733.698, 6865.1237, 1.4764641], rel=1e-5
    )


def test_amounts_among_rounding_errors_are_not_far():
    frame = with_code(0, rows=400)
    owed = np.where(frame.index % 10 == 0, 20 * frame.b, 0)
    noisy, clean = (
        fit(frame.assign(owed=owed + noise), "y ~ a + owed + rare") for noise in (1e-13 * frame.a, 0)
    )
    assert noisy.estimates == pytest.approx(clean.estimates, rel=1e-5)


def test_rounding_errors_do_not_set_the_step_of_a_slope():
    frame = simulated(3, 400)
    frame["owed"] = np.where(frame.index % 10 == 0, 20 * frame.b, 0) + 1e-13 * frame.a
    model = fit(frame, "y ~ a * owed")
    _, _, slope, product = model.estimates
    chance = model.predict(frame).probability
    expected = np.mean(chance * (1 - chance) * (slope + product * frame.a))
    assert marginal_effects(model)[1].estimate == pytest.approx(expected, rel=1e-6)
