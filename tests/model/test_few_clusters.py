"""The cluster jackknife. tests/reference checks its errors against R."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core import fit
from core.explain.model.effects import effects
from core.explain.model.model_sheets import coefficient_sheet
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from core.model.proportional import proportional_odds
from tests.support import simulated

FRAME = simulated(4, 400).assign(site=np.arange(400) % 8, w=np.arange(400) % 3 + 1)
FRAME["grade"] = FRAME.y + (FRAME.b > 3)


def test_a_linear_models_errors_are_those_of_refits_without_each_cluster():
    model = fit(FRAME, "y ~ a + g", method="linear", cluster="site")
    matrix = np.column_stack([np.ones(400), FRAME.a, FRAME.g == "q", FRAME.g == "r"])
    whole, *refits = (
        np.linalg.lstsq(matrix[FRAME.site != site], FRAME.y[FRAME.site != site])[0] for site in range(-1, 8)
    )
    covariance = (refits - whole).T @ (refits - whole)
    assert model.coefficients.se.to_numpy() == pytest.approx(np.sqrt(covariance.diagonal()))
    assert "on 7 df, with jackknife (CR3) errors" in model.inference.description
    assert not model.notices
    ratio = whole[2:] @ np.linalg.solve(covariance[2:, 2:], whole[2:]) * (8 - 2) / (2 * 7)
    assert list(term_tests(model).tests.values())[1] == pytest.approx((ratio, 2, stats.f.sf(ratio, 2, 6)))


@pytest.mark.parametrize("method", ["logit", "probit", "multinomial", "ordinal"])
def test_one_step_comes_close_to_a_refit(method):
    formula = "y ~ a" if method in ("logit", "probit") else "grade ~ a"
    model = fit(FRAME, formula, method=method, cluster="site", weights="w")
    refits = [fit(FRAME[FRAME.site != site], formula, method=method, weights="w") for site in range(8)]
    errors = np.linalg.norm([refit.estimates - model.estimates for refit in refits], axis=0)
    assert model.coefficients.se.to_numpy() == pytest.approx(errors, rel=0.05)


@pytest.mark.parametrize("reference", ["common", "rare"])
@pytest.mark.parametrize("sites", [1, 2])
def test_a_level_in_one_or_two_clusters_has_no_test(sites, reference):
    site = np.arange(400) % 20
    frame = FRAME.assign(site=site, kind=np.where(site < sites, "rare", "common"))
    model = fit(frame, "y ~ a + kind", cluster="site", reference={"kind": reference})
    table = model.coefficients
    assert table.estimate.notna().all()
    assert table.loc[1, ["se", "p", "ci_low"]].notna().all()
    assert table.loc[2, ["se", "p", "ci_low", "odds_ratio_high"]].isna().all()
    assert [(notice.code, notice.columns) for notice in model.notices] == [("too_few_clusters", ("kind",))]
    assert [np.isnan(test.p) for test in term_tests(model).tests.values()] == [False, True]
    assert "too few clusters" in model.inference.description
    assert [np.isnan(margin.p) for margin in marginal_effects(model)] == [False, True]
    assert np.isnan(model.measures.get("wald_p", np.nan))
    assert "– to –" not in repr(list(effects(model)))
    assert "nan" not in repr([cell.text for row in coefficient_sheet(model).rows for cell in row])


def test_a_coefficient_for_each_cluster_leaves_the_slope_its_error():
    model = fit(FRAME, "y ~ a + factor(site)", method="linear", cluster="site")
    centred = FRAME[["y", "a"]] - FRAME.groupby("site")[["y", "a"]].transform("mean")
    slopes = np.array([np.polyfit(*centred[FRAME.site != s][["a", "y"]].T.values, 1)[0] for s in range(8)])
    assert model.coefficients.se[1] == pytest.approx(np.linalg.norm(slopes - model.estimates[1]))
    assert model.coefficients.se.notna().sum() == 1


def test_the_size_of_a_means_test_is_that_of_a_wider_t():
    frame = pd.DataFrame({"site": np.arange(80) // 10, "y": FRAME.y[:80]})
    jackknife = fit(frame, "y ~ 1", cluster="site").estimate.jackknife
    assert jackknife._size(np.ones(1)) == pytest.approx(
        2 * stats.t.sf(stats.t.isf(0.025, 7) * (8 / 7) ** 0.5, 7)
    )


def test_brants_test_follows():
    model = fit(FRAME, "grade ~ a + g", method="ordinal", cluster="site")
    statistic, df, p = proportional_odds(model).overall
    assert p == pytest.approx(stats.f.sf(statistic * (8 - df) / (7 * df), df, 8 - df))


def test_surveys_and_fifty_clusters_keep_the_plain_sandwich():
    survey = fit(FRAME, "y ~ a", cluster="site", sampling_weights="w")
    assert [notice.code for notice in survey.notices] == ["few_clusters"]
    for model in survey, fit(FRAME.assign(site=np.arange(400) % 50), "y ~ a", cluster="site"):
        assert "with errors clustered by site" in model.inference.description
