"""A large table's Firth limits and tests are found together, and are those of a plain search for each."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import chi2

from benchmarks.speed.factor_tables import with_a_rare_level
from core import fit
from core.numerics import profile_batch
from core.numerics.factored import FactoredMatrix
from core.numerics.outer_products import for_many_fits
from core.numerics.profile import ProfileLikelihood


def _held_maximum(matrix, events, start, column=None, value=0.0):
    """By Firth's modified scores, on the design's own columns."""
    params, free = start.copy(), np.arange(len(start)) != column
    params[~free] = value
    for _ in range(100):
        p = expit(matrix @ params)
        information = matrix.T * (p * (1 - p)) @ matrix
        leverage = p * (1 - p) * (matrix @ np.linalg.inv(information) * matrix).sum(axis=1)
        score = ((events - p + leverage * (0.5 - p)) @ matrix)[free]
        step = np.linalg.solve(information[np.ix_(free, free)], score)
        if step @ score < 1e-11:
            return np.log(np.where(events, p, 1 - p)).sum() + np.linalg.slogdet(information)[1] / 2
        params[free] += step / max(np.abs(step).max(), 1)
    raise AssertionError("no maximum")


def _check(frame, model, columns):
    matrix, events = model.design.matrix(model.frame_of(model.cases)), frame.y.to_numpy()
    top = _held_maximum(matrix, events, model.estimates)
    for at in columns:
        row = model.coefficients.iloc[at]
        held = [_held_maximum(matrix, events, model.estimates, at, b) for b in (0, row.ci_low, row.ci_high)]
        expected = [row.statistic, *[chi2.ppf(0.95, 1)] * 2]
        assert 2 * (top - np.array(held)) == pytest.approx(expected, abs=1e-5)
        assert row.ci_low < row.estimate < row.ci_high


def _numbers():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(4500, 14))).add_prefix("x")
    frame.insert(0, "rare", (frame.index < 4).astype(int))
    return frame.assign(y=((frame.x0 + random.logistic(size=4500) > 1) & (frame.rare == 0)).astype(int))


@pytest.mark.parametrize("frame", [with_a_rare_level(True), _numbers()], ids=["factors", "numbers"])
def test_limits_and_tests_need_no_search_of_their_own(frame, monkeypatch):
    monkeypatch.delattr(ProfileLikelihood, "statistic")
    _check(frame, fit(frame, "y ~ ."), [1, 2])


def test_steps_that_do_not_settle_leave_it_to_the_plain_search(monkeypatch):
    monkeypatch.setattr(profile_batch, "_MOST_ROUNDS", 1)
    _check(frame := _numbers(), fit(frame, "y ~ ."), [1])


def test_stored_products_are_those_of_the_written_matrix():
    matrix, random = fit(with_a_rare_level(False), "y ~ .").problem.working, np.random.default_rng(0)
    assert isinstance(matrix, FactoredMatrix)
    products, array, weights = for_many_fits(matrix), matrix.array, random.random((len(matrix), 2))
    grams = np.array([array.T * weight @ array for weight in weights.T])
    np.testing.assert_allclose(products.grams(weights), grams, atol=1e-8)
    variances = (array @ grams * array).sum(axis=2).T
    np.testing.assert_allclose(products.row_variances(grams), variances, rtol=1e-10)
