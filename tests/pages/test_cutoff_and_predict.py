"""The Cutoff and Predict pages, less their live pictures."""

from dataclasses import replace

import numpy as np

from core.evaluate.decision import Decision, TypedValue
from core.model.specifying import specify
from core.samples import open_sample
from core.table.table import Table
from core.workspace.edits import correct_cell
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.pages.tabs import on_tab
from tests.support import simulated


def test_the_real_prevalence_changes_every_model():
    session = on_tab(open_sample("spam"), "cutoff", "Real prevalence")
    for typed, kept in ((2, 0.02), (150, 0.02), (None, None)):
        session.widget("number_input", "Real prevalence").set_value(typed)
        session.app.session_state["cutoff tabs"] = "Real prevalence"
        session.run()
        assert [model.spec.prevalence for model in session.workspace.models] == [kept, kept]
        assert ("between 0% and 100%" in session.text) == (typed == 150)


def test_the_misclassified_rows_are_those_of_the_matrix():
    session = on_tab(open_sample("diabetes"), "cutoff", "Misclassified rows")
    assert session.app.dataframe[0].value["Mistake"].value_counts().to_dict() == {
        "False negative": 33,
        "False positive": 21,
    }


def test_typed_cases_live_in_the_workspace():
    case = (TypedValue("x1", 20.0), TypedValue("x2", 30.0))
    session = Session(replace(open_sample("mortgage"), decision=Decision(cases=(case,))), "predict")
    assert "21.0%" in session.text
    session.widget("button", "Add a case").click()
    assert session.run().workspace.decision.cases == (case, case)
    session.widget("button", "Remove").click()
    assert session.run().workspace.decision.cases == (case,)


def test_rows_without_an_outcome_can_be_scored():
    frame = simulated(1)
    data = Table.from_frame(frame.assign(y=frame.y.mask(frame.index % 50 == 0)))
    workspace = Workspace(data, outcome="y", event="1").add_model(specify(data, "y ~ a")[0])
    workspace = correct_cell(workspace, "a", 50, "7.25")
    shown = on_tab(workspace, "predict", "Score the 4 rows without an outcome").app.dataframe[0].value
    assert np.array_equal(shown["a"], frame.a.mask(frame.index == 50, 7.25)[::50])
    assert shown["probability"].notna().all()


def test_long_texts_do_not_swell_what_the_browser_gets():
    frame = simulated(1, 3000).assign(note=lambda frame: [f"{row} {'word ' * 600}" for row in frame.index])
    data = Table.from_frame(frame)
    workspace = Workspace(data, outcome="y", event="1").add_model(specify(data, "y ~ a")[0])
    shown = on_tab(workspace, "cutoff", "Misclassified rows").app.dataframe[0]
    assert len(shown.value) > 50
    assert shown.proto.ByteSize() < 500_000


def test_each_prediction_names_its_own_confidence_level():
    workspace = open_sample("mortgage")
    workspace = workspace.add_model(replace(workspace.active.spec, confidence=0.9))
    text = Session(workspace, "predict").text
    assert "90%" in text
    assert "95%" in text
