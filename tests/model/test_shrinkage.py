import json

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.model.methods.shrinkage import inner_folds, validated_deviance
from core.numerics.proximal import PenalisedPath
from tests.support import ROOT, simulated, table

GLMNET = json.loads((ROOT / "tests" / "reference" / "penalties.json").read_text("utf-8"))


@pytest.mark.parametrize("method", GLMNET)
def test_cross_validated_deviance_agrees_with_glmnet(method):
    problem = fit(table("birthweight"), "low ~ age + lwt + race + smoke", method=method, penalty=1).problem
    folds = [(np.arange(189) % 5 == fold).astype(int) for fold in range(5)]
    whole = PenalisedPath(problem.matrix, problem.events, problem.weight, method == "lasso")
    found = validated_deviance(problem, whole, np.array(GLMNET[method]["penalties"]), folds)
    np.testing.assert_allclose(found, [GLMNET[method]["deviance"], GLMNET[method]["se"]], atol=2e-5)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("rows", "width", "penalty"), [(200, 8, 0.03), (30, 80, 0.01), (40, 12, 1e-5), (60, 300, 0.02)]
)
def test_the_estimate_meets_the_conditions_of_a_minimum(method, rows, width, penalty):
    """On wide, separated and exactly collinear data too."""
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, width)) * 10.0 ** random.integers(-4, 5, width)
    x[:, 1] = 3 * x[:, 0]
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] / x[:, 0].std() + random.normal(size=rows) > 0)
    model = fit(frame, "y ~ .", method=method, penalty=penalty)
    residuals = frame.y - model.predict(frame).probability
    pull, slopes = residuals.to_numpy() @ x / x.std(axis=0) / rows, model.estimates[1:] * x.std(axis=0)
    assert residuals.mean() == pytest.approx(0, abs=1e-9)
    if method == "ridge":
        np.testing.assert_allclose(pull, penalty * slopes, atol=1e-8)
    else:
        np.testing.assert_allclose(pull[slopes != 0], penalty * np.sign(slopes[slopes != 0]), atol=1e-8)
        assert np.abs(pull).max() <= penalty + 1e-8


def test_the_chosen_penalty_has_the_least_held_out_deviance():
    frame = simulated(1, 120)
    model = fit(frame, "y ~ .", method="lasso")
    path, folds = model.path, inner_folds(model.cases)
    assert (sum(folds) == 1).all()

    def held_out_deviance(penalty):
        total = 0
        for held in folds:
            test = frame[held == 1]
            p = fit(frame[held == 0], "y ~ .", method="lasso", penalty=penalty).predict(test).probability
            total -= 2 * np.log(np.where(test.y, p, 1 - p)).sum()
        return total / len(frame)

    chosen = model.measures["penalty"]
    assert held_out_deviance(chosen) == pytest.approx(path.deviance.min(), abs=1e-4)
    assert held_out_deviance(chosen) < min(held_out_deviance(chosen * 4), held_out_deviance(chosen / 4))
    np.testing.assert_allclose(model.estimates, fit(frame, "y ~ .", method="lasso", penalty=chosen).estimates)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
@pytest.mark.parametrize("weights", [{}, {"weights": "b"}])
def test_folds_of_a_long_table_borrow_sums_without_changing_the_path(monkeypatch, method, weights):
    frame = simulated(3, 30_000)
    borrowing = fit(frame, "y ~ a + g", method=method, **weights).path
    monkeypatch.setattr("core.numerics.proximal._LONG", np.inf)
    monkeypatch.setattr("core.model.methods.shrinkage._ROUGH", 1e-6)
    exact = fit(frame, "y ~ a + g", method=method, **weights).path
    np.testing.assert_allclose(borrowing.deviance, exact.deviance, atol=2e-5)


def test_a_level_that_a_fold_lacks_does_no_harm():
    frame = simulated(2, 60).assign(rare=["x"] + ["a"] * 59, constant=1)
    model = fit(frame, "y ~ .", method="ridge")
    assert np.isfinite(model.path.deviance).all()
    assert model.coefficients.term[model.coefficients.estimate.isna()].tolist() == ["constant"]


def test_too_few_events_need_a_given_penalty():
    frame = pd.DataFrame({"x": range(12), "y": [0] * 10 + [1] * 2})
    with pytest.raises(InputError, match="Give the penalty"):
        fit(frame, "y ~ x", method="ridge")
    assert fit(frame, "y ~ x", method="ridge", penalty=0.1).path.folds == 0


@pytest.mark.parametrize("outlier", [1e5, 1e6, 1e7, 1e9])
def test_a_fold_without_the_far_outlier_still_converges(outlier):
    frame = simulated(1)
    frame.loc[0, ["a", "y"]] = outlier, 1
    assert np.isfinite(fit(frame, "y ~ .", method="lasso").path.deviance).all()
