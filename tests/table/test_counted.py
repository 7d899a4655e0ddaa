"""Frequencies cost what their rows cost, and are drawn as their individuals would be."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_hypergeom

from core import fit
from core.table.counted import sample_of
from core.table.resampling import bootstrap_draws, dealt_folds
from core.table.split import RandomSplit

COUNTS = pd.DataFrame({"y": [0, 1, 0, 1], "x": [0, 0, 1, 1], "n": np.array([4, 1, 3, 2]) * 10**7})


def test_a_sample_of_counts_is_multivariate_hypergeometric():
    counts, random = np.array([5, 0, 40, 12, 1]), np.random.RandomState(0)
    drawn = np.array([sample_of(counts, 20, random) for _ in range(2_000)])
    assert (drawn.sum(axis=1) == 20).all()
    assert ((drawn >= 0) & (drawn <= counts)).all()
    expected = multivariate_hypergeom(counts, 20)
    np.testing.assert_allclose(drawn.mean(axis=0), expected.mean(), atol=0.12)
    np.testing.assert_allclose(np.cov(drawn.T), expected.cov(), atol=0.25)


def test_a_hundred_million_individuals_are_split_dealt_and_drawn_in_little_memory():
    model = fit(COUNTS, "y ~ x", weights="n")
    cases = model.cases
    tracemalloc.start()
    folds, draws = np.array(list(dealt_folds(cases, 10, 1))), np.array(list(bootstrap_draws(cases, 400, 1)))
    training, held_out = RandomSplit(0.7).divide(model.table, cases)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
    assert folds.sum(axis=0).tolist() == COUNTS.n.tolist()
    assert (folds @ cases.outcome == 3e6).all()
    assert (draws @ cases.outcome == 3e7).all()
    assert draws[:, 1].std() == pytest.approx(np.sqrt(3e7 * 1 / 3 * 2 / 3), rel=0.1)
    assert (training.class_totals.tolist(), held_out.size) == ([4.9e7, 2.1e7], 3e7)
    # Events beat non-events in 2/3 × 4/7 of the pairs, and tie in 1/3 × 4/7 + 2/3 × 3/7.
    np.testing.assert_allclose(model.performance.loc["auc"], 13 / 21, atol=1e-3)
