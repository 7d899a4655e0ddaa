"""A slow change to the work waits beside the page, and changes nothing until it is done."""

import subprocess
import sys
from dataclasses import replace

import pytest
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.prepare.columns import Rename
from core.workspace.edits import add_step
from tests.pages.long_work import EVENTUALLY, click, edit, labels, two_models
from tests.pages.session import Session
from tests.support import ROOT

RENAME = Rename("a", "alpha")


@pytest.fixture
def undoing(slowed):
    """A session whose click on "Undo the last" is being worked on."""
    slow = slowed("core.workspace.edits._removed")
    session = Session(add_step(two_models(), RENAME))
    session.app.session_state["data tabs 0"] = "Prepare"
    session.run().widget("button", "Undo the last").click()
    session.app.session_state["data tabs 0"] = "Prepare"
    return session.run(), slow


def test_other_pages_work_meanwhile_and_the_change_then_arrives(undoing):
    session, slow = undoing
    assert "Changing the table" in session.go("model").text
    assert "alpha" in session.text
    slow.go.set()
    assert session.run().workspace.steps == ()
    assert "Cancel" not in labels(session)
    assert "Undo" in labels(session)


def test_cancelling_stops_it_and_changes_nothing(undoing):
    session, slow = undoing
    click(session, "Cancel", "data")
    assert slow.stopped.wait(EVENTUALLY)
    assert session.workspace.steps == (RENAME,)
    assert "Changing the table" not in session.text


def test_an_edit_made_meanwhile_is_kept(undoing):
    session, slow = undoing
    edit(session, lambda now: replace(now, cutoff=0.2))
    slow.go.set()
    assert (session.run().workspace.steps, session.workspace.cutoff) == ((), 0.2)


def test_a_second_click_on_its_button_does_nothing(undoing):
    session, slow = undoing
    session.app.session_state["data tabs 0"] = "Prepare"
    assert "Changing the table" in click(session, "Undo the last", "data").text
    slow.go.set()
    assert session.run().workspace.steps == ()
    assert slow.calls == 1


def test_opening_a_table_can_be_cancelled(slowed):
    slow = slowed("core.learn.homework.open_sample")
    session = click(Session(), "Diabetes", "data")
    assert "Opening the sample" in session.text
    click(session, "Cancel", "data")
    assert slow.stopped.wait(EVENTUALLY)
    assert "workspace" not in session.app.session_state


def test_the_first_page_needs_no_table_library():
    script = "import sys, ui.shell; print(*{'pandas', 'pyarrow', 'scipy'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip()


def test_a_click_outlasts_a_rerun_while_the_libraries_load(monkeypatch):
    session = Session()
    with monkeypatch.context() as patch:
        patch.setattr(
            "ui.runtime.libraries.load_app", lambda: get_script_run_ctx().script_requests.request_stop()
        )
        session.widget("button", "Diabetes").click()
        session.run()
    assert "workspace" not in session.app.session_state
    assert len(session.run().workspace.table) == 768


def test_cells_pasted_meanwhile_take_the_place_of_what_was_opening(slowed):
    slow = slowed("core.learn.homework.open_sample")
    session = click(Session(), "Diabetes", "data")
    session.widget("text_area", "Cells").set_value("x,y\n1,0\n2,1\n3,0")
    click(session, "Read these cells", "data")
    assert slow.stopped.wait(EVENTUALLY)
    slow.go.set()
    assert session.run().workspace.table.name == "Pasted cells"


def test_a_lesson_link_gets_its_sample_however_slowly_that_opens(slowed):
    session, slow = Session(page="learn"), slowed("core.learn.homework.open_sample")
    session.app.query_params["sample"] = "diabetes"
    assert "Opening the sample" in session.run().text
    slow.go.set()
    assert session.run().widget("selectbox", "Data").value.startswith("My data")
