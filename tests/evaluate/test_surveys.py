"""A survey's design in splits, folds, draws, second files and reports."""

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.external import validate_externally
from core.evaluate.optimism import bootstrap_optimism
from core.evaluate.validation import Validation
from core.model.specifying import specify
from core.table.resampling import bootstrap_draws, dealt_folds
from core.table.split import RandomSplit
from core.table.table import Table
from tests.support import simulated

SURVEY = {"sampling_weights": "w", "cluster": "psu", "strata": "region"}
each_seed = pytest.mark.parametrize("seed", range(4))


def drawn(seed):
    """Eight regions of one to five clusters, whose numbers start again in each."""
    random = np.random.default_rng(seed)
    region = random.integers(8, size=500)
    psu = random.integers(np.array([1, 2, 2, 2, 3, 4, 5, 5])[region])
    return simulated(seed, 500).assign(region=region, psu=psu, w=random.lognormal(size=500))


def assessed(frame, split=None, **options):
    table = Table.from_frame(frame)
    return assess(table, specify(table, "y ~ a + g", **SURVEY | options)[0], split)


def clusters(frame, rows):
    return set(zip(frame.region.iloc[rows], frame.psu.iloc[rows], strict=True))


@each_seed
def test_numbering_row_order_and_the_weights_unit_change_nothing(seed):
    frame = drawn(seed)
    other = frame.assign(psu=frame.psu + 10 * frame.region, region="r" + (9 - frame.region).astype(str))
    other = other.assign(w=other.w * 1e4).sample(frac=1, random_state=seed)
    first, second = assessed(frame), assessed(other)
    pd.testing.assert_frame_equal(first.model.coefficients, second.model.coefficients, rtol=1e-7)
    for name, value in first.train.figures(0.5).items():
        if name.endswith(("_low", "_high")):
            assert second.train.figures(0.5)[name] == pytest.approx(value, rel=1e-6), name


@each_seed
def test_one_stratum_is_no_stratum(seed):
    frame = drawn(seed).assign(psu=lambda f: f.psu + 10 * f.region, region=1)
    stratified, plain = assessed(frame), assessed(frame, strata=None)
    pd.testing.assert_frame_equal(stratified.model.coefficients, plain.model.coefficients)
    assert stratified.train.figures(0.5) == pytest.approx(plain.train.figures(0.5))


@each_seed
def test_a_split_deals_whole_clusters_and_gives_each_stratum_its_share(seed):
    frame = drawn(seed)
    found = assessed(frame, RandomSplit(0.5, seed))
    training, test = clusters(frame, found.model.cases.rows), clusters(frame, found.held_out.rows)
    assert (len(training), len(test), training & test) == (12, 12, set())
    sizes = (np.bincount([region for region, _ in side], minlength=8) for side in (training, test))
    assert np.abs(np.subtract(*sizes)).max() <= 1


@each_seed
def test_folds_hold_whole_clusters_from_different_strata(seed):
    frame = drawn(seed)
    held = [
        clusters(frame, np.flatnonzero(fold)) for fold in dealt_folds(assessed(frame).model.cases, 6, seed)
    ]
    assert sum(map(len, held)) == len(set().union(*held)) == 24
    assert all(len({region for region, _ in fold}) == len(fold) for fold in held)


@pytest.mark.parametrize("options", [{}, {"cluster": None}, {"subset": "b>5"}])
def test_bootstrap_draws_have_the_variance_of_the_design(options):
    frame = drawn(1)
    cases = assessed(frame, **options).model.cases
    values = frame.region.to_numpy()[cases.rows] + frame.a.to_numpy()[cases.rows]
    values = cases.weight * (values - np.average(values, weights=cases.weight))
    draws = np.array(list(bootstrap_draws(cases, 4000, 1)))
    assert draws.mean(axis=0) == pytest.approx(1, abs=0.08)
    assert (draws @ values).var() == pytest.approx(cases.units.variance(values), rel=0.08)


@pytest.mark.parametrize("cluster", ["psu", None])
def test_repeated_folds_are_no_more_evidence(cluster):
    found = assessed(drawn(2), cluster=cluster)
    once, often = (cross_validated(found, Validation(5, repeats=n)).out_of_fold.auc for n in (1, 4))
    assert often.high - often.low == pytest.approx(once.high - once.low, rel=0.15)
    assert 0 < bootstrap_optimism(found, Validation(draws=40)).table.optimism[0] < 0.1


def test_a_second_file_keeps_the_design_where_it_has_all_of_it():
    frame = drawn(3)
    found = assessed(frame)
    same = validate_externally(found.model, Table.from_frame(frame))
    assert same.scores.figures(0.5) == pytest.approx(found.train.figures(0.5))
    lacking = validate_externally(found.model, Table.from_frame(frame.drop(columns="region")))
    assert lacking.scores.cases.group is None
    assert "no column “region”" in lacking.notices[-1].message


def test_rows_without_a_stratum_are_left_out_and_counted():
    frame = drawn(0)
    model = fit(frame.assign(region=frame.region.mask(frame.index < 7)), "y ~ a", **SURVEY)
    pd.testing.assert_frame_equal(model.coefficients, fit(frame[7:], "y ~ a", **SURVEY).coefficients)
    assert "“region” in 7" in next(one for one in model.notices if one.code == "rows_dropped").message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sampling_weights": None}, "sampling weights too"),
        ({"cluster": "region"}, "“region” gives the strata"),
        ({"cluster": None, "se": "HC1"}, "design-based errors"),
        ({"strata": "y"}, "is the outcome"),
        ({"strata": "regin"}, "“regin”"),
    ],
)
def test_what_is_no_survey_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        assessed(drawn(0), **options)
