"""The libraries make what is reported on ordinary tables, and our own solvers agree with them."""

import numpy as np
import pytest
from statsmodels.miscmodels.ordinal_model import OrderedModel

from core import fit
from core.evaluate import scores
from core.model.fitting import fit_model
from core.model.methods import library
from core.search.relearn import relearn
from tests.support import simulated


def rows(seed):
    random = np.random.default_rng(seed)
    frame = simulated(seed, 300).assign(n=random.integers(1, 5, 300), w=random.uniform(1, 9, 300))
    grade = np.digitize(frame.a + random.logistic(size=300), [-1, 1])
    return frame.assign(grade=grade, k=random.binomial(frame.n, 0.3 + 0.3 * frame.y))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("outcome", "options", "made_by"),
    [
        ("y", {}, "Logit"),
        ("y", {"se": "HC1"}, "Logit"),
        ("y", {"weights": "n"}, "GLM"),
        ("y", {"sampling_weights": "w"}, "GLM"),
        ("k", {"trials": "n"}, "GLM"),
        ("y", {"method": "probit"}, "Probit"),
        ("y", {"method": "probit", "weights": "n"}, "GLM"),
        ("y", {"method": "linear", "se": "model"}, "OLS"),
        ("y", {"method": "linear", "se": "model", "weights": "n"}, "WLS"),
        ("grade", {"method": "multinomial"}, "MNLogit"),
        ("grade", {"method": "multinomial", "weights": "n"}, ""),
    ],
)
def test_statsmodels_makes_the_reported_fit_and_a_refit_equals_it(outcome, options, made_by, seed):
    model = fit(rows(seed), f"{outcome} ~ a * g + b", **options)
    own = fit_model(model.table, model.spec, model.cases, is_refit=True).estimate
    assert (model.estimate.library, own.library) == (made_by, "")
    assert own.params == pytest.approx(model.estimate.params, abs=1e-9)
    assert own.covariance == pytest.approx(model.estimate.covariance, abs=1e-9)


def test_the_ordinal_fit_equals_statsmodels():
    frame = rows(0)
    theirs = OrderedModel(frame.grade, frame[["a", "b"]], distr="logit").fit(method="newton", disp=False)
    ours = fit(frame, "grade ~ a + b", method="ordinal").coefficients[:2]
    assert ours.estimate.to_numpy() == pytest.approx(theirs.params[:2].to_numpy(), rel=1e-5)
    assert ours.se.to_numpy() == pytest.approx(theirs.bse[:2].to_numpy(), rel=1e-5)


def test_a_table_of_100_000_rows_by_50_coefficients_is_ordinary():
    problem = fit(rows(0), "y ~ a").problem
    long = type(problem)(problem.spec, problem.cases, problem.design, problem.basis, np.empty((100_000, 0)))
    assert library.suits_statsmodels(long, 50)
    assert not library.suits_statsmodels(long, 500)


def test_folds_and_large_tables_are_left_to_our_own_solver(monkeypatch):
    model = fit(rows(0), "y ~ a")
    assert relearn(model.table, model.spec, model.cases).estimate.library == ""
    monkeypatch.setattr(library, "MOST_ROWS", 299)
    assert fit(rows(0), "y ~ a").estimate.library == ""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["logit", "probit", "multinomial"])
@pytest.mark.parametrize("weights", [None, "n"])
@pytest.mark.parametrize("far", [30, 1e4, 1e9])
def test_probabilities_that_round_to_1_do_not_spoil_the_fit(method, weights, far):
    frame = rows(1)
    frame.loc[0, ["a", "y", "grade"]] = far, 1, 2
    formula = f"{'grade' if method == 'multinomial' else 'y'} ~ a + b"
    found, expected = (fit(one, formula, method=method, weights=weights) for one in (frame, frame[1:]))
    assert found.coefficients.se.to_numpy() == pytest.approx(expected.coefficients.se.to_numpy(), rel=1e-5)


@pytest.mark.parametrize("options", [{}, {"weights": "n"}, {"sampling_weights": "w"}, {"prevalence": 0.02}])
def test_our_own_metrics_equal_scikit_learns(options, monkeypatch):
    theirs = fit(rows(2), "y ~ b + g", **options).assessment.train
    assert theirs.by_scikit_learn
    expected = theirs.overall
    monkeypatch.setattr(scores, "MOST_ROWS", 0)
    assert fit(rows(2), "y ~ b + g", **options).assessment.train.overall == pytest.approx(expected, rel=1e-12)
