import numpy as np
import pandas as pd
import pytest

from core import InputError, fit
from tests.support import simulated


def terms(model):
    return list(model.coefficients.term)


def test_the_reference_is_the_first_level_by_value_or_ignoring_case():
    frame = simulated(0)
    assert terms(fit(frame.replace({"p": "b", "q": "C", "r": "a"}), "y ~ g")) == ["(Intercept)", "gb", "gC"]
    coded = frame.assign(g=frame.g.map({"p": 10, "q": 9, "r": 100}))
    assert terms(fit(coded, "y ~ g", categorical=["g"])) == ["(Intercept)", "g10", "g100"]


def test_a_level_that_only_incomplete_rows_have_gets_no_coefficient():
    frame = simulated(1)
    frame.loc[frame.g == "p", "a"] = np.nan
    assert terms(fit(frame, "y ~ a + g")) == ["(Intercept)", "a", "gr"]


def test_powers_of_a_year_fit_as_well_as_powers_of_a_centred_one():
    frame = simulated(2, 500).assign(year=lambda found: 2000 + (8 * found.a).round())
    raw = fit(frame, "y ~ year + I(year^2) + I(year^3)")
    centred = fit(frame.assign(year=frame.year - 2000), "y ~ year + I(year^2) + I(year^3)")
    assert raw.aic == pytest.approx(centred.aic, abs=1e-6)
    assert raw.coefficients.p.iloc[-1] == pytest.approx(centred.coefficients.p.iloc[-1], rel=1e-6)


@pytest.mark.parametrize(("formula", "dropped"), [("y ~ a + b + total", "total"), ("y ~ total + b + a", "a")])
def test_the_later_of_aliased_columns_is_dropped(formula, dropped):
    frame = simulated(3)
    table = fit(frame.assign(total=frame.a + frame.b), formula).coefficients
    assert list(table.term[table.estimate.isna()]) == [dropped]


def test_an_unseen_level_is_never_scored_as_the_reference():
    scored = fit(simulated(4), "y ~ g").predict(pd.DataFrame({"g": ["p", "new", None]}))
    assert list(scored.probability.isna()) == [False, True, True]
    assert "“new”" in scored.reason[1]


def test_a_number_finds_the_level_it_was_trained_as():
    frame = simulated(5).assign(g=lambda found: found.g.map({"p": 1, "q": 2, "r": 3}))
    scored = fit(frame, "y ~ factor(g)").predict(pd.DataFrame({"g": ["3", "1"]}))
    assert list(scored.probability) == pytest.approx([frame.y[frame.g == g].mean() for g in (3, 1)])


@pytest.mark.parametrize(
    ("change", "formula", "cause"),
    [
        ({"id": [f"P{at}" for at in range(200)]}, "y ~ a + id", "“id” alone needs 199"),
        ({"a": [np.inf, *range(199)]}, "y ~ a", "row 1, “a” is “inf”"),
        ({"a": np.nan}, "y ~ a", "“a” in 200"),
        ({"a": range(200)}, "y ~ log(a)", "log\\(a\\) does not exist"),
        ({}, "y ~ log(g)", "“g” is categorical"),
        ({"id": [f"P{at}" for at in range(200)]}, "y ~ id * g * a", "the limit is 1,000"),
    ],
)
def test_a_model_that_cannot_be_built_is_refused_with_the_cause(change, formula, cause):
    with pytest.raises(InputError, match=cause):
        fit(simulated(6).assign(**change), formula)
