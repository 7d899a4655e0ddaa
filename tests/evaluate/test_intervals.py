from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core.evaluate.delong import delong_test
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, folded, repeated, scores_of, weighted


def test_frequencies_equal_repeated_rows():
    frame = weighted(0)
    counted = [assessed(frame, formula, weighting=FREQUENCIES).train for formula in ("y ~ a", "y ~ b")]
    written_out = [assessed(repeated(frame), formula).train for formula in ("y ~ a", "y ~ b")]
    assert counted[0].figures(0.4) == pytest.approx(written_out[0].figures(0.4))
    assert astuple(delong_test(*counted)) == pytest.approx(astuple(delong_test(*written_out)))


def test_equal_sampling_weights_of_any_size_change_no_rate_or_interval():
    frame = weighted(1).assign(w=250.0)
    sampled, plain = (assessed(frame, weighting=kind).train.figures(0.5) for kind in (SAMPLING, None))
    assert sampled == pytest.approx(plain | {cell: 250 * plain[cell] for cell in ("tp", "fp", "fn", "tn")})


def test_weighted_auc_has_the_variance_of_the_jackknife():
    random = np.random.default_rng(2)
    y, weight = np.arange(300) % 2, random.uniform(1, 9, 300)
    p = expit(y + random.normal(size=300)).round(1)
    left_out = [
        roc_auc_score(*(np.delete(v, at) for v in (y, p)), sample_weight=np.delete(weight, at))
        for at in range(300)
    ]
    area = scores_of(y, p, weight).auc
    assert area.value == pytest.approx(roc_auc_score(y, p, sample_weight=weight))
    assert (area.high - area.value) / 1.96 == pytest.approx(np.std(left_out) * np.sqrt(299), rel=0.02)


def test_intervals_at_a_prevalence_cover_the_populations_figures():
    random, y = np.random.default_rng(3), np.arange(200) % 2
    truth = {"precision": 0.04 / 0.135, "npv": 0.855 / 0.865, "accuracy": 0.895, "balanced_accuracy": 0.85}
    covered = dict.fromkeys(truth, 0)
    for _ in range(400):
        flagged = random.random(200) < np.where(y, 0.8, 0.1)
        found = scores_of(y, flagged, prevalence=0.05).rate_intervals(0.5)
        for name, value in truth.items():
            covered[name] += found[name].low <= value <= found[name].high
    assert min(covered.values()) >= 0.92 * 400


def test_undefined_figures_are_nan_and_certain_rates_keep_an_interval():
    found = scores_of([1, 1, 1, 0], [0.2, 0.3, 0.4, 0.1]).figures(0.5)
    assert np.isnan([found[key] for key in ("precision", "precision_low", "lr_positive", "mcc")]).all()
    assert (found["sensitivity_low"], found["specificity_high"]) == (0, 1)
    assert found["sensitivity_high"] == pytest.approx(3.841459 / 6.841459)
    assert np.isnan(scores_of([1, 0], [1.2, 0.3]).overall["log_loss"])
    assert np.isnan(scores_of([1, 0], [1, 0]).figures(1)["net_benefit"])
    assert np.isnan(scores_of([], [], prevalence=0.1).figures(0.5)["accuracy"])
    assert scores_of([1, 1], [0.2, 0.7], prevalence=0.1).figures(0.5)["sensitivity"] == 0.5


def test_delong_pairs_out_of_fold_scores_and_finds_nothing_between_equals():
    first, second = (folded(assessed(weighted(4), f), repeats=3).out_of_fold for f in ("y ~ a", "y ~ b"))
    test = delong_test(first, second)
    assert test.low < test.difference == second.auc.value - first.auc.value < test.high
    assert delong_test(first, replace(first, probability=first.probability / 2)).p == 1
    assert np.isnan(delong_test(first, assessed(weighted(4)).train).p)
