from dataclasses import replace
from unittest.mock import patch

import pytest

from core.explain.sheet import csv_bytes
from core.model.specifying import specify
from core.prepare.bins import QuantileBins
from core.prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from core.prepare.dates import DatePart
from core.prepare.fills import FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.table.split import DateSplit, GroupSplit
from core.table.subset import Condition
from tests.pages.preparing import FRAME, START, filled_in, run_in_tab
from tests.pages.session import Session


def column(name):
    return "selectbox", "Column", name


@pytest.mark.parametrize(
    ("form", "answers", "step"),
    [
        (
            "Merge or rename levels",
            [column("g"), ("multiselect", "Levels", ["p", "q"])],
            MergeLevels("g", ("p", "q"), "p or q"),
        ),
        ("Order levels", [("multiselect", "Levels", ["r", "q"])], OrderLevels("g", ("r", "q"))),
        ("Pool rare levels", [], PoolRare("g", "g_pooled")),
        ("Bin a number", [column("a")], QuantileBins("a", "a_group")),
        ("Make a yes/no outcome", [column("b")], MakeOutcome(Condition("b", ">", ("3",)), "b_above_3")),
        ("Filter rows", [column("day")], KeepRows(Condition("day", ">=", ("2024-04-09",)))),
        ("Leave out repeated rows", [], DropDuplicates()),
        ("Take a year, month or days from a date", [], DatePart("day", "day_year", "year")),
        ("Fill missing cells", [], FillMedian("gappy")),
    ],
)
def test_each_form_adds_its_step(form, answers, step):
    session = filled_in(START, form, answers)
    session.widget("button", "Add step").click()
    assert run_in_tab(session, "data", "Prepare").workspace.steps == (step,)


def test_a_form_warns_before_it_sets_a_model_aside():
    workspace = START.add_model(specify(START.table, "y ~ poly(b, 2)")[0], "Curved")
    answers = [column("b"), ("multiselect", "Levels", ["1", "2"])]
    assert "“Curved” would be set aside" in filled_in(workspace, "Merge or rename levels", answers).text


@pytest.mark.parametrize(
    ("kind", "split", "sizes"),
    [
        ("date", DateSplit("day", "2024-05-20"), "140 training rows and 60 test rows"),
        ("group", GroupSplit("patient_id"), "140 training rows and 60 test rows"),
    ],
)
def test_a_split_starts_on_the_likely_column(kind, split, sizes):
    session = Session(START.with_cluster("patient_id") if kind == "group" else START)
    session.widget("selectbox", "Split into").set_value(kind)
    assert (session.run().workspace.split, sizes in session.text) == (split, True)


@pytest.mark.parametrize(
    ("outcome", "tab", "says"),
    [
        ("y", "By outcome", "y = 1 is commonest where a is"),
        ("g", "By outcome", "g = r is commonest"),
        (None, "By outcome", "needs an outcome"),
        (None, "Summary", "From all 200 rows"),
        ("y", "Correlations", "“a” and “gappy” (r = 1.00)"),
        (None, "Missing cells", "missing in 9 of 200 rows"),
        ("g", "Baseline table", "Welch's ANOVA"),
    ],
)
def test_explore_tabs(outcome, tab, says):
    workspace = START if outcome == "y" else replace(START, outcome=outcome, event=None)
    assert says in run_in_tab(Session(workspace, "explore"), "explore", tab).text


def test_a_faulty_split_can_still_be_mended():
    session = Session(replace(START, split=DateSplit("day", "2030-01-01")))
    assert "leaves no test rows" in session.text
    assert session.widget("date_input", "Test rows start").value.year == 2030


def test_the_preview_downloads_every_prepared_row():
    workspace = replace(START, steps=(KeepRows(Condition("patient_id", "<", ("10",))),))
    with patch("ui.show.download") as download:
        Session(workspace)
    (frame,) = (call.args[1]() for call in download.call_args_list if call.args[0] == "Download the table")
    lines = csv_bytes(frame[["day", "patient_id"]]).decode("utf-8-sig").splitlines()
    assert (list(frame.columns), len(lines), lines[2]) == (list(FRAME.columns), 51, "2024-01-02,1")
