from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.coverage.margins import collinear_coverage
from core import fit
from core.infer.predictor import predictors_of
from core.infer.probabilities import adjusted_probabilities
from core.model.methods import METHODS
from logitlab.cli import run
from tests.support import in_groups, simulated


def averaged(scoring, frame, **values):
    found = scoring.class_probabilities(frame.assign(**values))
    return np.average(found[:, 1:] if scoring.method.single_score else found, axis=0, weights=frame.w)


@pytest.mark.parametrize(
    "method", [name for name, method in METHODS.items() if method.has_probability and not method.given]
)
@pytest.mark.parametrize("second", [None, "g", "b"])
def test_they_are_the_mean_predictions_with_every_row_set_and_so_is_the_gradient(method, second):
    frame = simulated(1, 300).assign(w=lambda f: 1 + f.index % 3)
    if not METHODS[method].single_score:
        frame["y"] += frame.index % 2
    options = {"method": method} | ({"penalty": 0.02} if METHODS[method].shrinks else {})
    grouped, formula = in_groups(frame, "y ~ poly(a, 2) * g + a:b + ns(b, 2)", METHODS[method])
    model = fit(grouped, formula, weights="w", **options)  # `frame` names no group, so its rows are new
    predictors, others = predictors_of(model), {None: [], "g": ["r", "p"], "b": [1.0, 4.5]}[second]
    found = adjusted_probabilities(predictors["a"], [-1.0, 0.5], predictors.get(second), others)
    assert len(found) == 2 * (2 if second else 1) * (1 if model.method.single_score else 3)
    nudge = 1e-5 * np.random.default_rng(0).normal(size=len(model.params))
    for one in found:
        at = model.classes.index(one.outcome) if one.outcome else 0
        below, here, above = (
            averaged(replace(model.scoring, params=params), frame, a=one.value, **dict(one.setting))[at]
            for params in (model.params - nudge, model.params, model.params + nudge)
        )
        assert one.estimate == pytest.approx(here, abs=1e-10)
        assert one.gradient[: len(nudge)] @ nudge == pytest.approx((above - below) / 2, abs=1e-11)
        assert one.low < one.estimate < one.high if model.has_errors else np.isnan([one.se, one.low]).all()


def test_a_combination_that_no_row_has_gets_no_probability():
    frame = simulated(2, 400).assign(h=lambda f: np.where(f.index % 2, "u", "v"))
    predictors = predictors_of(fit(frame[(frame.g != "r") | (frame.h != "v")], "y ~ a + g * h"))
    crossed = adjusted_probabilities(predictors["g"], ["p", "r"], predictors["h"], ["u", "v"])
    assert [np.isnan(one.estimate) for one in crossed] == [False, False, False, True]
    alone = adjusted_probabilities(predictors["g"], ["p", "q", "r"])
    assert [np.isnan(one.estimate) for one in alone] == [False, False, True]


def test_many_rows_give_the_same_as_their_frequencies():
    frame = simulated(3).assign(w=100)
    models = fit(frame, "y ~ a * g", weights="w"), fit(frame.loc[frame.index.repeat(100)], "y ~ a * g")
    few, many = (
        adjusted_probabilities(predictors_of(m)["a"], np.linspace(-2, 2, 60).tolist()) for m in models
    )
    assert [one.low for one in few] == pytest.approx([one.low for one in many])


def test_an_interval_is_withheld_where_collinearity_would_make_it_miss():
    withheld, missed = collinear_coverage(0.8, 100, 1)
    assert withheld == 0
    assert missed <= binom.ppf(0.99, 100, 0.05) / 100
    assert collinear_coverage(0.9995, 20, 1) == (1, 0)


@pytest.mark.parametrize("method", ["logit", "firth", "linear"])
def test_the_table_says_which_predictors_follow_each_other(method, tmp_path, capsys):
    frame = simulated(1, 300).assign(twin=lambda rows: (2.2 * rows.a).round(1))
    frame.to_csv(tmp_path / "twins.csv", index=False)
    formula = ["--formula", "y ~ a + twin + g", "--method", method]
    assert not run(["fit", str(tmp_path / "twins.csv"), *formula, "--show", "margins", "--show", "risks"])
    said = " ".join(capsys.readouterr().out.split())
    assert ("follow “a” and “twin” too closely" in said) == (method != "linear")  # a line's are exact
    assert "clusters" not in said
    assert ("times as high with g = " in said) == (method != "linear")
