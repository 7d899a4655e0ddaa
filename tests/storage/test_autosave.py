import errno
import os
import stat
import subprocess
import sys

import pytest

from core.errors import InputError
from core.samples import open_sample
from core.workspace.storage import store as stores
from core.workspace.storage.autosave import Autosave, forget_store
from core.workspace.storage.handover import claim, offer
from core.workspace.storage.store import store_for, versions_in
from tests.storage.everything import assert_same, clinic
from tests.storage.tabs import change, cutoffs, kept
from tests.support import ROOT, table

TOKEN = "ab" * 32


@pytest.fixture
def store(work_folder):
    return store_for(TOKEN)


def test_work_comes_back_to_its_own_browser_only(store):
    autosave = kept(store, clinic())
    assert_same(autosave.workspace, Autosave.resuming(store, None).workspace)
    assert Autosave.resuming(store_for("cd" * 32), autosave.bookmark) is None
    assert TOKEN[:8] not in str(store)
    assert [store_for(token) for token in (None, "", "../x", TOKEN + "\n", 7)] == [None] * 5


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's data folder private by itself")
def test_only_the_user_can_read_it(store, work_folder):
    kept(store)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (work_folder, *work_folder.rglob("*"))}
    assert modes == {0o700, 0o600}


def test_a_table_is_written_once_and_goes_with_its_last_use(store):
    autosave = kept(store)
    (cells,) = store.rglob("*.parquet")
    written = cells.stat()
    change(autosave, external=table("mortgage"))
    change(autosave, external=None, cutoff=0.2)
    autosave.leave()
    change(Autosave.resuming(store, autosave.bookmark), cutoff=0.3)
    assert list(store.rglob("*.parquet")) == [cells]
    assert (cells.stat().st_ino, cells.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert cutoffs(store) == [0.3]


def test_two_tabs_each_keep_their_own(store):
    first = kept(store)
    second = Autosave.resuming(store, None)
    change(second, cutoff=0.7)
    assert cutoffs(store) == [0.5, 0.7]
    change(first, cutoff=0.3)
    assert cutoffs(store) == [0.3, 0.7]
    assert [Autosave.resuming(store, tab.bookmark).workspace.cutoff for tab in (first, second)] == [0.3, 0.7]


def test_a_tab_that_was_asleep_loses_nothing(store):
    first = kept(store)
    first.is_watched = lambda: False
    change(Autosave.resuming(store, None), source=table("mortgage"), cutoff=0.7)
    change(first, cutoff=0.3)
    assert cutoffs(store) == [0.3, 0.7]


def test_a_deletion_in_the_middle_of_another_tabs_save_loses_nothing(store, monkeypatch):
    autosave, sync = kept(store), os.fsync

    def delete_meanwhile(handle):
        monkeypatch.setattr(stores.os, "fsync", sync)
        stores.remove_version(autosave.version)

    monkeypatch.setattr(stores.os, "fsync", delete_meanwhile)
    change(autosave, cutoff=0.2, external=table("mortgage"))
    assert cutoffs(store) == [0.2]


def test_only_untouched_samples_are_dropped(store):
    change(touched := kept(store, sample=True), cutoff=0.2)
    touched.leave()
    for _ in range(3):
        kept(store, sample=True).is_watched = lambda: False  # the tab is closed
    assert cutoffs(store) == [0.2, 0.5]
    Autosave.resuming(store, None).leave()
    assert cutoffs(store) == [0.2]
    assert len(list(store.iterdir())) == 1


def test_a_full_disk_keeps_the_old_version_and_the_work(store, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    autosave = kept(store)
    with monkeypatch.context() as patch:
        patch.setattr(stores.os, "fsync", full)
        change(autosave, cutoff=0.2)
    assert (autosave.failure, cutoffs(store), list(store.rglob("*.part"))) == ("the disk is full", [0.5], [])
    assert Autosave.resuming(store, autosave.bookmark).workspace.cutoff == 0.2
    autosave.save()
    assert (autosave.failure, cutoffs(store)) == ("", [0.2])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_no_failure_to_save_is_silent(store, monkeypatch):
    def exhausted(_):
        raise MemoryError

    autosave = kept(store)
    monkeypatch.setattr(stores.os, "fsync", exhausted)
    change(autosave, cutoff=0.2)
    assert (autosave.failure, cutoffs(store)) == ("memory ran out", [0.5])


def test_a_kill_in_the_middle_of_a_write_loses_nothing(store):
    change(kept(store), cutoff=0.2)
    script = f"""
import dataclasses, os
from core.workspace.storage import autosave, store
def cut_short(handle):
    os.ftruncate(handle, 50)
    os._exit(9)
os.fsync = cut_short
tab = autosave.Autosave.resuming(store.store_for({TOKEN!r}), None)
tab.workspace = dataclasses.replace(tab.workspace, cutoff=0.9)
tab.save()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 9
    (leftover,) = store.rglob("*.part")
    assert cutoffs(store) == [0.2]
    os.utime(leftover, (0, 0))
    for version in versions_in(store):
        stores.remove_version(version)
    assert list(store.iterdir()) == []


def test_work_is_listed_without_the_table_libraries(store):
    kept(store)
    script = f"""
import sys
from core.workspace.storage import autosave, handover, store
(version,) = store.versions_in(store.store_for({TOKEN!r}))
print(version.summary.rows, *{{"numpy", "pandas", "pyarrow"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).split() == [b"30"]


def test_damaged_work_is_named_and_left_alone(store):
    kept(store)
    next(store.rglob("*.parquet")).write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"Cannot reopen.*its data cannot be read"):
        Autosave.resuming(store, None)
    assert len(versions_in(store)) == 1


def test_forgetting_stops_every_tab_of_that_browser_alone(store):
    mine, theirs = kept(store), kept(store_for("cd" * 32))
    forget_store(store)
    change(mine, cutoff=0.2)
    assert not store.exists()
    assert theirs.is_saved


def test_the_launchers_code_works_once():
    code = offer(workspace := open_sample("mortgage"))
    with pytest.raises(InputError):
        claim(code[:-1])
    assert claim(code) is workspace
    with pytest.raises(InputError, match="only once"):
        claim(code)


def test_a_new_tab_gets_the_work_last_opened(store):
    change(earlier := kept(store), cutoff=0.2)
    change(kept(store), cutoff=0.3)
    Autosave.reopening(earlier.version)
    assert Autosave.resuming(store, None).workspace.cutoff == 0.2


BREAKAGES = {
    "empty": ("*.json", lambda data: b""),
    "zeroed": ("*.json", lambda data: bytes(len(data))),
    "cut in the summary": ("*.json", lambda data: data[:30]),
    "cut after the summary": ("*.json", lambda data: data[:-30]),
    "other JSON": ("*.json", lambda data: b"[1, 2]"),
    "a wrong summary": ("*.json", lambda data: data.replace(b'"rows": 30', b'"rows": "many"')),
    "a table cut short": ("*.parquet", lambda data: data[:-30]),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_version_is_named_and_is_deleted_with_its_table(store, logitlab, breakage):
    pattern, broken = BREAKAGES[breakage]
    sound = kept(store)
    (path,) = kept(store).version.path.parent.glob(pattern)
    path.write_bytes(broken(path.read_bytes()))
    with pytest.raises(InputError, match="It is damaged"):
        Autosave.resuming(store, None)
    (listed,) = (work for work in logitlab("recent")["work"] if work["damaged"])
    assert "damaged" in listed["holds"]
    logitlab("recent", "--delete", listed["id"])
    assert list(store.iterdir()) == [sound.version.path.parent]
