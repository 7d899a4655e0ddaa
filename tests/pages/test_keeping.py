"""Undo, work that only memory holds, and projects without data."""

import errno
from dataclasses import replace

import pytest

from core.evaluate.decision import TypedValue
from core.predict.inputs import merged
from core.prepare.columns import Rename
from core.samples import open_sample
from core.workspace.edits import add_step, remove_step, with_corrected_file
from core.workspace.storage import store as stores
from core.workspace.storage.store import SAVING_VARIABLE, store_for, versions_in
from core.workspace.storage.strip_data import without_data
from core.workspace.undo import Deletion
from tests.pages.session import Session
from tests.storage.everything import clinic


def click(session, label):
    next(button for button in session.app.button if button.label == label).click()
    return session.run()


def test_deleted_models_come_back_in_their_places():
    start = open_sample("diabetes")
    session = Session(start, "model")
    for _ in start.models:
        click(session, "Delete")
    for _ in start.models:
        click(session, "Undo")
    assert (session.workspace.models, session.workspace.active) == (start.models, start.active)
    assert "Undo" not in [button.label for button in session.app.button]


def test_undo_keeps_what_was_done_since():
    start = open_sample("diabetes")
    gone = start.active
    deletion = Deletion.between(start, after := start.delete_model(gone.id))
    later = replace(after, cutoff=0.2).add_model(gone.spec, gone.name)
    undone = deletion.undone(later)
    assert (undone.cutoff, undone.active.spec, undone.active.id) == (0.2, gone.spec, gone.id)
    assert len({model.name for model in undone.models}) == len({model.colour for model in undone.models}) == 5


@pytest.mark.parametrize("at", range(5))
def test_a_removed_step_comes_back_with_its_models(at):
    start = clinic()
    deletion = Deletion.between(start, after := remove_step(start, at))
    assert start.steps[at].describe().rstrip(".") in deletion.describe()
    assert deletion.applies_to(later := replace(after, cutoff=0.2))
    assert deletion.undone(later) == replace(start, cutoff=0.2)
    assert not deletion.applies_to(add_step(after, Rename("name", "who")))


def test_with_saving_off_earlier_work_stays_in_memory(work_folder, monkeypatch):
    monkeypatch.setenv(SAVING_VARIABLE, "off")
    session = Session(start := clinic())
    for name in ("mortgage", "diabetes"):
        session.app.query_params["sample"] = name
        session.run()
    session.app.session_state["data tabs 2"] = "Open other data"
    assert "Saving is turned off" in session.run().text
    assert [button.label for button in session.app.button].count("Reopen") == 1
    session.app.session_state["data tabs 2"] = "Open other data"
    assert click(session, "Reopen").workspace is start
    assert not work_folder.exists()


def test_a_full_disk_is_said_and_the_work_stays(work_folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("ui.runtime.state._SAVING_PATIENCE", None)
    session = Session(page="model")
    session.app.session_state["store"] = store = store_for("ab" * 32)
    session.app.query_params["sample"] = "mortgage"
    with monkeypatch.context() as patch:
        patch.setattr(stores.os, "fsync", full)
        assert "because the disk is full" in click(session.run(), "Duplicate").text
    assert "not saved" not in click(session, "Try again").text
    assert [version.load().models for version in versions_in(store)] == [session.workspace.models]


def test_a_link_cannot_name_a_file():
    session = Session()
    session.app.query_params["open"] = __file__
    assert "works only once" in session.run().text
    assert "workspace" not in session.app.session_state


def test_a_project_without_data_predicts_as_the_full_one_does():
    full = clinic()
    bare = without_data(full)[0]
    inputs = merged(
        one for _, fit in bare.fits for one in fit.training.inputs
    )  # rounded, unlike the full one's
    decision = replace(full.decision, cases=(tuple(TypedValue(one.column, one.typical) for one in inputs),))
    full, session = replace(full, decision=decision), Session(replace(bare, decision=decision))
    assert "fitted to" in session.text
    assert session.go("predict").text == Session(full, "predict").text
    assert "a probability of" in session.text
    for page in ("explore", "model", "cutoff"):
        assert "without its data" in session.go(page).text
    assert "My data" not in str(session.go("learn").widget("selectbox", "Data").options)


def test_adding_the_data_brings_the_models_back():
    full = clinic()
    joined, notices = with_corrected_file(without_data(full)[0], full.source)
    assert (joined.has_data, joined.models, joined.table, notices) == (True, full.models, full.table, ())


def browser(store, page="data", **link):
    session = Session(page=page)
    session.app.session_state["store"] = store
    session.app.query_params.update(link)
    return session.run()


def labels(session):
    return [button.label for button in session.app.button]


@pytest.fixture
def store(work_folder, monkeypatch):
    monkeypatch.setattr("ui.runtime.state._SAVING_PATIENCE", None)
    return store_for("ab" * 32)


@pytest.mark.parametrize("options", [{}, {"models": "none", "seed": "7"}])
def test_a_second_click_on_a_homework_link_offers_to_resume(store, options):
    first = browser(store, "model", sample="mortgage", **options)
    assert "Resume it" not in labels(first)
    first.widget("text_input", "Formula").set_value("y ~ I(x1^2)")
    done = first.run().workspace
    assert "Resume it" not in labels(
        click(browser(store, "model", sample="mortgage", **options), "Start afresh")
    )
    assert "Resume it" not in labels(browser(store, "model", sample="diabetes"))
    again = click(browser(store, "model", sample="mortgage", **options), "Resume it")
    assert again.workspace.models == done.models
    assert "Resume it" not in labels(again)


def test_damaged_work_is_listed_and_can_be_deleted(store):
    click(browser(store, "model", sample="mortgage"), "Duplicate")
    next(store.rglob("*.json")).write_bytes(b"")
    session = browser(store)
    assert "damaged, and cannot be opened" in session.text
    assert session.widget("button", "Reopen").disabled
    assert "damaged" not in click(session, "Delete it for good").text
    assert list(store.iterdir()) == []
