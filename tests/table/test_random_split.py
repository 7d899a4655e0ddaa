import numpy as np
import pandas as pd
import pytest

from core import InputError, fit
from core.table.cases import cases_of
from core.table.split import RandomSplit
from core.table.table import Table
from tests.support import simulated, table


def divided(data, split, outcome="y", classes=("0", "1")):
    return split.divide(data, cases_of(data, outcome, classes))


def test_diabetes_at_70_percent_trains_on_350_and_188():
    training, test = divided(table("diabetes"), RandomSplit(0.7), "Outcome")
    assert list(training.class_totals) == [350, 188]
    assert sorted([*training.rows, *test.rows]) == list(range(768))


@pytest.mark.parametrize(("share", "expected"), [(0.55, [55, 2]), (0.07, [7, 1]), (0.99, [99, 2])])
def test_shares_round_up_exactly_and_leave_a_test_row(share, expected):
    data = Table.from_frame(pd.DataFrame({"y": [0] * 100 + [1] * 3}))
    assert list(divided(data, RandomSplit(share))[0].class_totals) == expected


def test_the_rows_follow_the_seed_and_not_the_event():
    data = Table.from_frame(simulated(0))
    rows = divided(data, RandomSplit(seed=5))[0].rows
    assert np.array_equal(rows, divided(data, RandomSplit(seed=5), classes=("1", "0"))[0].rows)
    assert not np.array_equal(rows, divided(data, RandomSplit(seed=6))[0].rows)


def test_an_unstratified_split_lets_the_event_rate_vary():
    data = Table.from_frame(simulated(0))
    trainings = [divided(data, RandomSplit(0.5, seed, stratified=False))[0] for seed in range(8)]
    assert {cases.size for cases in trainings} == {100}
    assert len({cases.class_totals[1] for cases in trainings}) > 1


def test_a_split_column_with_other_values_is_refused():
    with pytest.raises(InputError, match="“g” must mark rows as “train” and “test”"):
        fit(simulated(0), "y ~ a", split_column="g")
