"""Imputations made elsewhere: pooled as R pools them, with each person counted once."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.assessment import assess, cross_validated
from core.export.report.flow import Flow
from core.infer.marginal_effects import marginal_effects
from core.infer.predictor import predictors_of
from core.infer.probabilities import adjusted_probabilities, risk_difference, risk_ratio
from core.infer.terms import term_tests
from core.model.uncertainty.significance import coefficients_of
from core.model.uncertainty.wald import pooled_f_test
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.stacked import Unstack
from core.table.profile import profile_columns
from core.table.split import RandomSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, undo_step
from core.workspace.workspace import Workspace
from tests.export.reports import with_model
from tests.support import DATA, ROOT, table
from tests.workspace.support import reopened

R = json.loads((ROOT / "tests/reference/imputation.json").read_text())
STACKED = pd.read_csv(DATA / "diabetes_imputed.csv")
PLAIN = "Outcome ~ Glucose + BMI + Insulin"
WHOLE = f"{PLAIN} + children + Insulin:children"
CHILDREN = 'children = ifelse(Pregnancies < 1, "a", ifelse(Pregnancies < 4, "b", "c"))'


def pooled(frame=STACKED, formula=PLAIN, **options):
    return fit(frame, formula, imputations="Imputation_", **options)


@pytest.fixture(scope="module")
def model():
    return pooled(formula=WHOLE, compute=CHILDREN)


def test_the_missing_information_is_mices(model):
    np.testing.assert_allclose(model.coefficients["fmi"], R["fmi"], 1e-5)


def test_terms_together_are_tested_by_mices_d1(model):
    plain = pooled()
    for key, one, terms in (
        ("interaction", model, model.spec.terms[-1:]),
        ("model", model, model.spec.terms),
        ("two_numbers", plain, plain.spec.terms[1:]),
    ):
        rows = coefficients_of(one, terms)
        wanted = [R[key][name] for name in ("statistic", "error_df", "p")]
        np.testing.assert_allclose(pooled_f_test(one.estimate, rows, rows[:0]), wanted, 1e-4)
    assert term_tests(model).tests[model.spec.terms[-1]].p == pytest.approx(R["interaction"]["p"], 1e-5)
    in_table = term_tests(model).wald[model.spec.terms[-1]]
    assert in_table.statistic == pytest.approx(2 * R["interaction"]["statistic"], 1e-4)
    assert model.measures["wald_p"] == pytest.approx(R["model"]["p"], 1e-4, 0)
    assert [test.p for test in term_tests(plain).tests.values()] == pytest.approx(plain.coefficients.p[1:])


def test_effects_are_worked_out_in_each_imputation_and_then_pooled(model):
    slope = next(one for one in marginal_effects(model) if one.predictor.name == "Insulin")
    assert {key: getattr(slope, key) for key in R["slope"]} == pytest.approx(R["slope"], 1e-3)
    base, other = adjusted_probabilities(predictors_of(model)["children"], ["a", "c"])
    assert (other.estimate, other.se) == pytest.approx((R["margin"]["estimate"], R["margin"]["se"]), 1e-4)
    gap, ratio = risk_difference(model, base, other), risk_ratio(model, base, other)
    assert (gap.estimate, gap.p) == pytest.approx((R["difference"]["estimate"], R["difference"]["p"]), 1e-3)
    # The ratio is of the pooled risks, where R's is the mean of the imputations' ratios.
    assert np.log(ratio.estimate) == pytest.approx(R["log_ratio"]["estimate"], 1e-3)
    assert ratio.p == pytest.approx(R["log_ratio"]["p"], 5e-3)


def test_clustered_errors_are_pooled():
    frame = STACKED.assign(site=(STACKED.groupby("Imputation_").cumcount() + 1) // 8)
    found = (
        pooled(frame, WHOLE, compute=CHILDREN, cluster="site").coefficients.set_index("term").loc["Insulin"]
    )
    assert found[list(R["clustered"])].to_dict() == pytest.approx(R["clustered"], 1e-4)


@pytest.mark.parametrize(
    "saved",
    [
        lambda frame: frame[frame.Imputation_ > 0],  # as SAS saves them
        lambda frame: frame.iloc[np.argsort(frame.groupby("Imputation_").cumcount(), kind="stable")],
        lambda frame: frame.assign(line=np.arange(len(frame))),
    ],
)
def test_other_layouts_give_the_same(saved):
    found, wanted = pooled(saved(STACKED)), pooled()
    assert found.n == 768
    pd.testing.assert_frame_equal(found.coefficients, wanted.coefficients)
    np.testing.assert_allclose(found.assessment.train.probability, wanted.assessment.train.probability)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (STACKED.iloc[:-1], "is 0 in 768 rows and 5 in 767"),
        (STACKED[STACKED.Imputation_ < 2], "1 imputation, and pooling needs at least two"),
        (STACKED.assign(Imputation_=STACKED.Imputation_ / 2), "In row 769 it does not"),
        (STACKED.sort_values(["Imputation_", "Insulin"]), "should be copies of one person"),
        (STACKED[STACKED.Imputation_ > 0].sample(frac=1, random_state=1), "cannot be matched"),
    ],
)
def test_copies_that_do_not_match_are_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        pooled(frame)


def test_an_imputed_outcome_is_not_used():
    frame = STACKED.assign(Outcome=STACKED.Outcome.mask(STACKED.index < 18))
    without = STACKED[STACKED.groupby("Imputation_").cumcount() >= 18]
    pd.testing.assert_frame_equal(pooled(frame).coefficients, pooled(without).coefficients)


def test_the_file_opens_with_each_person_once_in_splits_folds_and_the_flow():
    source = table("diabetes_imputed")
    workspace = replace(Workspace.guessed(source, profile_columns(source)), split=RandomSplit(0.75))
    workspace = add_step(workspace, KeepRows(Condition("Pregnancies", ">", ("0",))))
    workspace = with_model(add_step(workspace, Rename("Imputation_", "copy")), "Outcome ~ .")
    workspace = reopened(workspace)
    assert "copy" not in workspace.active.spec.predictors
    found = assess(workspace.table, workspace.active.spec, workspace.split)
    persons = int((STACKED.Pregnancies[:768] > 0).sum())
    assert len(found.model.estimate.fits) == 5
    assert sorted([*found.model.cases.rows, *found.held_out.rows]) == list(range(persons))
    assert cross_validated(found, workspace.validation, despite_test=True).out_of_fold.size == found.model.n
    lost = {"that are imputed copies": 5 * 768, "removed by a filter": 768 - persons}
    assert Flow.of(workspace.source, found).unusable == lost


def test_copies_taken_for_rows_are_named_and_one_step_pools_them(logitlab):
    found = logitlab("fit", DATA / "diabetes_imputed.csv", "--formula", PLAIN)
    assert "stacked_imputations" in [notice["code"] for notice in found["notices"]]
    before = with_model(Table.from_frame(STACKED), "Outcome ~ Glucose + BMI + Insulin + Imputation_")
    after = add_step(before, Unstack("Imputation_"))
    pd.testing.assert_frame_equal(
        assess(after.table, after.active.spec).model.coefficients, pooled().coefficients
    )
    assert undo_step(after).models == before.models
    with pytest.raises(InputError, match="already told apart"):
        add_step(after, Unstack("Imputation_"))


def test_new_rows_need_no_number(logitlab):
    flags = "--formula", PLAIN, "--imputations", "Imputation_", "--new", DATA / "diabetes_missing.csv"
    found = logitlab("predict", DATA / "diabetes_imputed.csv", *flags)
    wanted = pooled().assessment.train.probability
    np.testing.assert_allclose([row["probability"] for row in found["predictions"]], wanted)
