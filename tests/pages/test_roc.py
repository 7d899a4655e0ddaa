from dataclasses import replace

import pytest

from core.evaluate.validation import Validation
from core.table.split import RandomSplit
from core.table.table import Table
from tests.pages.evaluating import opened, workspace_of
from tests.pages.session import Session
from tests.support import simulated

TABS = ["Curves", "Calibration", "All measures", "Subgroups", "External validation", "Cross-validation"]


@pytest.mark.parametrize(
    "workspace",
    [
        workspace_of(
            simulated(0), "y ~ a + g", "y ~ 1", external=Table.from_frame(simulated(1).query("y == 1"))
        ),
        workspace_of(simulated(0), "y ~ a", options={"method": "linear"}, split=RandomSplit()),
        workspace_of(
            simulated(0), "y ~ a", options={"prevalence": 0.01}, validation=Validation(repeats=2, draws=5)
        ),
        workspace_of(simulated(0, 12).assign(y=[1] + [0] * 11), "y ~ a", validation=Validation(draws=5)),
    ],
    ids=["second file of one class", "linear with a split", "prevalence and repeats", "one event"],
)
def test_every_tab_answers(workspace):
    session = Session(workspace, "roc")
    for tab in TABS:
        bodies = [element.proto.body for element in opened(session, tab).app.main.get("html")]
        assert any("ll-answer" in body or "data-notice" in body for body in bodies), tab
        assert not any("ll-error" in body for body in bodies), tab


def test_without_a_test_set_the_verdicts_quote_cross_validation():
    workspace = workspace_of(simulated(0), "y ~ a")
    session = Session(workspace, "roc")
    assert "In cross-validation, “Model 1” scores" in session.text
    assert "cross-validated\nfitted rows" in session.go("model").text
    assert "cross-validat" not in Session(replace(workspace, split=RandomSplit()), "model").text


def test_a_fold_column_replaces_groups_and_repeats():
    validation = Validation(repeats=3, group_column="b")
    session = opened(Session(workspace_of(simulated(0), "y ~ a", validation=validation), "roc"), TABS[-1])
    assert "folds that keep each “b” together" in session.text
    session.widget("selectbox", "Take the folds from").select("g")
    assert "3 folds given by “g”" in opened(session, TABS[-1]).text
    assert session.workspace.validation == Validation(fold_column="g")


def test_a_second_file_that_cannot_be_used_says_why_and_spoils_nothing_else():
    second = Table.from_frame(simulated(1).drop(columns="a"), "later.csv")
    session = Session(workspace_of(simulated(0), "y ~ a", external=second), "roc")
    assert "In cross-validation" in session.text
    assert "“later.csv” cannot be used" in opened(session, "External validation").text


def test_a_question_about_the_second_file_can_be_answered():
    text = simulated(1, 30).to_csv(index=False) + "1,2,p,0,extra\n" + "1,2,p,0\n"
    session = opened(Session(workspace_of(simulated(0), "y ~ a"), "roc"), "External validation")
    session.widget("file_uploader", "Second file").upload("later.csv", text.encode())
    assert "has 5 cells where the table has 4" in opened(session, "External validation").text
    session.widget("button", "Leave").click()
    assert "“later.csv” has 31 rows" in opened(session, "External validation").text
