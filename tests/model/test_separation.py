import numpy as np
import pandas as pd
import pytest
from firthmodels import FirthLogisticRegression
from scipy.optimize import linprog, minimize

from core import fit
from core.design.terms import columns_of
from core.errors import InputError
from core.model.separation import SeparatedError
from tests.support import simulated


def separation(model):
    return next((notice for notice in model.notices if notice.code == "separation"), None)


def is_separated(matrix, events):
    """Konis's linear programme on all the rows."""
    signed = matrix * (2 * events - 1)[:, None]
    return -linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1)).fun > 1e-7


@pytest.mark.parametrize("seed", range(60))
def test_separation_is_found_exactly_where_a_linear_programme_finds_it(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(10, 30))
    frame = pd.DataFrame(
        {"a": random.normal(size=rows), "b": random.integers(0, 4, rows), "c": np.arange(rows) < 3},
        dtype=float,
    )
    events = (2 * frame.a + frame.b - 1.5 + random.logistic(size=rows) > 0).to_numpy(int)
    events[-2:] = 0, 1
    model = fit(frame.assign(y=events), "y ~ .")
    assert (model.method.name == "firth") == is_separated(np.column_stack([np.ones(rows), frame]), events)
    assert (separation(model) is not None) == (model.method.name == "firth")


def test_a_column_that_gives_the_outcome_away_is_named_alone():
    frame = simulated(1).assign(leak=lambda found: found.y * 10 + found.a / 10)
    model = fit(frame, "y ~ a + leak + b + g")
    assert separation(model).columns == ("leak",)
    assert "give the outcome away" in separation(model).message
    assert model.measures["deviance"] == 0


def noise(rows, columns):
    values = np.random.default_rng(0).normal(size=(rows, columns)) * np.geomspace(1e-3, 1e3, columns)
    return pd.DataFrame(values).add_prefix("x")


@pytest.mark.parametrize("rare", [False, True], ids=["leak", "rare level"])
@pytest.mark.parametrize("method", ["logit", "multinomial", "ordinal", "conditional"])
def test_one_culprit_among_many_terms_is_named_alone(method, rare):
    frame, matched = noise(900, 45), method == "conditional"
    frame["y"] = np.arange(900) % (2 if matched or method == "logit" else 3)
    frame.insert(43, "culprit", frame.index.isin([0, 6, 12]) if rare else frame.y + frame.x44 / 1e5)
    formula = f"y ~ {' + '.join(frame.columns[:-1])}{' + strata(pair)' * matched}"
    try:
        terms = separation(fit(frame.assign(pair=frame.index // 2), formula, method=method)).columns
    except SeparatedError as refusal:
        terms = columns_of(refusal.terms)
    assert terms == ("culprit",)


def test_the_terms_named_for_overfitted_noise_do_separate_it(monkeypatch):
    monkeypatch.setattr("core.model.separation._MOST_PRUNED", 4)
    frame, events = noise(40, 30), np.arange(40) % 2
    named = frame[list(separation(fit(frame.assign(y=events), "y ~ .")).columns)]
    assert 4 < named.shape[1] < 30
    matrix = np.column_stack([np.ones(40), named / named.std()])
    assert is_separated(matrix, events) and not is_separated(matrix[:, :-1], events)


def test_a_rare_pure_level_leaves_the_likelihood_of_the_other_rows():
    frame = simulated(2, 20_000)
    frame.loc[:1, ["g", "y"]] = "rare", 1
    model = fit(frame, "y ~ a + g")
    assert separation(model).columns == ("g",)
    assert "2 rows" in separation(model).message
    assert model.measures["deviance"] == pytest.approx(
        fit(frame[2:], "y ~ a + g").measures["deviance"], abs=1e-6
    )


@pytest.mark.parametrize("method", ["logit", "probit", "multinomial", "ordinal"])
@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e9, 1e12])
def test_a_far_outlier_on_the_right_side_is_not_separation(outlier, method):
    frame = simulated(3)
    if method in ("multinomial", "ordinal"):
        frame["y"] += frame.a + np.random.default_rng(1).logistic(size=200) > 0
    frame.loc[0, ["a", "y"]] = outlier, frame.y.max()
    model = fit(frame, "y ~ a + b", method=method)
    assert model.method.name == method
    expected = fit(frame[1:], "y ~ a + b", method=method).coefficients
    assert model.coefficients.estimate.to_numpy() == pytest.approx(expected.estimate.to_numpy(), rel=1e-5)
    assert model.coefficients.se.to_numpy() == pytest.approx(expected.se.to_numpy(), rel=1e-5)


@pytest.mark.parametrize("outlier", [1e8, 1e12])
def test_a_far_outlier_leaves_firth_the_ordinary_deviance(outlier):
    frame = simulated(3)
    frame.loc[0, ["a", "y"]] = outlier, 1
    model = fit(frame, "y ~ a + b", method="firth")
    assert not model.notices
    assert model.measures["deviance"] == pytest.approx(fit(frame[1:], "y ~ a + b").measures["deviance"])


def test_an_outlier_that_stops_the_fit_is_named_and_not_called_separation():
    frame = simulated(3)
    frame.loc[0, ["a", "y"]] = 1e20, 0
    with pytest.raises(InputError, match="values of “a” far from all the others"):
        fit(frame, "y ~ a + b")


def test_one_overlapping_pair_is_enough_for_an_ordinary_fit():
    events = (np.arange(2000) >= 1000).astype(int)
    events[999:1001] = 1, 0
    assert fit(pd.DataFrame({"x": np.arange(2000), "y": events}), "y ~ x").method.name == "logit"


@pytest.mark.parametrize("seed", range(3))
def test_firth_agrees_with_firthmodels(seed):
    frame = simulated(seed, 40).assign(y=lambda found: (found.a > 0).astype(int))
    ours = fit(frame, "y ~ a + b").coefficients.iloc[[1, 2, 0]]
    theirs = (
        FirthLogisticRegression(max_iter=500, gtol=1e-6, xtol=1e-6)
        .fit(frame[["a", "b"]].to_numpy(), frame.y)
        .lrt()
    )
    assert ours.estimate.to_numpy() == pytest.approx([*theirs.coef_, theirs.intercept_], rel=1e-4)
    assert ours.se.to_numpy() == pytest.approx(theirs.bse_, rel=1e-4)
    assert ours.p.to_numpy() == pytest.approx(theirs.lrt_pvalues_, rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_firth_limits_are_on_the_highest_ridge_that_many_starts_find(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([12, 25, 18, 60]))
    frame = pd.DataFrame({"a": random.normal(size=rows), "b": random.exponential(size=rows) ** 2})
    frame["y"] = (frame.a + 0.3 * random.logistic(size=rows) > 0.2).astype(int)
    matrix, events = np.c_[np.ones(rows), frame.a, frame.b], frame.y.to_numpy()

    def loss(free, at, held):
        linear = matrix @ np.insert(free, at, held)
        variance = np.exp(-np.logaddexp(0, linear) - np.logaddexp(0, -linear))
        sign, log_determinant = np.linalg.slogdet((matrix.T * variance) @ matrix)
        return np.logaddexp(0, linear).sum() - events @ linear - log_determinant / 2 if sign > 0 else 1e6

    table = fit(frame, "y ~ a + b", method="firth").coefficients
    estimates = table.estimate.to_numpy()
    for at in range(3):
        starts = np.delete(estimates, at) * random.uniform(0.3, 5, (12, 1)) + random.normal(size=(12, 2))
        for limit in (table.ci_low[at], table.ci_high[at]):
            least = min(minimize(loss, start, (at, limit)).fun for start in starts)
            assert 2 * (least - loss(estimates[1:], 0, estimates[0])) == pytest.approx(3.8415, abs=1e-3)


def test_rare_levels_in_a_long_table_are_named_and_fitted_as_firthmodels_does():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=12_000), "g": random.choice(["p", "q"], 12_000)})
    frame["y"] = (frame.a + random.logistic(size=12_000) > 1).astype(int)
    frame.loc[:5, ["g", "y"]] = "rare", 0
    frame.loc[6, ["g", "y"]] = "single", 1
    model = fit(frame, "y ~ a + g")
    assert separation(model).message.startswith("“g” predicts the outcome of 7 rows")
    matrix = np.c_[frame.a, pd.get_dummies(frame.g, drop_first=True)].astype(float)
    peer = FirthLogisticRegression(max_iter=200, gtol=1e-8, xtol=1e-8).fit(matrix, frame.y)
    assert model.estimates == pytest.approx([peer.intercept_, *peer.coef_], abs=1e-6)
