from itertools import combinations

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import nchypergeom_fisher

from core.numerics.conditional import MatchedSets


def by_enumeration(codes, events, matrix, params):
    """Lists every way to choose each set's cases."""
    log_likelihood, score, information = 0, 0, 0
    for code in np.unique(codes):
        rows, own = matrix[codes == code], events[codes == code]
        totals = np.array([rows[list(c)].sum(axis=0) for c in combinations(range(len(own)), int(own.sum()))])
        chance = softmax(totals @ params)
        log_likelihood += own @ rows @ params - logsumexp(totals @ params)
        score += own @ rows - chance @ totals
        centred = totals - chance @ totals
        information += centred.T @ (centred * chance[:, None])
    return log_likelihood, score, information


@pytest.mark.parametrize("size", [0, 1, 10, 300])
@pytest.mark.parametrize("seed", range(4))
def test_sets_of_any_make_up_agree_with_enumeration(seed, size):
    random = np.random.default_rng(seed)
    codes = random.permutation(np.repeat(np.arange(30), random.integers(1, 11, 30)))
    events = 1.0 * (random.random(len(codes)) < random.random(30)[codes])
    slopes, matrix = size * random.normal(size=3), random.normal(size=(len(codes), 3))
    found = MatchedSets(codes, events).evaluate(np.c_[np.ones(len(codes)), matrix], np.r_[0, slopes])
    wanted = by_enumeration(codes, events, matrix, slopes)
    for ours, theirs in zip(
        (found.log_likelihood, found.score[1:], found.information[1:, 1:]), wanted, strict=True
    ):
        np.testing.assert_allclose(ours, theirs, 1e-10, 1e-10)


@pytest.mark.parametrize(
    ("rows", "cases", "exposed"), [(20_000, 9_000, 7_000), (5_000, 3, 900), (900, 898, 40)]
)
def test_a_large_set_is_fishers_noncentral_hypergeometric(rows, cases, exposed):
    law = nchypergeom_fisher(rows, exposed, cases, np.exp(0.7))
    support = np.arange(law.support()[0], law.support()[1] + 1)
    chance, both = law.pmf(support), int(law.mean())
    x, events = 1.0 * (np.arange(rows) < exposed), np.zeros(rows)
    events[:both] = events[exposed : exposed + cases - both] = 1
    found = MatchedSets(np.zeros(rows, int), events).evaluate(np.c_[np.ones(rows), x], np.array([0, 0.7]))
    mean = chance @ support
    assert found.score[1] == pytest.approx(both - mean, abs=1e-6)
    assert found.information[1, 1] == pytest.approx(chance @ (support - mean) ** 2, rel=1e-6)
