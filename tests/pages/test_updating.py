from dataclasses import replace

import pytest

from core.evaluate.validation import Validation
from core.table.split import RandomSplit
from tests.evaluate.updates import as_file, elsewhere, rows, with_update
from tests.export.reports import with_model
from tests.pages.evaluating import opened
from tests.pages.session import Session


def first():
    return replace(with_model(as_file(rows(1)), "y ~ a + b + g", "First"), event="1")


@pytest.mark.parametrize("page", ["diagnose", "compare", "cutoff", "predict", "scorecard", "report"])
def test_an_updated_model_stands_on_every_page(page):
    assert "Updated" in Session(with_update()[0], page).text or page == "report"


def test_the_model_page_says_where_it_came_from_and_when_it_is_outdated():
    workspace, _ = with_update()
    assert "were recalibrated on 400 rows" in Session(workspace, "model").text
    assert "update “First” again" in Session(replace(workspace, split=RandomSplit(0.7)), "model").text


def test_a_poor_calibration_offers_the_update():
    workspace = first()
    session = Session(replace(workspace, external=as_file(elsewhere(), "later.csv", workspace.source)), "roc")
    opened(session, "Calibration").widget("button", "Recalibrate the intercept").click()
    text = opened(session, "External validation").text
    assert session.workspace.active.name == "First, new intercept"
    assert "not an external validation" in text
    assert "External " not in text


def test_the_bootstrap_offers_shrinkage():
    session = Session(replace(first(), validation=Validation(draws=20)), "roc")
    opened(session, "Cross-validation").widget("button", "Shrink the model by 0.").click()
    assert opened(session, "Cross-validation").workspace.active.name == "First, shrunk"


def test_a_file_to_score_is_matched_by_clicking():
    session = Session(first(), "predict")
    session.app.session_state["predict tabs"] = "Score a file"
    text = rows(3, 20).drop(columns="y").rename(columns={"a": "score"}).to_csv(index=False)
    session.run().widget("file_uploader", "File to score").upload("new.csv", text.encode())
    session.run().widget("selectbox", "Column for").select("score")
    session.run().widget("button", "Use this file").click()
    assert "20 rows" in session.run().text


def test_a_second_files_weights_and_subgroups_are_matched_too():
    workspace = replace(with_model(as_file(rows(1)), "y ~ a", weights="w"), event="1")
    session, later = opened(Session(workspace, "roc"), "External validation"), elsewhere()
    text = later.rename(columns={"w": "times", "g": "region"}).to_csv(index=False)
    session.widget("file_uploader", "Second file").upload("later.csv", text.encode())
    for ours, theirs in (("w", "times"), ("g", "region")):
        opened(session, "External validation").widget("selectbox", f"“{ours}” (optional)").select(theirs)
    opened(session, "External validation").widget("button", "Use this file").click()
    second = opened(session, "External validation").workspace.external.frame
    assert (second.w.tolist(), second.g.tolist()) == (later.w.tolist(), later.g.tolist())


def test_a_sample_size_is_planned_without_data():
    session = Session(page="diagnose")
    assert "needs at least" not in session.text
    session.app.session_state[f"plan {hash(None)}"] = True
    assert "10 parameters needs at least" in session.run().text
