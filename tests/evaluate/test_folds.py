import numpy as np
import pytest

from core.errors import InputError
from core.evaluate.folds import Folds
from core.evaluate.validation import Validation
from core.table.resampling import bootstrap_draws
from tests.evaluate.resampling import FREQUENCIES, assessed, weighted
from tests.support import simulated


def folds_of(frame, weighting=None, **settings):
    model = assessed(frame, "y ~ 1", weighting=weighting).model
    return Folds.of(model.table, model.cases, Validation(**settings))


@pytest.mark.parametrize("seed", range(5))
def test_each_repeat_holds_every_individual_out_once_with_classes_spread_evenly(seed):
    folds = folds_of(weighted(seed), FREQUENCIES, seed=seed, repeats=2, folds=7)
    held = np.array(list(folds)).reshape(2, 7, -1)
    assert (held.sum(axis=1) == folds.cases.individuals).all()
    assert (held[0] != held[1]).any()
    for members in (folds.cases.outcome == 0, folds.cases.outcome == 1, True):
        assert np.ptp((held * members).sum(axis=2)) <= 1


def test_the_seed_decides_the_folds():
    first, again, other = (list(folds_of(simulated(0), seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_there_are_only_as_many_folds_as_events():
    folds = folds_of(simulated(0).assign(y=[1] * 4 + [0] * 196))
    assert [held[:4].sum() for held in folds] == [1, 1, 1, 1]
    assert "as many as the rarer outcome allows" in folds.describe()
    assert "as many as the groups allow" in folds_of(simulated(0), group_column="g").describe()


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_whole_and_every_fold_gets_an_event(seed):
    random = np.random.default_rng(seed)
    frame = simulated(seed).assign(patient=random.integers(40, size=200), y=(random.random(200) < 0.05) * 1)
    for held in folds_of(frame, group_column="patient"):
        assert set(frame.patient[held > 0]).isdisjoint(frame.patient[held == 0])
        assert frame.y[held > 0].any()


def test_draws_keep_the_size_of_each_class_or_take_whole_groups():
    model = assessed(weighted(0), weighting=FREQUENCIES).model
    cases = model.cases
    draws = np.array(list(bootstrap_draws(cases, 400, 1)))
    assert (draws @ cases.outcome.astype(int) == cases.class_totals[1]).all()
    assert (draws.sum(axis=1) == cases.size).all()
    assert draws.mean(axis=0) == pytest.approx(cases.weight, abs=0.4)
    groups = model.table.column("b").take(cases.rows).factorize()[0]
    for draw in bootstrap_draws(cases.grouped_by(model.table, "b"), 5, 1):
        assert len(set(zip(groups, draw / cases.weight, strict=True))) == groups.max() + 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"folds": 1}, "number of folds"),
        ({"repeats": 101}, "number of repeats"),
        ({"draws": -1}, "number of draws"),
        ({"seed": -1}, "seed"),
        ({"fold_column": "g", "repeats": 2}, "fixes the folds"),
        ({"fold_column": "g", "group_column": "b"}, "not both"),
        ({"fold_column": "y"}, "only one value of “y”"),
        ({"fold_column": "gappy"}, "missing in 1 row"),
        ({"fold_column": "a"}, "limit is 1,000 folds"),
        ({"group_column": "absent"}, "no column named “absent”"),
    ],
)
def test_refusals_name_the_cause(settings, cause):
    frame = simulated(0, 1001)
    with pytest.raises(InputError, match=cause):
        folds_of(frame.assign(gappy=frame.b.where(frame.index > 0)), **settings)
