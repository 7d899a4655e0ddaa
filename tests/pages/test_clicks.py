"""What the server makes of edits that arrive together, twice or late."""

from dataclasses import replace

import pytest
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.prepare.columns import Rename
from core.table.split import RandomSplit
from core.workspace.edits import add_step
from core.workspace.workspace import Workspace
from tests.pages.long_work import two_models
from tests.pages.session import Session


def sent(session):
    """What a browser would send now. AppTest has no public way to keep it for later."""
    return session.app._tree.get_widget_states()


def arrive(session, message):
    session.app._run(message)
    assert not session.app.exception
    return session.workspace


def formulas(workspace):
    return [model.formula for model in workspace.models]


@pytest.fixture
def session():
    return Session(two_models(), "model")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Duplicate", ["y ~ b", "y ~ a", "y ~ a"]),
        ("New", ["y ~ b", "y ~ a", "y ~ 1"]),
        ("Delete", ["y ~ b"]),
    ],
)
def test_typed_text_and_a_click_in_one_message_both_count_text_first(session, label, expected):
    session.widget("button", label).click()
    session.widget("text_input", "Formula").set_value("y ~ a")
    assert formulas(session.run().workspace) == expected


def test_two_boxes_typed_in_one_message_both_count(session):
    session.widget("text_input", "Name").set_value("Short")
    session.widget("text_input", "Formula").set_value("y ~ a")
    model = session.run().workspace.active
    assert (model.name, model.formula) == ("Short", "y ~ a")


def test_a_value_that_comes_back_with_a_poll_is_no_edit(session):
    session.widget("multiselect", "Predictors").unselect("a")
    message = sent(session)  # with the old formula, as is every poll until the answer is drawn
    for _ in range(3):
        assert formulas(arrive(session, message)) == ["y ~ b", "y ~ b + g"]


def test_a_click_that_comes_twice_deletes_one_model(session):
    session.widget("button", "Delete").click()
    message = sent(session)
    for _ in range(2):
        assert formulas(arrive(session, message)) == ["y ~ b"]


def test_a_menu_opened_before_the_last_drop_is_drawn_drops_from_the_new_model(session):
    session.widget("menu_button", "Drop a term").click("g")
    late = sent(session)
    session.widget("menu_button", "Drop a term").click("a")
    session.run()
    assert formulas(arrive(session, late))[-2:] == ["y ~ b + g", "y ~ b"]


def test_an_edit_is_made_whole_though_a_newer_run_is_waiting(session, monkeypatch):
    real = Workspace.delete_model

    def interrupted(workspace, model_id):
        get_script_run_ctx().script_requests.request_stop()
        return real(workspace, model_id)

    monkeypatch.setattr(Workspace, "delete_model", interrupted)
    session.widget("button", "Delete").click()
    assert formulas(session.run().workspace) == ["y ~ b"]


def test_two_removals_at_once_take_the_steps_that_were_clicked():
    steps = [Rename(name, name.upper()) for name in "abg"]
    workspace = two_models()
    for step in steps:
        workspace = add_step(workspace, step)
    session = Session(workspace)
    session.app.session_state["data tabs 0"] = "Prepare"
    for button in [one for one in session.run().app.button if one.label == "Remove"][:2]:
        button.click()
    assert session.run().workspace.steps == (steps[2],)


def test_two_settings_of_the_split_changed_at_once_both_count():
    session = Session(two_models())
    session.widget("number_input", "Training share").set_value(60)
    session.widget("number_input", "Seed").set_value(9)
    assert session.run().workspace.split == replace(RandomSplit(), share=0.6, seed=9)
