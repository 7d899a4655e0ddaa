"""The host's quota refuses new tables, and never costs anyone what is saved."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.table.table import Table
from core.workspace.allowances import CACHE_VARIABLE, QUOTA_VARIABLE
from core.workspace.storage import records
from core.workspace.storage.autosave import Autosave
from core.workspace.storage.store import remove_version, store_for, versions_in
from core.workspace.workspace import Workspace
from logitlab.cli import run
from tests.pages.session import Session
from tests.storage.tabs import change, cutoffs, kept


@pytest.fixture
def store(work_folder, monkeypatch):
    monkeypatch.setenv(QUOTA_VARIABLE, "0.1")
    return store_for("ab" * 32)


def noise(kilobytes):
    """It does not compress, so its file is at least this size, and under a third more."""
    return Table.from_frame(pd.DataFrame({"x": np.random.default_rng(1).normal(size=kilobytes * 125)}))


def on_disk(store):
    return {path: path.read_bytes() for path in store.glob("*/*")}


def test_work_past_it_is_refused_until_there_is_room_and_other_browsers_have_their_own(store):
    first = kept(store, Workspace(noise(55)))
    before = on_disk(store)
    second = kept(store, Workspace(noise(55), cutoff=0.2))
    assert (second.is_saved, on_disk(store)) == (False, before)
    assert "this server's 0.1 MB" in second.failure
    assert Autosave.resuming(store, second.bookmark).workspace is second.workspace
    assert kept(store_for("cd" * 32), second.workspace).is_saved

    remove_version(first.version)
    second.save()
    assert (second.failure, cutoffs(store)) == ("", [0.2])


def test_a_refused_change_leaves_the_last_version_whole_and_is_not_written_again(store, monkeypatch):
    autosave = kept(store, Workspace(noise(55)))
    before = on_disk(store)
    change(autosave, external=noise(55))
    monkeypatch.setattr(records, "write_cells", None)
    change(autosave, cutoff=0.2)
    assert (autosave.over_quota, on_disk(store), cutoffs(store)) == (True, before, [0.5])


def test_a_lowered_quota_takes_nothing_and_saved_work_can_still_be_edited(store, monkeypatch):
    autosave = kept(store, Workspace(noise(55)))
    monkeypatch.setenv(QUOTA_VARIABLE, "0.001")
    change(autosave, cutoff=0.2)
    assert (autosave.is_saved, cutoffs(store)) == (True, [0.2])


@pytest.mark.parametrize("second_tab", [False, True])
def test_a_table_may_take_the_room_of_the_one_it_replaces_unless_that_must_stay(store, second_tab):
    autosave = kept(store, Workspace(noise(1), external=noise(55)))
    other = Autosave.resuming(store, None)
    other.is_watched = lambda: second_tab
    change(autosave, external=noise(56))
    assert autosave.is_saved != second_tab
    assert sum(map(len, on_disk(store).values())) <= 100_000
    assert [len(one.load().external) for one in versions_in(store)] == [(55 if second_tab else 56) * 125]


def test_a_visitor_past_it_is_told_and_can_download_the_project(store, monkeypatch):
    monkeypatch.setattr("ui.runtime.state._SAVING_PATIENCE", None)
    session = Session(page="data")
    autosave = kept(store, replace(Workspace(noise(150)), cutoff=0.2))
    for key, value in {"store": store, "autosave": autosave, "workspace": autosave.workspace}.items():
        session.app.session_state[key] = value
    assert "past this server's 0.1 MB" in session.run().text
    assert "Delete some recent work and try again, or download the project" in session.text
    session.app.session_state["data tabs 0"] = "Save the project"
    session.run().widget("button", "Download the project").click()
    session.app.session_state["data tabs 0"] = "Save the project"
    assert "Download the project" in [one.proto.label for one in session.run().app.get("download_button")]


@pytest.mark.parametrize("said", ["0", "-1", "nan", "inf", "5GB"])
@pytest.mark.parametrize(("flag", "variable"), [("--quota", QUOTA_VARIABLE), ("--cache", CACHE_VARIABLE)])
def test_a_slip_stops_the_launch(monkeypatch, capsys, flag, variable, said):
    monkeypatch.setattr("logitlab.launcher.serve", pytest.fail)
    assert run([f"{flag}={said}"]) == 2
    assert f"{flag} takes a number of megabytes" in capsys.readouterr().err
    monkeypatch.setenv(variable, said)
    assert run([]) == 2
    assert f"{variable} takes" in capsys.readouterr().err
