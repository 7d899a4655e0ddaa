import shutil
import subprocess
import sys

import pandas as pd
import pytest

from core.evaluate.assessment import assess
from core.learn.lessons import LESSONS
from core.samples import FOLDER_VARIABLE, open_sample
from core.table.split import RandomSplit
from tests.pages.session import Session
from tests.support import DATA, ROOT


def visit(session, **query):
    session.app.query_params.update(query)
    return session.run()


def test_lessons_open_without_data_and_open_none():
    session = Session(page="learn")
    assert "Why not a line?" in session.text and "Exam results" in session.text
    assert "Mortgage approvals" in visit(session, lesson="roc").text
    assert "no lesson named" in visit(session, lesson="eighth").text
    assert "workspace" not in session.app.session_state


def test_the_empty_data_page_offers_the_lessons_without_loading_pandas():
    assert any("lesson" in link.proto.label for link in Session().app.main.get("page_link"))
    check = "import sys, ui.shell; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_every_lesson_takes_the_users_data_and_leaves_it_alone():
    workspace = open_sample("mortgage")
    session = Session(workspace, "learn")
    for name, lesson in LESSONS.items():
        text = visit(session, lesson=name, data="mine").text
        assert lesson.title in text and "Mortgage approvals: 30 rows" in text
    assert session.workspace is workspace


def test_unsuitable_data_offer_the_example():
    session = visit(Session(page="learn"), lesson="complexity", data="exam")
    assert "at least 10 rows" in session.text
    session.widget("button", "example").click()
    assert "Spam: 500 rows" in session.run().text


def test_a_published_model_is_typed_in_and_used_like_a_fitted_one():
    session = visit(Session(open_sample("exam"), "learn"), lesson="likelihood")
    session.widget("button", "published model").click()
    session.run().go("model")
    for label, typed in (("Intercept", "−3.185091"), ("hours", "0.01966156"), ("hours", "many")):
        session.widget("text_input", label).set_value(typed)
        session.run()
    assert "“many” is not a number" in session.text
    model = assess(session.workspace.table, session.workspace.active.spec).model
    found = model.predict(pd.DataFrame({"hours": [0, 50, 100, 150, 200]}))
    assert list(found.probability) == pytest.approx([0.03973, 0.09957, 0.22812, 0.44131, 0.67857], abs=5e-6)
    assert pd.isna(model.aic) and found.ci_low.isna().all()
    for page in ("predict", "cutoff", "roc", "compare"):
        bodies = [element.proto.body for element in session.go(page).app.main.get("html")]
        assert not any("ll-error" in body and "<style>" not in body for body in bodies)


def test_a_homework_link_opens_a_hosts_table_with_a_fixed_split(tmp_path, monkeypatch):
    shutil.copy(DATA / "diabetes.csv", tmp_path / "week3.csv")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    session = Session()
    assert session.widget("button", "week3")
    workspace = visit(
        session, sample="week3", seed="7", models="none", outcome="Outcome", event="0"
    ).workspace
    assert (workspace.outcome, workspace.event) == ("Outcome", "0")
    assert (workspace.table.name, workspace.split, workspace.models) == ("week3", RandomSplit(seed=7), ())
    assert not session.app.query_params
