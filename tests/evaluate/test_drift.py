"""Drift, against PSI worked out with pandas, and what a project without data may hold for it."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from sklearn.metrics import roc_auc_score

from benchmarks.coverage.drift import FORMULA, customers
from core import InputError, fit
from core.numerics.stability import chance_limit, design_effect, psi
from core.predict.histograms import Baseline
from core.prepare.fills import FillMedian
from tests.evaluate.batches import MOVED, NEW, OLD, saved, written
from tests.export.private_table import SECRETS, people
from tests.support import DATA, simulated


def slow_psi(old, new, old_weight=1.0, new_weight=1.0):
    edges = [-np.inf, *np.unique(old.quantile(np.arange(1, 10) / 10)), np.inf] if old.dtype == float else None

    def counts(column, weight):
        bins = (pd.cut(column, edges) if edges else column).astype(str).fillna("gap")
        totals = pd.Series(weight, column.index).groupby(bins).sum()
        return totals / totals.sum() * len(column)

    both = pd.concat([counts(old, old_weight), counts(new, new_weight)], axis=1).fillna(0.5)
    before, after = (both / both.sum()).to_numpy().T
    return ((after - before) * np.log(after / before)).sum()


def figures(model, new, what="psi"):
    return model.drift(new).table.set_index("name")[what]


def test_gaps_and_new_levels_have_bins_and_dropped_training_rows_count():
    old = OLD.assign(a=OLD.a.mask(OLD.index < 90))
    new = NEW.assign(a=NEW.a.mask(NEW.index < 45), g=NEW.g.mask(NEW.index > 250, "new"))
    model = fit(old, "y ~ a + b + g")
    found = figures(model, new)
    for name in "abg":
        assert found[name] == pytest.approx(slow_psi(old[name], new[name]))
    scores = (model.predict(rows).probability.dropna() for rows in (old, new))
    assert found["probability"] == pytest.approx(slow_psi(*scores))
    assert model.drift(new).notices[0].columns == ("g",)


@pytest.mark.parametrize(
    ("formula", "options", "moved"),
    [
        ("y ~ ns(a, 3) * g", {}, "a"),
        ("y ~ woe(a) + woe(g)", {}, "a"),
        ("y ~ scale(a) + factor(y2)", {"compute": "y2 = round(b / 20)"}, "a"),
        ("y ~ total", {"compute": "total = 5 * a + b"}, "total"),
        ("y ~ a + c", {"impute": 2}, "a"),
        ("y ~ a + (1 | site)", {}, "a"),
        ("y ~ a", {"subset": "g = p"}, "a"),
        ("g ~ a + b", {"method": "multinomial"}, "a"),
        ("y ~ a + size", {"join": pd.DataFrame({"g": [*"pqr"], "size": [1, 5, 9]}), "on": "g"}, "a"),
    ],
)
def test_every_kind_of_model_finds_no_drift_in_its_own_rows_and_names_a_shift(formula, options, moved):
    def extended(rows):
        return rows.assign(c=rows.b.mask(rows.index % 7 == 0), site=rows.index % 30)

    model = fit(extended(OLD), formula, **options)
    assert figures(model, extended(OLD)).max() == pytest.approx(0, abs=1e-12)
    assert model.drift(extended(MOVED)).notices[0].columns == (moved,)


def test_counts_are_so_many_rows():
    old, new = (rows.assign(n=1 + rows.index % 3) for rows in (OLD, NEW))
    long_old, long_new = (rows.loc[rows.index.repeat(rows.n)] for rows in (old, new))
    expected = fit(long_old, "y ~ a + g").drift(long_new).table
    pd.testing.assert_frame_equal(fit(old, "y ~ a + g", weights="n").drift(new).table, expected)


def test_sampling_weights_and_a_prevalence_stand_for_the_population():
    old, new = (rows.assign(w=np.where(rows.g == "p", 9.0, 1.0)) for rows in (OLD, NEW))
    model = fit(old, "y ~ g", sampling_weights="w")
    assert figures(model, new)["g"] == pytest.approx(slow_psi(old.g, new.g, old.w, new.w))
    assert figures(model, NEW)["g"] == pytest.approx(slow_psi(old.g, new.g, old.w))
    real = np.where(OLD.y, 0.02 / OLD.y.mean(), 0.98 / (1 - OLD.y.mean()))
    assert figures(fit(OLD, "y ~ g", prevalence=0.02), NEW)["g"] == pytest.approx(
        slow_psi(OLD.g, NEW.g, real)
    )


def test_copies_within_groups_are_no_more_evidence():
    old, new = (rows.loc[rows.index.repeat(8)].reset_index(names="id") for rows in (OLD, NEW))
    assert fit(old, "y ~ a + b").drift(new).notices
    model, single = fit(old, "y ~ a + b", cluster="id"), figures(fit(OLD, "y ~ a + b"), NEW, "chance_limit")
    for rows in (new, new.drop(columns="id")):
        assert figures(model, rows, "chance_limit")["b"] == pytest.approx(single["b"], rel=0.25)
        assert not model.drift(rows).notices
    ones = np.ones(400)
    assert design_effect(np.arange(400) // 100, ones, ones, np.arange(400) // 4) == pytest.approx(
        4 * 100 / 99
    )


def test_nor_are_the_trials_of_one_row():
    old, new = (rows.assign(k=4 * rows.y + 2, n=8) for rows in (OLD, NEW))
    found = figures(fit(old, "cbind(k, n) ~ a"), new, "chance_limit")
    assert found["a"] == pytest.approx(figures(fit(OLD, "y ~ a"), NEW, "chance_limit")["a"], rel=0.25)


def test_the_limit_is_chi_square_for_large_files_and_holds_for_a_rare_level():
    large = chance_limit(np.full(10, 1000.0), np.full(10, 500.0), (1, 1), 0.005)
    assert 1 < large / (chi2.isf(0.005, 9) * (1 / 10_000 + 1 / 5_000)) < 1.25
    random, shares, alarms = np.random.default_rng(0), [0.7, 0.29, 0.01], 0
    for _ in range(300):
        old, new = (1.0 * random.multinomial(size, shares) for size in (300, 20))
        alarms += psi(old, new) > chance_limit(old, new, (1, 1), 0.04)
    assert alarms <= 15


def test_a_rare_flag_that_becomes_common_is_drift():
    old, new = (rows.assign(flag=1 * (rows.index % every > 0)) for rows, every in ((OLD, 25), (NEW, 2)))
    assert fit(old, "y ~ flag").drift(new).notices[0].columns == ("flag",)


def test_a_stored_baseline_has_nobodys_value_and_no_small_count():
    rows = people()
    baseline = Baseline.of(fit(rows, "hiv ~ income + job + town + savings").assessment, rounded=True)
    for one in (*baseline.scores, *baseline.predictors):
        assert not np.any(np.mod(one.counts, 5))
        assert not SECRETS & set(one.edges)
        assert "mayor" not in (one.levels or ())
    assert np.histogram(rows.income, [0, *baseline.predictors[0].edges, np.inf])[0].min() >= 5


@pytest.mark.parametrize("formula", ["y ~ a + g", "y ~ g"])
def test_a_project_without_data_checks_drift(logitlab, tmp_path, formula):
    project = saved(tmp_path, OLD.assign(a=OLD.a.mask(OLD.index < 3)), formula, FillMedian("a"))
    same = logitlab("predict", project, "--new", written(tmp_path, OLD))
    assert max(one["psi"] for one in same["drift"] + same["score_drift"]) < 0.01
    new = NEW.assign(g=NEW.g.mask(NEW.index < 150, "q"))
    found = logitlab("predict", project, "--new", written(tmp_path, new))
    assert "drift" in [one["code"] for one in found["notices"]]
    assert found["drift"][-1]["psi"] == pytest.approx(slow_psi(OLD.g, new.g), rel=0.1)


def test_a_released_project_without_data_says_why_it_cannot(logitlab):
    command = "predict", DATA / "format-1-wide-without-data.logitlab", "--new", DATA / "format-1-wide-new.csv"
    assert "earlier Logit Lab" in logitlab(*command)["why_no_drift"]
    assert "earlier Logit Lab" in logitlab(*command, "--fail-on", "drift")


def dated():
    rows = simulated(3, 600).assign(
        day=pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(600) // 7, "D")
    )
    march = rows.day.dt.month == 3
    return rows.assign(a=rows.a + march, y=rows.y.mask(march & (rows.index % 2 == 0)))


def test_periods_show_when_it_began_and_how_the_model_did(logitlab, tmp_path):
    rows, model = dated(), fit(OLD, "y ~ a + g")
    found = model.drift_by_period(rows, every="month")
    assert found.period.tolist() == ["2025-01", "2025-02", "2025-03"]
    assert [("a" in names) for names in found.drifted] == [False, False, True]
    known = rows.assign(p=model.predict(rows).probability).dropna()
    for (_, month), one in zip(known.groupby(known.day.dt.month), found.itertuples(), strict=True):
        assert (one.outcomes, one.auc) == (len(month), pytest.approx(roc_auc_score(month.y, month.p)))
        assert (one.predicted, one.observed) == pytest.approx((month.p.mean(), month.y.mean()))
    command = "predict", saved(tmp_path, OLD, "y ~ a + g"), "--new", written(tmp_path, rows)
    stored = logitlab(*command, "--every", "month")["periods"]
    assert [one["auc"] for one in stored] == pytest.approx(found.auc.tolist())
    assert "does not hold dates" in logitlab(*command, "--period", "g")
    assert "auc" not in model.drift_by_period(rows.assign(y="maybe"))


def test_a_few_rows_are_not_judged():
    few = fit(OLD, "y ~ a").drift(MOVED.head(9))
    assert not few.notices
    with pytest.raises(InputError, match="at least 10 rows"):
        _ = few.table


def test_files_like_the_training_rows_rarely_raise_the_notice():
    random, alarms = np.random.default_rng(17), []
    for _ in range(20):
        model = fit(customers(random, 1_000), FORMULA)
        alarms += [bool(model.drift(customers(random, 50)).notices) for _ in range(5)]
    assert np.mean(alarms) <= 0.05
    assert model.drift(customers(random, 50, tenure=0.25)).notices
