import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.table.cases import cases_of
from core.table.split import DateSplit, GroupSplit
from core.table.table import Table
from tests.support import simulated

FRAME = simulated(1, 100).assign(
    patient=np.arange(100) % 20, day=pd.date_range("2024-01-01", periods=100, freq="12h")
)
FRAME.loc[0, ["patient", "day"]] = None
TABLE = Table.from_frame(FRAME)
CASES = cases_of(TABLE, "y", ("0", "1"))


@pytest.mark.parametrize("seed", range(5))
def test_no_patient_is_on_both_sides(seed):
    training, test = GroupSplit("patient", 0.55, seed).divide(TABLE, CASES)
    sides = [set(FRAME.patient[cases.rows]) for cases in (training, test)]
    assert (len(sides[0]), len(sides[1]), sides[0] & sides[1]) == (11, 9, set())
    assert len(training) + len(test) == 99


def test_the_test_rows_start_on_the_day_given():
    training, test = DateSplit("day", "2024-01-31").divide(TABLE, CASES)
    assert (list(training.rows), list(test.rows)) == (list(range(1, 60)), list(range(60, 100)))
    with pytest.raises(InputError, match="no test rows"):
        DateSplit("day", "2025-01-01").divide(TABLE, CASES)
