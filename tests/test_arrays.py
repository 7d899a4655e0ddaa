import numpy as np
import pytest

from core.arrays import has_more_distinct, quantiles

SHARES = [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1]


@pytest.mark.parametrize("seed", range(20))
def test_quantiles_under_frequencies_are_those_of_the_repeated_values(seed):
    random = np.random.default_rng(seed)
    values, counts = random.normal(size=30), random.integers(0, 4, 30)
    expected = np.quantile(np.repeat(values, counts), SHARES)
    assert quantiles(values, SHARES, counts.astype(float)) == pytest.approx(expected)


@pytest.mark.parametrize("rows", range(2, 40))
def test_equal_fractional_weights_change_no_quantile(rows):
    values = np.arange(rows, dtype=float)
    assert quantiles(values, SHARES, np.full(rows, 0.1)) == pytest.approx(np.quantile(values, SHARES))


def test_the_extremes_count_however_little_they_weigh():
    values, weight = np.array([-50.0, 2, 3, 4, 100]), np.array([1e-9, 3, 3, 3, 0.1])
    assert quantiles(values, [0, 1], weight).tolist() == [-50, 100]


@pytest.mark.parametrize("rows", [1, 2, 7, 1_000])
def test_unweighted_quantiles_are_numpys_to_the_last_digit(rows):
    values, shares = np.random.default_rng(rows).normal(size=rows), np.linspace(0, 1, 41)
    for given in (values, np.sort(values)):
        assert quantiles(given, shares, np.ones(rows)).tolist() == np.quantile(values, shares).tolist()


def test_distinct_values_are_counted_past_a_long_run_of_one():
    values = np.r_[np.zeros(1_000), 1, 2]
    assert has_more_distinct(values, 2)
    assert not has_more_distinct(values, 3)
