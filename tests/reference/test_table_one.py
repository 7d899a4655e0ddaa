"""Standardised differences against R."""

import json
from pathlib import Path

import pandas as pd
import pytest

from core.errors import InputError
from core.sections.baseline import TABLE_ONE
from core.table.table import Table
from tests.export.reports import study_of, with_model
from tests.support import table

EXPECTED = json.loads(Path(__file__).with_name("table_one.json").read_text())
FORMULA = "low ~ age + lwt + race + smoke"


def differences(workspace, exposure="", with_rows=False):
    sheet = TABLE_ONE.result(study_of(workspace, with_rows).selecting(exposure=exposure))
    return {row[0].text.split(",")[0]: row[-1].values[0] for row in sheet.rows if row[-1].values}


@pytest.mark.parametrize("by", EXPECTED)
def test_by_the_outcome_or_an_exposure(by):
    assert differences(with_model(table("birthweight"), FORMULA), by) == pytest.approx(EXPECTED[by], rel=1e-9)


def test_counted_rows_stand_for_their_individuals():
    frame = table("birthweight").frame[["low", "race", "smoke"]].value_counts().reset_index(name="times")
    workspace = with_model(Table.from_frame(frame), "low ~ race + smoke", weights="times")
    expected = {name: EXPECTED["smoke"][name] for name in ("race", "low")}
    assert differences(workspace, "smoke") == pytest.approx(expected)


def test_groups_with_no_level_in_common_are_infinitely_far_apart():
    frame = pd.DataFrame({"y": [0, 1] * 10, "arm": ["a"] * 10 + ["b"] * 10, "site": ["p"] * 10 + ["q"] * 10})
    assert differences(with_model(Table.from_frame(frame), "y ~ site"), "arm") == {
        "site": float("inf"),
        "y": 0,
    }


def test_an_exposure_that_cannot_be_shown_is_refused():
    workspace = with_model(table("birthweight"), FORMULA)
    with pytest.raises(InputError, match="Cut it into bands"):
        differences(workspace, "age")
    with pytest.raises(InputError, match="fewer than 5 rows"):
        differences(workspace, "ptl")
    assert differences(workspace, "ptl", with_rows=True)
