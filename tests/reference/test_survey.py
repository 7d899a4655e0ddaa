"""Surveys against R's survey. `survey.R` wrote the answers."""

import json

import numpy as np
import pytest

from core import fit
from core.evaluate.assessment import assess
from core.explore.baseline import characteristic
from core.explore.view import view_of
from core.infer.terms import term_tests
from core.model.specifying import specify
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.replay import prepared
from core.table.cases import Weighting
from core.table.subset import Condition
from core.table.table import Table
from tests.reference.agreement import FOLDER
from tests.support import table

R = json.loads((FOLDER / "survey.json").read_text("utf-8"))
PEOPLE = table("cholesterol").frame
PEOPLE = PEOPLE.assign(score=np.sin(PEOPLE.index + 1) + (PEOPLE.age.cat.codes + 1) / 50)
FORMULA = "high_cholesterol ~ sex + score"
SURVEY = {"sampling_weights": "weight", "cluster": "psu", "strata": "stratum"}
DOMAIN = ["ethnicity=Other", "score>0.6"]


def assert_errors(model, name):
    assert list(model.coefficients.se) == pytest.approx(R["errors"][name]["se"], rel=1e-6)
    assert set(model.coefficients.df) == {R["errors"][name]["df"]}


def test_strata_without_clusters():
    assert_errors(fit(PEOPLE, FORMULA, sampling_weights="weight", strata="stratum"), "strata_alone")


def test_a_subset_is_a_domain_with_or_without_strata():
    assert_errors(fit(PEOPLE, FORMULA, subset=DOMAIN, **SURVEY), "domain")
    assert_errors(fit(PEOPLE, FORMULA, subset=DOMAIN, sampling_weights="weight"), "domain_of_respondents")


@pytest.mark.parametrize("column", ["sex", "high_cholesterol", "weight"])
def test_rows_lost_to_a_gap_or_a_weight_of_zero_are_a_domain(column):
    inside = (PEOPLE.ethnicity == "Other") & (PEOPLE.score > 0.6)
    lost = PEOPLE[column].where(inside, 0 if column == "weight" else np.nan)
    assert_errors(fit(PEOPLE.assign(**{column: lost}), FORMULA, **SURVEY), "domain")


def test_filters_are_a_domain_even_before_a_rename():
    steps = (
        KeepRows(Condition("ethnicity", "=", ("Other",))),
        Rename("stratum", "region"),
        KeepRows(Condition("score", ">", ("0.6",))),
    )
    data = prepared(Table.from_frame(PEOPLE), steps)
    assert_errors(assess(data, specify(data, FORMULA, **SURVEY | {"strata": "region"})[0]).model, "domain")


def test_a_stratum_of_one_cluster_is_centred_and_named():
    model = fit(PEOPLE[~(PEOPLE.stratum.isin([75, 80]) & (PEOPLE.psu == 2))], FORMULA, **SURVEY)
    assert_errors(model, "lonely")
    (notice,) = (one for one in model.notices if one.code == "single_cluster_strata")
    assert "“75” and “80”" in notice.message


def test_terms_have_adjusted_wald_tests():
    tests = term_tests(fit(PEOPLE, "high_cholesterol ~ ethnicity + age + sex", **SURVEY)).tests
    assert {term[0].column: test.p for term, test in tests.items()} == pytest.approx(R["terms"], rel=1e-5)


@pytest.mark.parametrize("by", R["baseline"])
def test_the_baseline_table_is_weighted_and_its_tests_follow_the_design(by):
    weighting = Weighting("sampling", "weight")
    view = view_of(Table.from_frame(PEOPLE), by, "1", weighting, None, "psu", "stratum")
    score, sex = characteristic(view, "score"), characteristic(view, "sex")
    first, expected = score.spreads[0], R["baseline"][by]
    found = {
        "mean": first.mean,
        "sd": first.sd,
        "quartiles": [first.q1, first.median, first.q3],
        "mean_p": score.p,
        "rank_p": characteristic(view, "score", medians=True).p,
        "shares": list(sex.level_totals[:, 0] / sex.level_totals[:, 0].sum()),
        "sex_p": sex.p,
        "age_p": characteristic(view, "age").p,
    }
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, rel=1e-6, abs=0), name
    assert sex.groups.counts.sum() == score.spreads[-1].count == len(view.cases)
