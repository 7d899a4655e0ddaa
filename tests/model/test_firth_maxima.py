"""Firth's penalised likelihood can have several maxima, and every figure rests on the highest."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.coverage.firth_maxima import TOLERANCE, Rival, shortfalls, skewed_table
from core import fit
from core.infer.terms import term_tests
from tests.support import DATA, table


@pytest.mark.parametrize("method", ["logit", "firth"])
def test_one_far_value_does_not_flatten_the_slope(method):
    model = fit(table("faults/firth_default"), "y ~ x + w", method=method)
    # From R's optim, over many starts.
    assert model.estimates == pytest.approx([-8.13040643854, 7.10226293491, 1.25569661709], rel=1e-5)


def test_frequencies_reach_the_maximum_of_the_repeated_rows():
    frame = pd.read_csv(DATA / "faults/firth_default.csv").assign(n=lambda rows: 1 + (rows.x < 0.2))
    repeated = fit(frame.loc[frame.index.repeat(frame.n)], "y ~ x + w")
    assert repeated.estimates[1] > 5
    assert fit(frame, "y ~ x + w", weights="n").estimates == pytest.approx(repeated.estimates, rel=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_no_start_of_another_search_gets_higher(seed):
    random = np.random.default_rng([0, seed])
    found = shortfalls(skewed_table(random), random, held=seed < 2)
    assert max(gap for gaps in found.values() for gap in gaps) < TOLERANCE


def test_a_limit_is_not_left_where_the_profile_jumps_to_a_lower_maximum():
    random = np.random.default_rng([101, 109])
    assert max(shortfalls(skewed_table(random), random, held=True)["limits"]) < TOLERANCE


def test_an_interval_holds_zero_where_the_test_accepts_it():
    frame = pd.DataFrame({"x": [0] * 5 + [1, 1, 1, 30], "y": [0] * 5 + [1] * 4})
    slope = fit(frame, "y ~ x").coefficients.iloc[1]
    assert slope.p > 0.05
    # The outermost roots of the profile, by R's optimize and uniroot. It dips below the cut between them.
    assert (slope.ci_low, slope.ci_high) == pytest.approx((-0.026860, 10.177189), abs=1e-5)


def test_a_term_is_tested_against_the_highest_maximum_without_it():
    frame = pd.read_csv(DATA / "faults/firth_default.csv")
    model, rival = fit(frame, "y ~ x + w"), Rival(frame, np.random.default_rng(0))
    expected = [2 * (rival.highest() - rival.highest(column)) for column in (1, 2)]
    assert [test.statistic for test in term_tests(model).tests.values()] == pytest.approx(expected, abs=1e-5)


def test_a_far_value_in_a_long_table_does_not_hide_the_highest_maximum():
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(1500, 5))).add_prefix("x")
    frame["y"] = (frame.x0 + 0.4 * frame.x1 + random.logistic(size=1500) > 0).astype(int)
    frame.loc[0, ["x1", "y"]] = 3000, 1
    without = fit(frame[1:], "y ~ .", method="firth")
    assert fit(frame, "y ~ .", method="firth").estimates == pytest.approx(without.estimates, abs=1e-6)


def test_an_overshoot_that_leaves_a_rare_level_no_information_is_not_the_end():
    model = fit(table("faults/firth_overshoot"), "y ~ .", method="firth")
    # From half steps on Firth's modified scores, in R.
    assert model.estimates[:4] == pytest.approx([1.5366805, -0.8523433, -0.01471882, 0.5386358], rel=1e-5)
    statistics = [test.statistic for test in term_tests(model).tests.values()]
    assert statistics[:3] == pytest.approx([197.92959502, 1.011788036, 19.672323512])
