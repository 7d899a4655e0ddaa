import re
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from core.errors import InputError
from core.prepare.bins import CutAt, QuantileBins
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.computed import parse_computed
from core.prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from core.prepare.corrections import CorrectCell
from core.prepare.dates import DatePart, ElapsedDays
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.prepare.replay import prepared
from core.prepare.stacked import Unstack
from core.prepare.steps import Preparation
from core.table.subset import Condition
from core.table.table import Table

SOURCE = Table.from_frame(
    pd.DataFrame(
        {
            "x": [0, 10, 20, 999, None],
            "g": ["b", "a", "c", "a", None],
            "text": ["1.5", "two", "3", "31/01/2024", None],
            "day": pd.to_datetime(["2024-01-31", "2024-03-01", "2023-12-25", "2024-01-01", None]),
        }
    )
)

RESULTS = {
    ChangeKind("x", "categorical"): ["0", "10", "20", "999", None],
    ChangeKind("text", "numeric"): [1.5, None, 3, None, None],
    ChangeKind("text", "date", "%d/%m/%Y"): [None, None, None, pd.Timestamp("2024-01-31"), None],
    Rename("x", "self"): [0, 10, 20, 999, None],
    MarkMissing("x", ("0", "999")): [None, 10, 20, None, None],
    MarkMissing("g", ("a",)): ["b", None, "c", None, None],
    MergeLevels("g", ("a", "c"), "ac"): ["b", "ac", "ac", "ac", None],
    MergeLevels("x", ("0", "10"), "low", "x2"): ["low", "low", "20", "999", None],
    OrderLevels("g", ("c",)): ["b", "a", "c", "a", None],
    PoolRare("g", "p", 0.5): ["Other", "a", "Other", "a", None],
    CutAt("x", "c", (10, 20.5)): ["under 10", "10 to under 20.5", "10 to under 20.5", "20.5 and over", None],
    QuantileBins("x", "q", 3): ["Q1", "Q1", "Q2", "Q3", None],
    MakeOutcome(Condition("x", ">", ("10",)), "y"): ["no", "no", "yes", "yes", None],
    MakeOutcome(Condition("g", "!=", ("a",)), "y"): ["yes", "no", "yes", "no", None],
    MakeOutcome(Condition("day", ">=", ("2024-01-31",)), "y"): ["yes", "yes", "no", "no", None],
    DatePart("day", "d", "year"): [2024, 2024, 2023, 2024, None],
    DatePart("day", "d", "month"): ["Jan", "Mar", "Dec", "Jan", None],
    ElapsedDays("day", "d", since="2024-01-01"): [30, 60, -7, 0, None],
    ElapsedDays("day", "d", "day"): [0, 0, 0, 0, None],
    parse_computed("d = 100 / x", SOURCE.frame): [None, 10, 5, 100 / 999, None],
    # A fill in place leaves the table its gaps.
    FillMedian("x"): [0, 10, 20, 999, None],
    FillMedian("x", "x2"): [0, 10, 20, 999, 15],
    FillLevel("g", into="g2"): ["b", "a", "c", "a", "missing"],
}
FILTERS = {
    KeepRows(Condition("x", "<=", ("20",))): [0, 1, 2],
    KeepRows(Condition("g", "!=", ("a",))): [0, 2],
    DropDuplicates(): [0, 1, 2, 3, 4],
}


@pytest.mark.parametrize("step", RESULTS, ids=lambda step: step.kind)
def test_a_step_gives_its_column_and_leaves_the_source_alone(step):
    before = SOURCE.frame.copy()
    found = prepared(SOURCE, (step,)).column(step.output)
    assert [None if pd.isna(value) else value for value in found] == RESULTS[step]
    pd.testing.assert_frame_equal(SOURCE.frame, before)


@pytest.mark.parametrize("step", FILTERS)
def test_filtered_rows_keep_their_ids(step):
    assert list(prepared(SOURCE, (step,)).frame.index) == FILTERS[step]


def test_every_kind_of_step_survives_json():
    steps = (*RESULTS, *FILTERS, Unstack("x"), CorrectCell("x", 0, "1", "2", (("g", "a"),)))
    adapter = TypeAdapter(tuple[Preparation, ...])
    assert {type(step) for step in steps} == set(get_args(Preparation))
    assert adapter.validate_json(adapter.dump_json(steps)) == steps


def test_level_order():
    assert list(prepared(SOURCE, (OrderLevels("g", ("c", "z")),)).column("g").cat.categories) == [
        "c",
        "a",
        "b",
    ]


def test_learning_counts_the_individuals_behind_a_row():
    weight = np.array([5.0, 1, 1, 1, 1])
    assert FillMedian("x").learn(SOURCE.frame, weight).value == 0
    assert PoolRare("g", "p", 0.5).learn(SOURCE.frame, weight).levels == ("b",)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([Rename("x", "g")], "already a column named “g”"),
        ([Rename("x", " ")], "needs a name"),
        ([Rename("z", "y")], "no column named “z”"),
        ([ChangeKind("g", "numeric")], "None of the values in “g” read as numbers"),
        ([CutAt("g", "c", (1,))], "“g” holds categories"),
        ([CutAt("x", "c", (2, 1))], "each larger"),
        ([PoolRare("g", "p", 0.9)], "all would be pooled"),
        ([KeepRows(Condition("x", ">", ("1000",)))], "none would be left"),
        ([KeepRows(Condition("x", ">", ("ten",)))], "neither a number nor a date"),
        ([MakeOutcome(Condition("x", ">=", ("0",)), "y")], "every row"),
        ([FillMedian("x"), MarkMissing("x", ("0",))], "Remove that step"),
        ([QuantileBins("x", "q"), MarkMissing("x", ("0",))], "Remove that step"),
        ([QuantileBins("x", "q"), MergeLevels("q", ("Q1", "Q2"), "low")], "Work from “x”"),
        ([QuantileBins("x", "q"), Rename("g", "q")], "already a column named “q”"),
    ],
)
def test_refusals_name_the_cause(steps, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        prepared(SOURCE, tuple(steps))
