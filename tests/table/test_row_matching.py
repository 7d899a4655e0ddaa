"""The right answer is known, since each second version is made from the first."""

import numpy as np
import pandas as pd
import pytest

from core.table.row_matching import fingerprints, matched_rows
from core.table.table import Table
from tests.support import simulated

FRAME = simulated(3).assign(id=np.arange(200) + 1, seen=pd.date_range("2020-01-01", periods=200))


def assert_matched(second, first=FRAME):
    """`second` keeps the index of the rows that it took from `first`."""
    found = matched_rows(Table.from_frame(first), Table.from_frame(second))
    assert found.tolist() == second.index.get_indexer(first.index).tolist()


@pytest.mark.parametrize("seed", range(10))
def test_rows_that_went_came_moved_and_were_corrected(seed):
    random = np.random.default_rng(seed)
    added = simulated(seed + 50, 5).set_axis(range(500, 505)).assign(id=range(900, 905))
    second = pd.concat([FRAME.sample(190, random_state=seed), added]).sample(frac=1, random_state=seed)
    for row in random.choice(second.index, 12, replace=False):
        column, value = [("a", np.nan), ("b", 77), ("g", "Q")][random.integers(3)]
        second.loc[row, column] = value
    assert_matched(second.rename(columns={"b": "B"}))


def test_a_row_number_that_was_counted_afresh():
    assert_matched(FRAME.drop(index=[7, 90]).assign(id=np.arange(198) + 1))


def test_a_column_in_other_units_and_one_read_as_text():
    second = FRAME.drop(index=7).assign(a=FRAME.a * 2.2, b=FRAME.b.astype(str))
    second.loc[9, "b"] = "unknown"
    assert_matched(second)


def test_a_row_with_half_its_cells_corrected_is_known_by_its_neighbours():
    second = FRAME.drop(index=3)
    second.loc[50, ["a", "b", "g"]] = 9.0, 99, "z"
    assert_matched(second)


def test_one_of_many_equal_rows_goes():
    first = pd.DataFrame({"x": [0, 1] * 50, "y": [0, 0, 1, 1] * 25})
    assert_matched(first.drop(index=41), first)


def test_another_file_matches_nothing():
    other = simulated(9, 150).assign(id=np.arange(150) + 700, seen=pd.date_range("2024-01-01", periods=150))
    other = other.assign(b=other.b + 0.5, g=other.g.str.upper())
    assert (matched_rows(Table.from_frame(FRAME), Table.from_frame(other)) < 0).all()


def test_fingerprints_never_change_since_saved_work_holds_them():
    table = Table.from_frame(pd.DataFrame({"x": [1.5, np.nan], "g": ["é", None]}))
    assert fingerprints(table, np.arange(2)).tolist() == [2729930547961725587, 10845765470431119337]
