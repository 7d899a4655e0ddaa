import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.evaluate.assessment import assess
from core.model.specifying import specify
from core.prepare.bins import CutAt, QuantileBins
from core.prepare.columns import MarkMissing, Rename
from core.prepare.conditions import KeepRows, MakeOutcome
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, PoolRare
from core.prepare.replay import prepared, replay, replayed_table, rows_without_outcome
from core.prepare.steps import fill_caveat
from core.table.split import ColumnSplit
from core.table.subset import Condition
from core.table.table import Table, standard_frame
from tests.support import ROOT, simulated, table


def test_learnt_steps_see_only_training_rows_as_in_r():
    expected = json.loads((ROOT / "tests/reference/explore.json").read_text())["prepared"]
    steps = (
        MarkMissing("Insulin", ("0",)),
        FillMedian("Insulin"),
        QuantileBins("Age", "Group"),
        Rename("Insulin", "I2"),
    )
    source = table("diabetes")
    ready = prepared(source, steps)
    model = assess(ready, specify(ready, "Outcome ~ I2 + Group")[0], ColumnSplit("Split")).model
    assert model.estimates == pytest.approx(expected["estimates"], rel=1e-7)
    test = source.frame.loc[source.frame.Split == "test", ["Age", "Insulin"]].head(10)
    assert list(model.predict(test).probability) == pytest.approx(expected["test"], rel=1e-7)
    assert "“I2” with its median in the fitted rows" in fill_caveat(model.learnt)


@pytest.mark.parametrize("seed", range(20))
def test_any_order_of_steps_is_refused_or_equals_running_them_one_by_one(seed):
    menu = [
        MarkMissing("b", ("2",)),
        MarkMissing("g", ("p",)),
        FillMedian("b"),
        FillLevel("g"),
        FillLevel("q"),
        QuantileBins("b", "q", 3),
        CutAt("b", "c", (3,)),
        PoolRare("g", "p", 0.3),
        MergeLevels("g", ("q", "r"), "s"),
        Rename("b", "z"),
        Rename("a", "b"),
        Rename("q", "k"),
        Rename("g", "a"),
    ]
    source, steps = Table.from_frame(simulated(seed)), ()
    for at in np.random.default_rng(seed).permutation(len(menu)):
        try:
            prepared(source, (*steps, menu[at]))
        except InputError:
            continue
        steps += (menu[at],)
    slow = source.frame
    for step in steps:
        slow = step.apply(slow)
    ready = prepared(source, steps)
    for name in slow.columns.drop("y"):
        model = assess(ready, specify(ready, f"y ~ {name}")[0]).model
        replayed = model.with_learnt_steps(replay(source.frame, ready.steps, model.inputs).frame)
        pd.testing.assert_series_equal(replayed[name], slow[name])
        pd.testing.assert_series_equal(model.frame_of(model.cases)[name], slow[name].dropna())


STEPS = (
    Rename("age", "years"),
    MarkMissing("other", ("0",)),
    KeepRows(Condition("grade", "!=", ("9",))),
    MakeOutcome(Condition("grade", ">", ("0",)), "ill"),
    KeepRows(Condition("years", ">=", ("18",))),
    KeepRows(Condition("site", "=", ("A",))),
)


def test_new_rows_all_come_back_and_need_only_the_models_columns():
    new = standard_frame(pd.DataFrame({"age": [40, 12, 30], "grade": [None, None, 9]}, index=[7, 7, 1]))
    found = replay(new, STEPS, ["years"], "ill")
    assert found.frame.to_dict("list") == {"years": [40, 12, 30]}
    assert list(found.reasons) == ["", "the model is only for rows where years is at least 18", ""]
    with pytest.raises(InputError, match="no column “age”"):
        replay(new[["grade"]], STEPS, ["years"], "ill")


def test_a_file_to_validate_on_is_filtered_like_the_source():
    new = Table.from_frame(pd.DataFrame({"age": [40, 12, 30, 50], "grade": [2, 0, 9, 0]}))
    found = replayed_table(new, STEPS, ["ill", "years"])
    assert found.frame.to_dict("index") == {0: {"ill": "yes", "years": 40}, 3: {"ill": "no", "years": 50}}


def test_a_stray_word_in_new_rows_is_not_filled():
    ready = prepared(Table.from_frame(simulated(1)), (FillMedian("a"),))
    scored = assess(ready, specify(ready, "y ~ a")[0]).model.predict(pd.DataFrame({"a": ["1", "high", None]}))
    assert list(scored.probability.isna()) == [False, True, False]


def test_labels_follow_a_rename():
    source = replace(table("mortgage"), labels={"x1": "down payment"})
    assert prepared(source, (Rename("x1", "down"),)).labels == {"down": "down payment"}


def test_a_filter_on_the_outcome_keeps_the_cases_to_score():
    frame = pd.DataFrame({"stage": [0, 1, 4, np.nan, np.nan, 2], "age": [30, 40, 50, 60, 10, 70]})
    steps = (
        KeepRows(Condition("stage", "<", ("4",))),
        KeepRows(Condition("age", ">", ("18",))),
        MakeOutcome(Condition("stage", ">", ("0",)), "ill"),
    )
    source = Table(standard_frame(frame), "stages")
    assert list(prepared(source, steps).frame.index) == [0, 1, 5]
    assert list(rows_without_outcome(source, steps, "ill").index) == [3]
