import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit

from core.design.terms import PartName, Variable
from core.evaluate.calibration import Calibration, calibrations
from core.explain.evaluate.validation_sheets import calibration_verdict
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, folded, repeated, scores_of, weighted


def bent(seed, bend, rows=2000):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-0.5, 1.5, rows)
    return scores_of(random.random(rows) < expit(bend(log_odds)), expit(log_odds))


def test_the_curve_is_a_logistic_fit_to_a_natural_spline():
    scores = bent(0, lambda z: np.sin(z) + z / 2)
    curve, z = Calibration(scores).curve, logit(scores.probability)
    knots = np.quantile(z, np.linspace(0, 1, 5))
    basis = CubicSpline(knots, np.eye(5), bc_type="natural")
    fitted = sm.GLM(scores.cases.outcome, basis(z), sm.families.Binomial()).fit(tol=1e-13)
    expected = fitted.get_prediction(basis(logit(curve.predicted))).summary_frame()
    assert curve[["observed", "low", "high"]].to_numpy() == pytest.approx(
        expected[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy(), abs=1e-6
    )


def test_the_curve_does_not_swing_across_gaps_between_the_scores():
    outcome = np.concatenate([np.arange(100) < events for events in (7, 15, 54, 48, 90)])
    curve = Calibration(scores_of(outcome, np.repeat([0.1, 0.11, 0.5, 0.52, 0.9], 100))).curve
    assert (curve.observed - curve.predicted).abs().max() < 0.01  # with 4 df it is 0.64
    # R: fitted(glm(cbind(events, 100 - events) ~ ns(qlogis(p), knots = 0), binomial))
    assert curve.observed.iloc[[0, -1]].tolist() == pytest.approx([0.10420302, 0.89877809])


def test_one_far_score_leaves_the_robust_band_its_width():
    random = np.random.default_rng(1)
    log_odds, outcome = random.normal(0, 0.003, 240), random.random(240) < 0.5
    log_odds[0], outcome[0] = -4, False
    robust, plain = (
        Calibration(scores_of(outcome, expit(log_odds), weight)).curve for weight in (np.ones(240), None)
    )
    assert ((robust.high - robust.low) / (plain.high - plain.low)).between(0.7, 1.3).all()


def test_frequencies_equal_repeated_rows():
    counted, written_out = (
        Calibration(folded(assessment).out_of_fold)
        for assessment in (assessed(weighted(1), weighting=FREQUENCIES), assessed(repeated(weighted(1))))
    )
    assert counted.figures == pytest.approx(written_out.figures)
    pd.testing.assert_frame_equal(counted.bins, written_out.bins)


@pytest.mark.parametrize("unit", [0.5, 100])
def test_the_units_of_whole_sampling_weights_do_not_matter(unit):
    frame = weighted(0, 200)
    one, other = (
        Calibration(assessed(frame.assign(w=frame.w * by), weighting=SAMPLING).train) for by in (1, unit)
    )
    assert one.figures == pytest.approx(other.figures)
    pd.testing.assert_frame_equal(one.curve, other.curve)


def test_a_model_entered_by_hand_spends_no_degrees_of_freedom():
    given = {"method": "published", "coefficients": (((PartName(Variable("a")),), 1.0),)}
    found = (calibrations(assessed(weighted(0), "y ~ a", **fields).scores)["train"] for fields in ({}, given))
    assert [one.hosmer_lemeshow.df for one in found] == [8, 10]


def test_repeats_do_not_narrow_the_slope_or_inflate_the_test():
    once = bent(2, lambda z: z / 2, 300)
    thrice = scores_of(once.cases.outcome.repeat(3), once.probability.repeat(3), repeats=3)
    assert Calibration(thrice).figures == pytest.approx(Calibration(once).figures)


@pytest.mark.parametrize("design", ["sampling weights", "prevalence"])
def test_hosmer_lemeshow_keeps_its_size_when_classes_are_sampled_unequally(design):
    statistics = []
    for seed in range(60):
        whole = bent(seed, lambda z: z, 4000)
        y, kept = whole.cases.outcome, (whole.cases.outcome == 1) | (np.arange(4000) % 3 == 0)
        fields = {"prevalence": y.mean()} if design == "prevalence" else {"weight": 3.0 - 2 * y[kept]}
        statistics.append(
            Calibration(scores_of(y[kept], whole.probability[kept], **fields)).hosmer_lemeshow.statistic
        )
    assert np.mean(statistics) == pytest.approx(10, abs=2)


@pytest.mark.parametrize(
    ("outcome", "probability", "why"),
    [
        ([1, 1], [0.2, 0.7], "lack one of the outcomes"),
        ([], [], "lack one of the outcomes"),
        ([1, 0, 1], [0.2, 0.7, 1.1], "no log-odds"),
        ([1, 0, 1], [0.4, 0.4, 0.4], "same probability"),
        ([0, 0, 1, 1], [0.0, 0.3, 0.6, 1.0], "separate"),
    ],
)
def test_an_undefined_slope_says_why(outcome, probability, why):
    found = Calibration(scores_of(outcome, probability))
    assert np.isnan(found.figures["slope"])
    assert found.curve.empty
    assert found.bins.n.sum() == len(outcome)
    assert why in found.why_undefined


def test_two_distinct_scores_still_give_a_curve():
    found = Calibration(scores_of([0, 0, 0, 1, 0, 1, 1, 1] * 30, ([0.3] * 4 + [0.6] * 4) * 30))
    assert found.curve.observed.iloc[[0, -1]].tolist() == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize(
    ("bend", "words"),
    [
        (lambda z: z, "no clear sign"),
        (lambda z: z + 1, "too low"),
        (lambda z: z - 1, "too high"),
        (lambda z: z / 2, "too extreme"),
        (lambda z: z * 2, "too cautious"),
    ],
)
def test_the_verdict_names_the_fault(bend, words):
    assert words in calibration_verdict("m", {"test": Calibration(bent(0, bend))})
