"""Weights, subsets and refusals, for every method."""

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.assessment import assess
from core.model.separation import SeparatedError
from core.model.specifying import specify
from core.table.split import RandomSplit
from core.table.table import Table
from logitlab.cli import run
from tests.support import DATA, simulated, table

BINARY = ("logit", "linear", "probit", "firth", "ridge", "lasso")
CLASSES = ("multinomial", "ordinal")
NUMBERS = ["estimate", "se", "p", "ci_low", "ci_high"]


def frame_for(method, seed=1, rows=150):
    frame, random = simulated(seed, rows), np.random.default_rng(seed + 100)
    if method in CLASSES:
        frame["y"] += random.random(rows) < 0.4
    return frame.assign(
        k=random.integers(0, 4, rows), w=random.uniform(1, 9, rows), site=np.arange(rows) % 40
    )


def assert_same_fit(one, other):
    np.testing.assert_allclose(one.coefficients[NUMBERS], other.coefficients[NUMBERS], rtol=1e-5, atol=1e-8)
    assert one.measures.keys() == other.measures.keys()
    for key in one.measures.keys() - {"iterations"}:
        slack = 0.005 if key == "r2_surrogate" else 1e-7
        assert one.measures[key] == pytest.approx(other.measures[key], abs=slack, rel=1e-6, nan_ok=True), key


@pytest.mark.parametrize("method", BINARY + CLASSES)
def test_frequencies_equal_repeated_rows(method):
    frame, formula = frame_for(method), "y ~ ns(a, 2) + b + g"
    frame.loc[:9, "b"] = np.nan
    weighted = fit(frame, formula, method=method, weights="k")
    repeated = fit(frame.loc[frame.index.repeat(frame.k)], formula, method=method)
    assert_same_fit(weighted, repeated)
    assert weighted.n == repeated.n
    assert weighted.assessment.notices == repeated.assessment.notices


@pytest.mark.parametrize("method", [name for name in BINARY + CLASSES if name != "firth"])
def test_the_scale_of_sampling_weights_changes_nothing(method):
    frame = frame_for(method)
    small, large = (
        fit(frame.assign(w=frame.w * scale), "y ~ a + g", method=method, sampling_weights="w")
        for scale in (1e-6, 1e6)
    )
    assert_same_fit(small, large)
    assert small.n == len(frame)
    assert np.isnan(small.aic)
    assert "lr_p" not in small.measures


@pytest.mark.parametrize("method", [name for name in BINARY if name != "linear"])
def test_trials_give_the_estimates_of_single_rows(method):
    frame, penalty = simulated(2), 0.02 if method in ("ridge", "lasso") else None
    grouped = frame.groupby(["b", "g"], as_index=False).agg(y=("y", "sum"), tries=("y", "size"))
    counted = fit(grouped, "y ~ .", method=method, trials="tries", penalty=penalty)
    single = fit(frame, "y ~ b + g", method=method, penalty=penalty)
    np.testing.assert_allclose(
        counted.coefficients[NUMBERS], single.coefficients[NUMBERS], rtol=1e-5, atol=1e-8
    )
    assert (counted.n, counted.measures["trials"]) == (len(grouped), len(frame))


@pytest.mark.parametrize(("events", "which"), [(0, "none"), (3, "all")])
def test_trials_of_one_outcome_are_refused(events, which):
    with pytest.raises(InputError, match=f"“y” counts {which} of the fitted trials as events"):
        fit(simulated(0).assign(y=events, tries=3), "y ~ a", trials="tries")


def test_the_dot_leaves_out_weights_and_clusters():
    model = fit(frame_for("logit").drop(columns="k"), "y ~ .", sampling_weights="w", cluster="site")
    assert model.spec.predictors == ("a", "b", "g")


def test_a_missing_cluster_drops_its_row_and_says_so():
    frame = frame_for("logit").astype({"site": float})
    frame.loc[:4, "site"] = np.nan
    model = fit(frame, "y ~ a", cluster="site")
    assert_same_fit(model, fit(frame[5:], "y ~ a", cluster="site"))
    assert "“site” in 5" in model.notices[0].message


def test_the_guessed_event_counts_frequencies():
    frame = pd.DataFrame({"y": ["cat", "cat", "dog"], "k": [1, 1, 9]})
    assert fit(frame, "y ~ 1", weights="k").spec.event == "cat"


def test_a_subset_keeps_each_row_on_its_side_of_the_split():
    data = Table.from_frame(simulated(3))
    whole, part = (
        assess(data, specify(data, "y ~ a", **options)[0], RandomSplit())
        for options in ({}, {"subset": ["b >= 2", "g != r"], "exclude_rows": [1, 2, 3]})
    )
    wanted = set(data.frame.query("b >= 2 and g != 'r'").index) - {0, 1, 2}
    assert set(part.model.cases.rows) == set(whole.model.cases.rows) & wanted
    assert set(part.held_out.rows) == set(whole.held_out.rows) & wanted
    assert part.n_dropped == 0


@pytest.mark.parametrize("options", [{}, {"ci": "profile"}, {"method": "firth"}, {"method": "lasso"}])
def test_a_prevalence_moves_the_intercept_and_predictions_alone(options):
    frame = simulated(4)
    plain, shifted = (fit(frame, "y ~ a + g", prevalence=share, **options) for share in (None, 0.02))
    shift = np.log(0.02 / 0.98) - np.log(frame.y.mean() / (1 - frame.y.mean()))
    for key in ("estimate", "ci_low", "ci_high"):
        np.testing.assert_allclose(
            shifted.coefficients[key], plain.coefficients[key] + [shift, 0, 0, 0], atol=1e-5
        )
    np.testing.assert_allclose(shifted.predict(frame).log_odds, plain.predict(frame).log_odds + shift)
    assert shifted.measures == pytest.approx(plain.measures)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"penalty": 0.1}, "no penalty to set"),
        ({"method": "ridge", "penalty": 0}, "above 0"),
        ({"method": "lasso", "penalty": float("nan")}, "above 0"),
        ({"method": "lasso", "se": "HC1"}, "no standard errors"),
        ({"method": "ridge", "cluster": "site", "se": "HC0"}, "no standard errors"),
        ({"method": "ridge", "ci": "profile"}, "no intervals"),
        ({"method": "firth", "ci": "wald"}, "Wald intervals do not apply"),
        ({"method": "firth", "se": "HC3"}, "own profile intervals"),
        ({"method": "firth", "sampling_weights": "w"}, "true likelihood"),
        ({"method": "linear", "ci": "profile"}, "t intervals"),
        ({"method": "linear", "trials": "k"}, "binomial likelihood"),
        ({"method": "probit", "prevalence": 0.1}, "log-odds"),
        ({"method": "published"}, "entered by hand"),
        ({"method": "ordinal"}, "three or more"),
        ({"method": "multinomial", "se": "HC3"}, "leverage"),
        ({"method": "multinomial", "event": 1}, "no single event"),
        ({"ci": "profile", "se": "HC0"}, "trust the likelihood"),
        ({"ci": "profile", "sampling_weights": "w"}, "trust the likelihood"),
        ({"cluster": "site", "se": "HC3"}, "own correction"),
        ({"cluster": "site", "subset": "site=3", "formula": "y ~ 1"}, "two clusters"),
        ({"cluster": "y"}, "is the outcome"),
        ({"se": "HC2"}, "no “HC2” errors"),
        ({"weights": "w"}, "not a whole number"),
        ({"weights": "a"}, "negative"),
        ({"weights": "k", "trials": "k"}, "not several"),
        ({"trials": "k"}, "is more than “k”"),
        ({"trials": "k", "event": 1}, "counts the events"),
        ({"prevalence": 5}, "between 0 and 1"),
        ({"prevalence": 0.1, "sampling_weights": "w"}, "already restore"),
        ({"confidence": 95}, "such as 0.95"),
        ({"levels": "0,1", "event": 0}, "last of two levels"),
        ({"subset": "g=z"}, "no value “z”"),
        ({"subset": "g>p"}, "numeric column"),
        ({"subset": "a>ten"}, "needs a number"),
        ({"subset": "A>1"}, "Did you mean “a”"),
        ({"subset": "a"}, "A condition is"),
        ({"subset": "a>99"}, "in this model's subset"),
        ({"exclude_rows": [0]}, "no row 0"),
    ],
)
def test_an_impossible_choice_is_refused_with_its_reason(options, reason):
    with pytest.raises(InputError, match=reason):
        fit(frame_for("logit"), **{"formula": "y ~ a"} | options)


@pytest.mark.parametrize("options", [{"sampling_weights": "PI"}, {"cluster": "PI"}])
@pytest.mark.parametrize("method", ["logit", "probit"])
def test_separation_is_refused_where_firth_does_not_apply(method, options):
    with pytest.raises(SeparatedError, match="Remove “NV”, pool"):
        fit(table("endometrial"), "HG ~ EH + NV", method=method, **options)


@pytest.mark.parametrize(
    ("options", "said"), [({"method": "probit"}, "not a probit's"), ({"se": "HC3"}, "HC3")]
)
def test_a_firth_fit_says_what_it_replaces(options, said):
    model = fit(table("endometrial"), "HG ~ EH + NV", **options)
    chosen = fit(table("endometrial"), "HG ~ EH + NV", method="firth")
    np.testing.assert_allclose(model.coefficients[NUMBERS], chosen.coefficients[NUMBERS], rtol=1e-5)
    assert_same_fit(model, fit(table("endometrial"), "HG ~ EH + NV"))
    assert said in model.notices[0].message
    assert not model.robust


def test_the_probit_surrogate_recovers_the_latent_r2():
    random = np.random.default_rng(5)
    x = random.normal(size=20_000)
    frame = pd.DataFrame({"x": x, "y": x + random.normal(size=len(x)) > 0})
    assert fit(frame, "y ~ x", method="probit").measures["r2_surrogate"] == pytest.approx(0.5, abs=0.02)


def test_fit_takes_folds_a_cutoff_and_costs():
    frame = simulated(6).assign(fold=np.arange(200) % 3)
    model = fit(frame, "y ~ .", fold_column="fold", cutoff=0.3, cost_fn=5)
    assert model.spec.predictors == ("a", "b", "g")
    flagged = pd.concat(
        fit(frame[frame.fold != fold], "y ~ a + b + g").predict(held).probability >= 0.3
        for fold, held in frame.groupby("fold")
    ).sort_index()
    cost = (flagged & (frame.y == 0)).sum() + 5 * (~flagged & (frame.y == 1)).sum()
    assert model.performance.cross_validated["cost"] == cost
    scored = model.predict(frame)
    assert ((scored["class"] == "1") == (scored.probability >= 0.3)).all()


def test_rows_left_out_are_counted_as_repeated_rows(logitlab, tmp_path):
    frame = simulated(2, 60).assign(k=3, part=["train", "test"] * 30)
    frame.loc[0, "y"] = frame.loc[[0, 2], "part"] = frame.loc[1, "a"] = np.nan
    frame.to_csv(path := tmp_path / "counts.csv", index=False)
    found = logitlab("fit", path, "--formula", "y ~ a", "--weights", "k", "--split-column", "part")
    said = " ".join(notice["message"] for notice in found["notices"])
    assert found["n_dropped"] == 6
    assert "“part” is missing in 3 more rows" in said
    assert "3 of 90 test rows cannot be scored: “a” is missing (3)" in said


def test_no_flag_is_silently_ignored(logitlab, capsys):
    model = [str(DATA / "mortgage.csv"), "--formula", "y ~ x1"]
    assert "--train-share" in logitlab("fit", *model, "--no-stratify")
    assert "leave out --folds" in logitlab("fit", *model, "--fold-column", "x2", "--folds", 3)
    assert "Use `fit` for --bootstrap" in logitlab("predict", *model, "--new", model[0], "--bootstrap", 3)
    assert "cutoffs" in logitlab("fit", *model, "--cost-fp", 5)
    run(["compare", *model, "--formula", "y ~ x2", "--bootstrap", "3"])
    assert capsys.readouterr().out.count("Corrected for optimism") == 2
