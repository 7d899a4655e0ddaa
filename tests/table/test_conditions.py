"""A step and a model's subset ask a condition in one way."""

import pandas as pd
import pytest

from core.prepare.conditions import KeepRows
from core.table.subset import Condition
from core.table.table import Table

TABLE = Table.from_frame(
    pd.DataFrame(
        {
            "x": [1, 2, None, 4],
            "g": ["p", None, "q", "r"],
            "day": pd.to_datetime(["2023-12-31", "2024-01-01", "2024-06-01", None]),
        }
    )
)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (Condition("x", "!=", ("2",)), [0, 3]),
        (Condition("x", "=", ("1 ", "4.0")), [0, 3]),
        (Condition("x", "<=", ("2",)), [0, 1]),
        (Condition("g", "!=", ("p",)), [2, 3]),
        (Condition("day", ">=", ("2024",)), [1, 2]),
        (Condition("day", "<", ("2024-01-01",)), [0]),
        (Condition("day", "!=", ("2024-06-01",)), [0, 1]),
    ],
)
def test_a_missing_cell_meets_no_condition(condition, rows):
    assert list(TABLE.frame.index[condition.holds(TABLE)]) == rows
    assert list(KeepRows(condition).apply(TABLE.frame).index) == rows
