"""Bins, points and risk scores, against slow and obvious ways to the same numbers."""

import itertools
import json
import math
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core import fit, read_table
from core.design.woe import bins_in
from core.errors import InputError
from core.evaluate.assessment import assess
from core.explain.model.scorecard import binning_sentences, items_sheet
from core.export.code import script
from core.export.report.build import build_report
from core.export.report.study import Study
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from core.numerics import binning
from core.predict.contributions import Breakdown
from core.predict.disclosure import Disclosure
from core.predict.nomogram import nomogram
from core.predict.scorecard import counted_scorecard, rounded_model, score_bands
from core.predict.training_summary import TrainingSummary
from core.prepare.columns import ChangeKind
from core.prepare.levels import MergeLevels
from core.samples import open_sample
from core.web.assets import bundle
from core.web.bins import bins_data, told_bins
from core.web.what_if import what_if_data
from core.workspace.edits import add_step
from core.workspace.undo import Deletion
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_same, run_python
from tests.export.reports import table_rows, with_model
from tests.support import DATA, needs_node

CREDIT = pd.read_csv(DATA / "credit.csv")
BAD = CREDIT.default == "Yes"
CARD = "default ~ woe(account) + woe(months) + woe(amount)"


def information(counts, cuts):
    """Of bins that keep the rules; otherwise -1."""
    bins = np.array([part.sum(axis=0) for part in np.split(counts, cuts)])
    expected = np.outer(bins.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    if (expected[bins == 0] < 5).any() or bins.sum(axis=1).min() < 0.05 * counts.sum():
        return -1
    steps = np.diff(bins[:, 1] / bins.sum(axis=1))
    shares = np.array([one if one.all() else one + 0.5 for one in bins]) / counts.sum(axis=0)
    in_order = (steps > 0).all() or (steps < 0).all()
    return ((shares[:, 1] - shares[:, 0]) * np.log(shares[:, 1] / shares[:, 0])).sum() if in_order else -1


@pytest.mark.parametrize("seed", range(12))
def test_the_cuts_are_nearly_the_best_of_all_that_keep_the_rules(seed):
    counts = np.random.default_rng(seed).integers(0, 25, (8, 2)).astype(float) + np.array([1, 0])
    every = (cuts for size in range(8) for cuts in itertools.combinations(range(1, 8), size))
    best = max(information(counts, cuts) for cuts in every)
    assert information(counts, binning.best_cuts(counts, counts.sum(axis=0))) >= 0.99 * best


@pytest.mark.parametrize(
    ("above", "at_most", "edge"),
    [(1187, 1262, 1200), (0.28, 0.3, 0.3), (-3, 2, 0), (-27, -12, -20), (0, 1e-9, 1e-9), (11, 12, 12)],
)
def test_an_edge_is_the_roundest_number_that_divides_the_rows_so(above, at_most, edge):
    assert binning.roundest(above, at_most) == edge


def test_frequencies_and_trials_give_the_bins_of_the_rows_that_they_stand_for():
    groups = CREDIT.assign(bad=BAD * 1).groupby(["account", "months"], as_index=False)["bad"]
    counted = CREDIT.groupby(["default", "account", "months"], as_index=False).size()
    terms = "~ woe(account) + woe(months)"
    plain = fit(CREDIT, f"default {terms}")
    for other in (
        fit(counted, f"default {terms}", weights="size"),
        fit(groups.agg(["sum", "size"]), f"sum {terms}", trials="size"),
        fit(CREDIT.sample(frac=1, random_state=1), f"default {terms}"),
    ):
        assert other.learnt == plain.learnt
        np.testing.assert_allclose(other.estimates, plain.estimates)


def test_missing_cells_have_a_bin_and_no_row_is_lost():
    gaps = CREDIT.index % 7 == 0
    model = fit(CREDIT.assign(months=CREDIT.months.mask(gaps)), CARD)
    months = counted_scorecard(model).characteristics[1]
    assert (model.n, months.bins.levels[-1], months.rows[-1]) == (1000, "(missing)", gaps.sum())
    assert months.coding.weights[-1] == pytest.approx(
        math.log(BAD[gaps].sum() / 300 * 700 / (~BAD)[gaps].sum())
    )


def test_a_predictor_is_not_lost_for_being_too_good():
    model = fit(CREDIT.assign(arrears=BAD & (CREDIT.index % 3 == 0)), "default ~ woe(arrears)")
    late = (BAD & (CREDIT.index % 3 == 0)).sum()
    weights = counted_scorecard(model).characteristics[0].coding.weights
    assert weights[1] == pytest.approx(math.log((late + 0.5) / 300 / (0.5 / 700)))


def test_a_value_that_no_training_row_had_is_not_scored():
    new = CREDIT.head(3).assign(account=["frozen", "none", "none"], months=[6, None, 600])
    scored = fit(CREDIT, CARD).predict(new)
    assert list(scored.reason) == [
        "“account” is “frozen”, which no fitted row has",
        "“months” is missing",
        "",
    ]
    assert list(scored.points.isna()) == [True, True, False]


def test_a_rare_levels_own_outcome_does_not_choose_its_bin():
    frame = CREDIT.assign(account=CREDIT.account.mask(CREDIT.index < 40, CREDIT.index.map("shop {}".format)))
    groups = bins_in(fit(frame, CARD).learnt)["account"].groups
    assert sorted(sum(level.startswith("shop") for level in group) for group in groups)[-2:] == [0, 40]


def test_aic_and_the_likelihood_ratio_are_charged_as_for_a_factor_of_the_same_bins():
    binned, factor = (
        fit(CREDIT, "default ~ woe(history)", bins={"history": "each"}),
        fit(CREDIT, "default ~ history"),
    )
    for key in ("aic", "bic", "lr_df", "lr_p"):
        assert binned.measures[key] == pytest.approx(factor.measures[key], abs=0, rel=1e-6)
    (test,) = term_tests(binned).tests.values()
    assert test.p == pytest.approx(factor.measures["lr_p"], abs=0, rel=1e-6)


@pytest.mark.parametrize("options", [{}, {"method": "firth"}, {"cluster": "age"}, {"ci": "profile"}])
def test_no_interval_takes_the_weights_as_known(options):
    model = fit(CREDIT, CARD, **options)
    assert model.coefficients[["se", "p", "ci_low"]].isna().all(axis=None)
    assert model.predict(CREDIT).ci_low.isna().all()
    assert all(math.isnan(margin.low) for margin in marginal_effects(model))


def test_points_are_the_cards_sum_on_the_chosen_scale():
    model = fit(CREDIT, CARD, bins={"months": [12, 24], "account": "large+none"}, points="100,2,10")
    card, scored = counted_scorecard(model), model.predict(CREDIT)
    account, months, amount = card.characteristics
    by_hand = (
        card.base_points
        + account.points[CREDIT.account.map({"large": 0, "none": 0, "overdrawn": 1, "small": 2})]
        + months.points[np.digitize(CREDIT.months, [12, 24])]
        + amount.points[np.digitize(CREDIT.amount, amount.bins.edges)]
    )
    np.testing.assert_allclose(scored.points, by_hand)
    np.testing.assert_allclose(scored.probability, 1 / (1 + 2 * 2 ** ((by_hand - 100) / 10)))
    bands = score_bands(card.scale, model.assessment.train)
    for band in bands.itertuples():
        inside = (by_hand >= band.low) & (by_hand < band.high)
        assert (band.rows, band.observed) == (inside.sum(), pytest.approx(BAD[inside].mean()))


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (CARD, {"bins": {"months": "24,12"}}, "each above the one before"),
        (CARD, {"bins": {"months": "a year"}}, "given by their edges"),
        (CARD, {"bins": {"months": range(25)}}, "at most 20 bins"),
        (CARD, {"bins": {"account": "12,24"}}, "has no level “12” or “24”"),
        (CARD, {"bins": {"account": "none+small,small+large"}}, "only one bin"),
        (CARD, {"bins": {"month": "12"}}, "months"),
        (CARD, {"points": "600,50"}, "three numbers"),
        (CARD, {"points": "600,0,20"}, "odds above 0"),
        (CARD, {"risk_score": 0}, "1 to 100 points"),
        (f"{CARD} + log(amount)", {}, "is in bins"),
    ],
)
def test_bad_input_is_refused_by_its_cause(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(CREDIT, formula, **options)


def test_an_edge_or_bins_that_do_nothing_are_named():
    model = fit(CREDIT, CARD, bins={"months": "1,12,900", "age": "30"})
    assert bins_in(model.learnt)["months"].edges == (12,)
    assert {"empty_bins", "bins_unused"} <= {notice.code for notice in model.notices}


def test_dates_computed_terms_and_odd_levels_reach_the_code(tmp_path):
    odd = {"none": "it's", "small": "(missing)", "large": "a or b", "overdrawn": "a"}
    frame = CREDIT.assign(
        opened=pd.Timestamp("2020-01-01") + pd.to_timedelta(CREDIT.months * 9, "D"),
        account=CREDIT.account.map(odd).mask(CREDIT.index % 9 == 0),
        code=CREDIT.age // 20,
        points=1,
    )
    frame.to_csv(tmp_path / "loans.csv", index=False)
    table = read_table(tmp_path / "loans.csv")
    formula = "default ~ woe(opened) + woe(account) + woe(code) + woe(I(amount / months)) + log(age)"
    model = fit(
        table, formula, bins={"opened": "2020-06-01", "account": "a+it's", "code": "each"}, risk_score=9
    )
    assert bins_in(model.learnt)["opened"].levels == ("before 2020-06-01", "2020-06-01 and later")
    assert_same(run_python(script("python", model.assessment), tmp_path), model.assessment)
    found = sqlite(script("sql", model.assessment), table.frame).iloc[:, -3:]
    np.testing.assert_allclose(found, model.predict(table)[["probability", "points", "risk_score"]])


@needs_node
def test_the_calculator_finds_the_bins_that_python_finds():
    formula = (
        "default ~ woe(account) + woe(months) + woe(I(amount / (age - 30))) + woe(paste(housing, age > 40))"
    )
    model = fit(CREDIT, formula, bins={"months": "12,24", "account": "large+none"})
    training, loans = TrainingSummary.of(model), CREDIT.head(150)
    sent = what_if_data({"m": Breakdown.of(model.scoring, training)}, training.inputs, {"m": 0}, 0.5)
    rows = loans[[one.column for one in training.inputs]].to_json(orient="values")
    call = f"{rows}.map((row) => scoreCase({json.dumps(sent['models'][0])}, row).probability)"
    code = f"{bundle('expressions.js', 'scoring.js')}console.log(JSON.stringify({call}))"
    done = subprocess.run(["node"], input=code, capture_output=True, text=True, check=True)
    assert (loans.age == 30).any()  # the ratio is then missing
    np.testing.assert_allclose(json.loads(done.stdout), model.predict(loans).probability, 1e-9)


def test_merged_bins_follow_a_merge_of_their_levels():
    workspace = with_model(open_sample("credit").table, CARD, bins={"account": "large+none"})
    merged = add_step(workspace, MergeLevels("account", ("none", "small"), "other"))
    assert bins_in(assess(merged.table, merged.active.spec).model.learnt)["account"].groups == (
        ("large", "other"),
        ("overdrawn",),
    )


def test_the_editor_is_sent_the_counts_of_the_bins_and_its_edits_are_kept():
    model = fit(CREDIT, CARD, bins={"amount": "1234.5,4000"})
    amount = bins_data(model)["predictors"][2]
    rows = [sum(amount["slices"][at][2] for at in one) for one in amount["bins"]]
    assert rows == np.bincount(np.digitize(CREDIT.amount, [1234.5, 4000])).tolist()
    assert told_bins(model.table, model.spec, {"column": "amount", "edges": [900]}).bins[0].edges == (900,)
    assert told_bins(model.table, model.spec, {"column": "amount"}).bins == ()


def test_a_report_without_rows_has_no_count_of_a_tiny_bin():
    workspace = with_model(open_sample("credit").table, "default ~ woe(age)", bins={"age": "75"})
    fitted = {"Card": assess(workspace.table, workspace.active.spec)}
    closed, opened = (build_report(Study(workspace, fitted, rows), ["scorecard"]) for rows in (False, True))
    assert table_rows(opened, "Scorecard")[""][3] == str((CREDIT.age >= 75).sum())
    assert table_rows(closed, "Scorecard")[""][3:5] == ["", ""]


def test_a_risk_score_rounds_the_coefficients_and_states_its_cost():
    model = fit(CREDIT, "default ~ account + housing", risk_score=6)
    dummies = pd.get_dummies(CREDIT[["account", "housing"]], drop_first=True, dtype=float)
    slopes = sm.Logit(BAD, sm.add_constant(dummies)).fit(disp=0).params.to_numpy()
    effects = [own - own.min() for own in (np.r_[0, slopes[1:4]], np.r_[0, slopes[4:]])]
    points = [np.round(own / effects[0].max() * 6) for own in effects]
    found = rounded_model(model.assessment, 6)
    assert [item.points for item in found.score.items] == list(map(tuple, points))
    totals = sum(
        own[pd.factorize(CREDIT[name], sort=True)[0]]
        for name, own in zip(("account", "housing"), points, strict=True)
    )
    np.testing.assert_array_equal(model.predict(CREDIT).risk_score, totals)
    assert found.rounded.auc.value == pytest.approx(roc_auc_score(BAD, totals))


@pytest.mark.parametrize("method", ["logit", "probit"])
def test_a_finer_risk_score_comes_closer_to_its_model(method):
    assessment = fit(
        CREDIT, "default ~ account + ns(age, 3) + log(amount) + months", method=method
    ).assessment
    coarse, fine = (rounded_model(assessment, most).gaps.mean() for most in (2, 50))
    assert fine < 0.03 < coarse


def test_a_nomogram_read_by_hand_gives_the_models_probability():
    model = fit(CREDIT, "default ~ account + poly(age, 2) + months")
    found = nomogram(model, Disclosure(model, model.table))
    case = {"account": "small", "age": 40, "months": 30}
    total = sum(axis.points[axis.labels.index(str(case[axis.column]))] for axis in found.axes)
    read = expit(np.interp(total, found.totals, np.log(found.risks / (1 - found.risks))))
    assert read == pytest.approx(model.predict(pd.DataFrame([case])).probability[0], abs=1e-4)
    assert max(axis.points.max() for axis in found.axes) == pytest.approx(100)


def test_an_interaction_has_no_points_of_its_own(logitlab):
    for shown in ("risk_score", "nomogram", "scorecard"):
        refusal = logitlab(
            "fit",
            DATA / "credit.csv",
            "--formula",
            "default ~ woe(age) * woe(months)",
            "--folds",
            "2",
            "--show",
            shown,
        )
        assert "woe(age) × woe(months)" in refusal


def test_a_scorecard_with_a_risk_score_is_validated_and_updated_on_a_second_file(logitlab):
    formula, second = "default ~ woe(housing) + woe(amount)", pd.read_csv(DATA / "credit_second.csv")
    flags = [
        "--folds",
        "2",
        "--risk-score",
        "5",
        "--external",
        DATA / "credit_second.csv",
        "--update",
        "slope",
    ]
    found = logitlab("fit", DATA / "credit_first.csv", "--formula", formula, *flags)
    model = fit(CREDIT.head(600), formula)
    line = (
        sm.Logit(second.default == "Yes", sm.add_constant(model.predict(second).log_odds)).fit(disp=0).params
    )
    wanted = line["log_odds"] * model.estimates + [line["const"], 0, 0]
    np.testing.assert_allclose([one["estimate"] for one in found["updated"]["coefficients"]], wanted, 1e-6)


def test_a_risk_score_shows_neighbouring_bins_of_the_same_points_as_one():
    rows = CREDIT.assign(months=CREDIT.months.mask(CREDIT.index % 20 == 0))
    model = fit(rows, "default ~ woe(months)", bins={"months": [9, 12, 16, 35, 45]}, risk_score=2)
    shown = [
        (row[1].text, int(row[2].text)) for row in items_sheet(model.scoring.risk_score.items, model).rows
    ]
    totals = model.predict(rows).risk_score.groupby(rows.months, dropna=False).first()
    starts = totals.iloc[:-1].drop_duplicates()
    assert [points for _, points in shown] == [*starts, totals.iloc[-1]] and len(starts) < 6
    assert (shown[0][0], shown[-1][0]) == (f"under {starts.index[1]:g}", "(missing)")


def test_edges_for_a_column_that_became_categorical_are_not_said_to_be_used():
    workspace = with_model(read_table(DATA / "credit.csv"), CARD, bins={"months": "12,24"})
    changed = add_step(workspace, ChangeKind("months", "categorical"))
    model = assess(changed.table, changed.active.spec).model
    assert "bins_unused" in [notice.code for notice in model.notices]
    assert "by hand" not in " ".join(binning_sentences(model))


@pytest.mark.parametrize(("message", "told"), [({}, "Removed your bins for"), ({"drop": True}, "Left out")])
def test_lost_bins_can_be_had_back(message, told):
    before = with_model(open_sample("credit").table, CARD, bins={"months": "12,24"})

    def edited(message):
        spec = told_bins(before.table, before.active.spec, {"column": "months", **message})
        return before.edit_model(before.active.id, spec)

    deletion = Deletion.between(before, after := edited(message))
    assert deletion.describe() == f"{told} “term”."
    assert deletion.applies_to(after) and deletion.undone(after).models == before.models
    assert Deletion.between(before, edited({"edges": [12]})) is None
