from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from core.evaluate import refitting
from core.evaluate.calibration import Calibration
from core.evaluate.optimism import bootstrap_optimism
from core.evaluate.validation import Validation
from core.table.resampling import bootstrap_draws
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, repeated, weighted
from tests.support import simulated, table


def measured(y, p):
    slope = sm.Logit(y, sm.add_constant(logit(p))).fit(disp=False).params[1]
    return np.array([roc_auc_score(y, p), brier_score_loss(y, p), log_loss(y, p), slope])


@pytest.mark.parametrize("columns", [["a", "b"], ["b"]], ids=["distinct scores", "tied scores"])
def test_equals_a_loop_over_statsmodels(columns):
    frame = simulated(0, 80)
    assessment = assessed(frame, f"y ~ {' + '.join(columns)}")
    x, y, gaps = sm.add_constant(frame[columns].to_numpy()), frame.y.to_numpy(), []
    for draw in bootstrap_draws(assessment.model.cases, 30, 1):
        rows = np.repeat(np.arange(80), draw)
        p = sm.Logit(y[rows], x[rows]).fit(disp=False).predict(x).round(12)
        gaps.append(measured(y[rows], p[rows]) - measured(y, p))
    found = bootstrap_optimism(assessment, Validation(draws=30)).table
    apparent = measured(y, sm.Logit(y, x).fit(disp=False).predict(x).round(12))
    assert found.corrected.to_numpy() == pytest.approx(apparent - np.mean(gaps, axis=0), abs=1e-7)


@pytest.mark.parametrize("fields", [{}, {"weighting": SAMPLING}, {"prevalence": 0.1}])
def test_apparent_figures_are_the_training_ones(fields):
    assessment = assessed(weighted(1), **fields)
    found = bootstrap_optimism(assessment, Validation(draws=2)).table.set_index("name").apparent
    expected = assessment.train.overall | {"calibration_slope": Calibration(assessment.train).slope.value}
    assert found.to_dict() == pytest.approx({name: expected[name] for name in found.index})


def test_frequencies_equal_repeated_rows():
    frame, validation = weighted(2), Validation(draws=20)
    counted = bootstrap_optimism(assessed(frame, weighting=FREQUENCIES), validation).table
    written_out = bootstrap_optimism(assessed(repeated(frame)), validation).table
    assert counted.corrected.to_numpy() == pytest.approx(written_out.corrected.to_numpy())


def test_separated_draws_are_counted_and_the_same_on_the_plain_path(monkeypatch):
    assessment, validation = assessed(table("exam_six"), "passed ~ hours"), Validation(draws=40)
    fast = bootstrap_optimism(assessment, validation)
    monkeypatch.setattr(refitting, "shares_its_matrix", lambda model: False)
    plain = bootstrap_optimism(assessment, validation)
    assert fast.table.corrected.to_numpy() == pytest.approx(plain.table.corrected.to_numpy())
    assert fast.issues == plain.issues
    assert [notice.code for notice in fast.notices] == ["draws_separated"]


def test_draws_of_groups_with_one_outcome_are_counted():
    frame = simulated(3, 60).assign(site=lambda rows: rows.y + 2 * (rows.index % 2))
    found = bootstrap_optimism(assessed(frame, "y ~ a"), replace(Validation(draws=60), group_column="site"))
    assert 0 < found.one_class == 60 - found.table.draws[0]
    assert "draws_left_out" in [notice.code for notice in found.notices]


def test_a_model_without_predictors_has_no_slope():
    found = bootstrap_optimism(assessed(simulated(0), "y ~ 1"), Validation(draws=5)).table
    assert found.corrected[0] == pytest.approx(0.5)
    assert np.isnan(found.corrected[3])
