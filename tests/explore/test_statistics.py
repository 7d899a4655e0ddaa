import json
from collections import Counter
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest

from core.charts import explore as charts
from core.explain.data.explore_sheets import (
    baseline_sheet,
    correlation_verdict,
    group_names,
    rate_sheet,
    summary_sheets,
)
from core.explore.baseline import characteristic
from core.explore.correlations import correlations
from core.explore.distributions import box_of, density_of
from core.explore.findings import findings
from core.explore.rates import empirical_logits, event_rates, groups_of
from core.explore.summary import Spread, missing_patterns
from core.explore.view import view_of
from core.jobs import CancelledError
from core.table.cases import Weighting
from core.table.profile import profile_columns
from core.table.split import ColumnSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.support import ROOT, simulated, table

R = json.loads((ROOT / "tests/reference/explore.json").read_text())
PIMA = view_of(table("diabetes_missing"), "Outcome", "1")


def test_spread_and_density_are_rs():
    insulin = PIMA.by_class("Insulin")[1]
    assert astuple(Spread.of(*insulin)) == pytest.approx(R["spread"], rel=1e-12)
    found = np.interp(R["density"]["at"], *density_of(*insulin))
    # The curve is computed on a grid for drawing, so its error is measured against its height.
    assert found == pytest.approx(R["density"]["value"], abs=1e-3 * max(found))


def test_whiskers_end_on_the_last_value_within_reach():
    box = box_of(np.array([-20.0, 1, 2, 3, 4, 5, 6, 11, 13]), np.ones(9))
    assert (box.whiskers, list(box.outliers)) == ((1, 11), [-20, 13])


def test_rates_by_bin_are_rs():
    groups = groups_of(PIMA, "Age", 5)
    events, totals = groups.counts[:, 1], groups.counts.sum(axis=1)
    assert (list(events), list(totals)) == (R["rates"]["events"], R["rates"]["totals"])
    assert groups.ranges[:, 1] == pytest.approx(R["rates"]["means"])
    assert np.array(event_rates(events, totals)[1:]) == pytest.approx(np.array(R["rates"]["limits"]))


def test_an_empirical_logit_is_finite_without_events():
    logit, _, high = empirical_logits(np.array([0.0]), np.array([4.0]))
    assert (logit[0], high[0] - logit[0]) == pytest.approx((np.log(1 / 9), 1.959964 * (2 + 2 / 9) ** 0.5))


def test_correlations_are_rs_pairwise_ones():
    found = correlations(PIMA, ["Glucose", "Insulin", "BMI"])
    assert found.to_numpy() == pytest.approx(np.array(R["correlations"]), abs=1e-12)


@pytest.mark.parametrize(
    ("test", "outcome", "column", "medians"),
    [
        ("welch_t", "low", "lwt", False),
        ("wilcoxon", "low", "lwt", True),
        ("welch_anova", "race", "lwt", False),
        ("kruskal", "race", "lwt", True),
        ("chi_squared", "low", "race", False),
        ("fisher", "low", "ht", False),
    ],
)
def test_baseline_tests_are_rs(test, outcome, column, medians):
    found = characteristic(view_of(table("birthweight"), outcome), column, medians)
    assert found.p == pytest.approx(R["p"][test], rel=1e-9)


@pytest.mark.parametrize("medians", [False, True])
def test_counts_give_the_figures_of_repeated_rows(medians):
    frame = simulated(1, 80).assign(n=np.random.default_rng(1).integers(0, 5, 80))
    counted = view_of(Table.from_frame(frame), "y", "1", Weighting("frequency", "n"))
    repeated = view_of(Table.from_frame(frame.loc[frame.index.repeat(frame.n)]), "y", "1")

    def shown(view):
        sheets = (
            baseline_sheet(view, ["a", "b", "g"], medians),
            rate_sheet(view, "a", groups_of(view, "a"), 1),
        )
        return [[cell.text for cell in row] for sheet in sheets for row in sheet.rows]

    assert shown(counted) == shown(repeated)
    assert correlations(counted, "ab").to_numpy() == pytest.approx(correlations(repeated, "ab").to_numpy())


def test_a_split_keeps_the_test_rows_out_of_sight():
    view = view_of(table("diabetes"), "Outcome", "1", split=ColumnSplit("Split"))
    assert list(view.cases.class_totals) == [350, 188]


def test_missing_patterns_agree_with_counting_row_by_row():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(np.where(random.random((300, 90)) < 0.01, np.nan, 1)).add_prefix("c")
    slow = Counter(tuple(frame.columns[row]) for row in frame.isna().to_numpy())
    assert {p.columns: p.rows for p in missing_patterns(Table.from_frame(frame), 300)} == slow


def test_empty_constant_and_huge_columns_are_drawn_small():
    frame = simulated(3, 20_000).assign(
        empty=np.nan, same=1.0, wild=lambda f: 1 / f.a, many=lambda f: "n" + f.index.astype(str)
    )
    frame.loc[0, "wild"] = np.inf
    frame["half"] = frame.a.where(frame.y == 1)
    view = view_of(Table.from_frame(frame), "y", "1")
    names = ["empty", "same", "wild", "half"]
    figures = [
        charts.correlation_chart(correlations(view, names)),
        charts.rate_chart(view, "many", groups_of(view, "many"), 1),
    ]
    for name in names:
        groups = groups_of(view, name)
        figures += [charts.box_chart(view, name), charts.density_chart(view, name)]
        figures += [charts.rate_chart(view, name, groups, 1), charts.logit_chart(view, name, groups, 1)]
    assert max(len(figure.to_json()) for figure in figures) < 60_000
    assert [len(sheet.rows) for sheet in summary_sheets(view.table, [*names, "many"])] == [4, 1]
    for medians in (False, True):
        assert len(baseline_sheet(view, [*names, "many"], medians).rows) < 45


@pytest.mark.parametrize(
    "work",
    [
        lambda view, progress: correlations(view, "ab", progress),
        lambda view, progress: summary_sheets(view.table, "ab", progress),
        lambda view, progress: baseline_sheet(view, "ab", progress=progress),
        lambda view, progress: findings(
            Workspace(view.table, outcome="y"), profile_columns(view.table), progress
        ),
    ],
)
def test_long_work_stops_when_cancelled_and_then_starts_afresh(work):
    view, shares = view_of(Table.from_frame(simulated(0)), "y", "1"), []

    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        work(view, cancel)
    work(view, shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] < 1


def test_a_pile_at_the_highest_value_is_a_group_of_its_own():
    score = np.r_[np.arange(3, 15), np.full(188, 15)]
    view = view_of(Table.from_frame(pd.DataFrame({"score": score, "y": score < 9})), "y")
    groups = groups_of(view, "score")
    assert (group_names(groups), groups.counts.tolist()) == (["3 to 14", "15"], [[6, 6], [188, 0]])


@pytest.mark.parametrize("names", [["a"], ["a", "same"]])
def test_a_correlation_that_does_not_exist_is_not_called_zero(names):
    view = view_of(Table.from_frame(simulated(1).assign(same=1.0)), "y", "1")
    assert "There is no pair" in correlation_verdict(correlations(view, names), has_outcome=True)
