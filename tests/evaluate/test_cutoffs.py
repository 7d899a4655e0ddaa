"""Cutoff rules, gains and mistakes, against counting by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from core.errors import InputError
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.cutoff_rules import DRAWS, bootstrap_spread, choose_cutoffs
from core.evaluate.decision import Decision
from core.evaluate.gains import Frequencies, deciles
from core.evaluate.mistakes import misclassified
from core.evaluate.scores import Scores
from core.evaluate.thresholds import Confusion, ThresholdTable
from core.evaluate.validation import Validation
from core.explain.evaluate.cutoffs import in_predictor_units
from core.model.specifying import specify
from core.table.resampling import bootstrap_draws
from core.table.table import Table
from core.web.cutoff import cutoff_data
from tests.support import DATA, simulated, table


def assessed(frame, formula="y ~ a + b + g", **options):
    data = Table.from_frame(frame)
    return assess(data, specify(data, formula, **options)[0])


def merits(scores, decision, cutoff):
    flagged, event, weight = scores.probability >= cutoff, scores.cases.outcome == 1, scores.population_weight
    tp, fp, fn, tn = (
        weight[(flagged == a) & (event == b)].sum() for a, b in ((1, 1), (1, 0), (0, 1), (0, 0))
    )
    sensitivity, specificity, rows = tp / (tp + fn), tn / (tn + fp), tp + fp
    return {
        "least_cost": -(decision.cost_fp * fp + decision.cost_fn * fn),
        "youden": sensitivity + specificity,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "accuracy": tp + tn,
        "sensitivity": specificity if sensitivity >= decision.sensitivity - 1e-9 else -np.inf,
        "specificity": sensitivity if specificity >= decision.specificity - 1e-9 else -np.inf,
        "top": rows if rows <= decision.top else -np.inf,
    }


@pytest.mark.parametrize("formula", ["y ~ a + b + g", "y ~ g", "y ~ 1"])
@pytest.mark.parametrize(
    "options", [{}, {"method": "linear"}, {"prevalence": 0.05}, {"weights": "k"}, {"sampling_weights": "w"}]
)
def test_no_cutoff_beats_a_rules_choice(formula, options):
    random = np.random.default_rng(3)
    frame = simulated(3, 80).assign(k=random.integers(1, 4, 80), w=random.random(80) + 0.1)
    scores, decision = assessed(frame, formula, **options).train, Decision(0.3, 0.7, 0.75, 0.8, 25)
    candidates = [merits(scores, decision, at) for at in {0, 1, *scores.probability.clip(0, 1)}]
    choices = choose_cutoffs(scores, decision)
    assert len(choices) == 7
    for rule, choice in choices.items():
        assert 0 <= choice.cutoff <= 1
        best = max(found[rule] for found in candidates)
        assert merits(scores, decision, choice.cutoff)[rule] == pytest.approx(best), rule


def test_a_requirement_that_no_cutoff_meets_is_left_out():
    scores = assessed(simulated(1)).train
    below_zero = replace(scores, probability=scores.probability - 0.5)
    assert "sensitivity" not in choose_cutoffs(below_zero, Decision(sensitivity=1))


@pytest.mark.parametrize("flags", [[], ["--out-of-fold"]])
def test_rules_never_look_at_test_rows(logitlab, tmp_path, flags):
    frame = table("diabetes").frame
    flipped = frame.assign(Outcome=frame.Outcome.where(frame.Split == "train", 1 - frame.Outcome))
    flipped.to_csv(tmp_path / "flipped.csv", index=False)
    arguments = ("--formula", "Outcome ~ Glucose", "--split-column", "Split", "--show", "cutoffs", *flags)
    first, second = (
        logitlab("fit", path, *arguments)["cutoffs"]
        for path in (DATA / "diabetes.csv", tmp_path / "flipped.csv")
    )
    assert first["rows"] == ("cross_validated" if flags else "train")
    assert first["deciles"] != second["deciles"]
    assert all(first[rule] == second[rule] for rule in ("least_cost", "youden", "f1", "top"))


def test_the_spread_is_that_of_choosing_again_in_each_draw():
    fitted, decision = assessed(simulated(4, 60)), Decision(cost_fn=3, top=10)
    scores = fitted.train
    again = [
        choose_cutoffs(Scores(scores.cases.holding(draw), scores.probability[draw > 0]), decision)
        for draw in bootstrap_draws(scores.cases, DRAWS, 1)
    ]
    for rule, ends in bootstrap_spread(fitted, scores, decision, Validation()).items():
        assert ends == pytest.approx(np.quantile([found[rule].cutoff for found in again], [0.025, 0.975]))


def test_repeating_the_folds_does_not_narrow_the_spread():
    fitted = assessed(simulated(5, 100))
    once, cases = fitted.train, fitted.train.cases
    copies = replace(
        cases, **{name: getattr(cases, name).repeat(3) for name in ("rows", "outcome", "weight")}
    )
    thrice = Scores(copies, once.probability.repeat(3), repeats=3)
    first, second = (bootstrap_spread(fitted, one, Decision(top=20), Validation()) for one in (once, thrice))
    assert np.array(list(second.values())) == pytest.approx(np.array(list(first.values())))


@pytest.mark.parametrize(
    "fields",
    [{"cost_fp": -1}, {"cost_fn": np.nan}, {"cost_fp": 0, "cost_fn": 0}, {"sensitivity": 90}, {"top": 0}],
)
def test_impossible_settings_are_refused(fields):
    with pytest.raises(InputError):
        Decision(**fields)


def test_tied_cases_are_shared_between_deciles():
    scores = np.repeat([0.8, 0.2], [25, 75])
    events = np.repeat([1, 0, 1, 0], [20, 5, 15, 60])
    found = deciles(ThresholdTable.of(events, scores, np.ones(100)))
    assert found["events"].tolist() == pytest.approx([8, 8, 5, *[2] * 7])
    assert found["lowest_score"].tolist() == [0.8] * 2 + [0.2] * 8


def test_natural_frequencies_grow_until_the_events_can_be_counted():
    assert Frequencies.of(Confusion(tn=129, fp=21, fn=33, tp=47)) == Frequencies(1000, 204, 92, 144)
    assert Frequencies.of(Confusion(tn=49_800, fp=100, fn=25, tp=75)) == Frequencies(10_000, 15, 20, 5)


def test_misclassified_rows_add_up_to_the_matrix():
    frame = simulated(6, 60).assign(k=np.arange(60) % 3 + 1)
    fitted = cross_validated(assessed(frame, weights="k"), Validation(folds=3, repeats=2))
    for scores in fitted.scores.values():
        wrong, counts = misclassified(scores, fitted.model.table, 0.4), scores.thresholds.at(0.4)
        assert wrong.index.is_unique
        assert (wrong["missed"] == (frame.y[wrong.index] == 1)).all()
        assert wrong.groupby("missed")["count"].sum().tolist() == pytest.approx([counts.fp, counts.fn])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_cutoff_in_a_lone_predictors_units(sign):
    model = assessed(simulated(7).eval(f"a = {sign} * a"), "y ~ a").model
    intercept, slope = model.estimates
    everything, line, nothing = in_predictor_units(model, [0, 0.3, 1])
    name, relation, value = line.split()
    assert (name, relation) == ("a", "≥" if sign > 0 else "≤")
    assert float(value.replace("−", "-")) == pytest.approx((logit(0.3) - intercept) / slope, abs=1e-3)
    assert (everything, nothing) == ("every a in the range of the data", "no a in the range of the data")


def test_a_curve_flags_both_ends():
    frame = simulated(8, 300)
    model = assessed(frame.assign(y=(frame.a**2 + frame.y > 1.2).astype(int)), "y ~ a + I(a^2)").model
    words = in_predictor_units(model, [0.5])[0].replace("−", "-").split()
    assert [words[at] for at in (1, 3, 5)] == ["≤", "or", "≥"]
    assert [float(words[2]), float(words[6])] == pytest.approx(
        np.sort(np.roots(model.estimates[::-1])), abs=1e-3
    )


def test_other_models_have_no_such_units():
    assert [in_predictor_units(assessed(simulated(1), f).model, [0.5]) for f in ("y ~ g", "y ~ a + b")] == [
        None
    ] * 2


def test_by_rank_the_slider_has_room_for_a_rare_event():
    frame = simulated(9, 20_000)
    frame["y"] = (np.random.default_rng(1).random(20_000) < 0.0012 * np.exp(frame.a)).astype(int)
    fitted = assessed(frame, "y ~ a")
    scales = cutoff_data({"m": fitted.scores}, {"m": 0}, "y", 0.5)["scales"]
    flagged = {
        name: [int((fitted.train.probability >= cutoff).sum()) for cutoff in scale["cutoffs"]]
        for name, scale in scales.items()
    }
    assert len(set(flagged["linear"])) < 20 < 150 < len(set(flagged["rank"]))
    assert flagged["rank"] == sorted(flagged["rank"], reverse=True)
    assert [flagged["rank"][at] for at in (0, -2, -1)] == [20_000, 1, 0]
