from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import InputError, fit, read_table
from core.compare.comparison import compare
from core.diagnose.diagnosis import diagnose
from core.evaluate.assessment import assess
from core.explain.verdicts import comparison_verdict
from core.export.code import script
from core.model.separation import SeparatedError
from core.model.specifying import specify
from core.search.searching import run_search, search_in
from core.table.split import RandomSplit
from core.table.table import Table
from tests.support import DATA

FORMULA = "case ~ spontaneous + induced + strata(stratum)"


@pytest.fixture(scope="module")
def infertility():
    return pd.read_csv(DATA / "infertility.csv")


def pairs(case_only, control_only, both=0):
    exposures = [(1, 0)] * case_only + [(0, 1)] * control_only + [(1, 1)] * both
    count = len(exposures)
    return pd.DataFrame({"x": np.ravel(exposures), "y": [1, 0] * count, "pair": np.repeat(range(count), 2)})


def codes(model):
    return {notice.code: notice.message for notice in model.notices}


def test_pairs_give_the_ratio_of_the_discordant_ones():
    (row,) = fit(pairs(21, 6, both=30), "y ~ x", matched="pair").coefficients.itertuples()
    assert (row.odds_ratio, row.se) == pytest.approx((21 / 6, np.sqrt(1 / 21 + 1 / 6)))


def test_statsmodels_fits_small_tables_and_gives_our_solvers_numbers(infertility):
    small = fit(infertility, FORMULA)
    copies = pd.concat(infertility.assign(stratum=infertility.stratum + 100 * at) for at in range(64))
    large = fit(copies, FORMULA)
    assert (small.estimate.library, large.estimate.library) == ("ConditionalLogit", "")
    np.testing.assert_allclose(large.estimates, small.estimates, 1e-9)
    np.testing.assert_allclose(8 * large.coefficients.se, small.coefficients.se, 1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_that_a_whole_set_shares_changes_the_answer(infertility, seed):
    random = np.random.default_rng(seed)
    moved = infertility.assign(
        induced=1e-6 * (infertility.induced + 1e6 * random.integers(9, size=84)[infertility.stratum]),
        shared=random.normal(size=84)[infertility.stratum],
        stratum="set " + infertility.stratum.astype(str),
    ).sample(frac=1, random_state=seed)
    found = fit(moved, f"{FORMULA} + poly(shared, 2)")
    np.testing.assert_allclose(found.estimates * [1, 1e-6, 1, 1], [1.985876, 1.409012, np.nan, np.nan], 1e-6)
    assert "What was matched on" in codes(found)["aliased"]


def test_one_far_value_is_not_taken_for_separation(infertility):
    frame = infertility.astype({"induced": float})
    frame.loc[0, "induced"] = 1e12  # a case, whose set is then fitted perfectly
    np.testing.assert_allclose(
        fit(frame, FORMULA).estimates, fit(frame[frame.stratum != 1], FORMULA).estimates, 1e-6
    )


def test_rows_without_a_set_and_sets_with_one_outcome_are_counted(infertility):
    frame = infertility.astype({"stratum": float})
    frame.loc[:1, "stratum"] = np.nan  # two cases
    found = fit(frame, FORMULA)
    assert (found.n, found.measures["sets"], found.measures["informative_sets"]) == (246, 83, 81)
    assert "“stratum” in 2" in codes(found)["rows_dropped"]
    assert codes(found)["uninformative_sets"].startswith("2 of 83 sets of “stratum” (4 rows)")
    np.testing.assert_allclose(found.estimates, fit(frame[frame.stratum > 2], FORMULA).estimates)
    with pytest.raises(InputError, match="No set of “id” has both outcomes"):
        fit(infertility.assign(id=range(248)), "case ~ induced + strata(id)")


@pytest.mark.parametrize("merged", [1, 3], ids=["one case a set", "three"])
@pytest.mark.parametrize(("told", "sets"), [(6, 2), (249, 28)], ids=["quasi-complete", "complete"])
def test_separation_is_refused_with_the_term_behind_it(infertility, merged, told, sets):
    frame = infertility.assign(
        leak=infertility.case * (infertility.stratum <= told), stratum=(infertility.stratum - 1) // merged
    )
    count = sets if merged == 3 else min(told, 83)
    with pytest.raises(SeparatedError, match=f"^“leak” points to the cases in {count} matched sets"):
        fit(frame, f"{FORMULA} + leak")


def test_a_split_keeps_sets_whole_and_says_that_nothing_is_tested(infertility):
    table = Table.from_frame(infertility)
    found = assess(table, specify(table, FORMULA)[0], RandomSplit(0.7, 1))
    assert not set(infertility.stratum[found.held_out.rows]) & set(
        infertility.stratum[found.model.cases.rows]
    )
    assert [notice.code for notice in found.notices] == ["test_rows_unused"]
    assert not found.scores


@pytest.mark.parametrize("other", ["", "+ strata(age)"], ids=["unconditional", "other sets"])
@pytest.mark.parametrize("first", [0, 1])
def test_its_aic_is_set_only_against_models_of_the_same_sets(infertility, other, first):
    formulas = [
        ("large", FORMULA),
        ("other", f"case ~ induced {other}"),
        ("small", "case ~ induced + strata(stratum)"),
    ]
    table = Table.from_frame(infertility)
    found = compare(
        {name: assess(table, specify(table, text)[0]) for name, text in formulas[first:] + formulas[:first]}
    )
    assert [entry.name for entry in found.ranked] == ["large", "small"]
    assert sum(np.isfinite(pair.lr_p) for pair in found.pairs) == 1
    assert "“other” is not ranked" in comparison_verdict(found)


def test_a_search_by_bic_counts_events_as_each_fit_does(infertility):
    model = fit(infertility, f"{FORMULA} + spontaneous:induced")
    path = run_search(model.table, model.spec, search_in(model.spec, "backward", "bic"), model.cases)
    for step in path.steps:
        plain = assess(model.table, replace(model.spec, terms=step.terms)).model
        assert step.bic == pytest.approx(plain.measures["bic"])
    assert len(path.steps) == 2


def test_a_mistyped_value_marks_its_set_and_the_remedy_leaves_it_out_whole(infertility):
    frame = infertility.copy()
    frame.loc[(frame.stratum == 40) & (frame.case == 0), "spontaneous"] = [0, 40]
    found = fit(frame, FORMULA)
    check = diagnose(found.assessment).checks["sets"]
    assert check.influential == ["40"]
    without = assess(found.table, check.remedies[0].spec).model
    np.testing.assert_allclose(without.estimates, fit(frame[frame.stratum != 40], FORMULA).estimates)


def test_a_bend_within_the_sets_is_found():
    random = np.random.default_rng(2)
    x = random.normal(size=(300, 4))
    y = np.eye(4, dtype=int)[(x**2 + random.gumbel(size=x.shape)).argmax(axis=1)]
    frame = pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "set": np.repeat(range(300), 4)})
    (shape,) = diagnose(fit(frame, "y ~ x + strata(set)").assessment).checks["linearity"].shapes
    at = np.interp([-1.5, 0, 1.5], shape.curve.x, shape.curve.smooth)
    assert shape.score_test.matters
    assert (at[0] + at[2]) / 2 - at[1] == pytest.approx(1.5**2, abs=0.6)


@pytest.mark.parametrize(("rows", "slope"), [(1500, 0), (480, 4)])
def test_sets_that_would_overflow_a_script_are_refused(tmp_path, rows, slope):
    random = np.random.default_rng(0)
    x = random.normal(size=rows)
    frame = pd.DataFrame({"x": x, "y": 1 * (slope * x + random.logistic(size=rows) > 0), "set": 1})
    frame.to_csv(tmp_path / "large.csv", index=False)
    found = fit(read_table(tmp_path / "large.csv"), "y ~ x + strata(set)")
    for language in ("r", "python"):
        with pytest.raises(InputError, match="sets this large"):
            script(language, found.assessment)


@pytest.mark.parametrize(
    "words",
    [
        "predict --new {file}",
        "export --to sql --out {folder}/query.sql",
        "fit --residuals {folder}/rows.csv",
        "fit --cutoff 0.3",
        "fit --prevalence 0.1",
        "fit --bootstrap 20",
        "fit --external {file}",
        "fit --subgroup age",
        "fit --all-measures",
        *(f"fit --show {name}" for name in ("margins", "risks", "effects", "calibration", "cutoffs")),
    ],
)
def test_a_command_that_needs_a_probability_says_why_there_is_none(logitlab, tmp_path, words):
    file = DATA / "infertility.csv"
    command, *flags = (word.format(file=file, folder=tmp_path) for word in words.split())
    assert "no probability" in logitlab(command, file, "--formula", FORMULA, *flags)
