import errno
import os
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

from core.errors import InputError
from core.samples import open_sample
from core.storage import shelf as shelves
from core.storage.handover import claim, offer
from core.storage.keeper import Keeper, forget_shelf
from core.storage.shelf import shelf_for, versions_on
from tests.storage.everything import assert_same, clinic
from tests.support import ROOT, table

TOKEN = "ab" * 32


@pytest.fixture
def shelf(work_folder):
    return shelf_for(TOKEN)


def kept(shelf, workspace=None, sample=False):
    keeper = Keeper(workspace or open_sample("mortgage"), sample)
    keeper.shelf = shelf
    keeper.save()
    return keeper


def change(keeper, **changes):
    keeper.workspace = replace(keeper.workspace, **changes)
    keeper.save()


def cutoffs(shelf):
    return sorted(version.load().cutoff for version in versions_on(shelf))


def test_work_comes_back_to_its_own_browser_only(shelf):
    keeper = kept(shelf, clinic())
    assert_same(keeper.workspace, Keeper.resuming(shelf, None).workspace)
    assert Keeper.resuming(shelf_for("cd" * 32), keeper.bookmark) is None
    assert TOKEN[:8] not in str(shelf)
    assert [shelf_for(token) for token in (None, "", "../x", TOKEN + "\n", 7)] == [None] * 5


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's data folder private by itself")
def test_only_the_user_can_read_it(shelf, work_folder):
    kept(shelf)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (work_folder, *work_folder.rglob("*"))}
    assert modes == {0o700, 0o600}


def test_a_table_is_written_once_and_goes_with_its_last_use(shelf):
    keeper = kept(shelf)
    (cells,) = shelf.rglob("*.parquet")
    written = cells.stat()
    change(keeper, external=table("mortgage"))
    change(keeper, external=None, cutoff=0.2)
    keeper.leave()
    change(Keeper.resuming(shelf, keeper.bookmark), cutoff=0.3)
    assert list(shelf.rglob("*.parquet")) == [cells]
    assert (cells.stat().st_ino, cells.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert cutoffs(shelf) == [0.3]


def test_two_tabs_each_keep_their_own(shelf):
    first = kept(shelf)
    second = Keeper.resuming(shelf, None)
    change(second, cutoff=0.7)
    assert cutoffs(shelf) == [0.5, 0.7]
    change(first, cutoff=0.3)
    assert cutoffs(shelf) == [0.3, 0.7]
    assert [Keeper.resuming(shelf, tab.bookmark).workspace.cutoff for tab in (first, second)] == [0.3, 0.7]


def test_a_tab_that_was_asleep_loses_nothing(shelf):
    first = kept(shelf)
    first.is_watched = lambda: False
    change(Keeper.resuming(shelf, None), source=table("mortgage"), cutoff=0.7)
    change(first, cutoff=0.3)
    assert cutoffs(shelf) == [0.3, 0.7]


def test_a_deletion_in_the_middle_of_another_tabs_save_loses_nothing(shelf, monkeypatch):
    keeper, sync = kept(shelf), os.fsync

    def delete_meanwhile(handle):
        monkeypatch.setattr(shelves.os, "fsync", sync)
        shelves.remove_version(keeper.version)

    monkeypatch.setattr(shelves.os, "fsync", delete_meanwhile)
    change(keeper, cutoff=0.2, external=table("mortgage"))
    assert cutoffs(shelf) == [0.2]


def test_only_untouched_samples_are_dropped(shelf):
    change(touched := kept(shelf, sample=True), cutoff=0.2)
    touched.leave()
    for _ in range(3):
        kept(shelf, sample=True).is_watched = lambda: False  # the tab is closed
    assert cutoffs(shelf) == [0.2, 0.5]
    Keeper.resuming(shelf, None).leave()
    assert cutoffs(shelf) == [0.2]
    assert len(list(shelf.iterdir())) == 1


def test_a_full_disk_keeps_the_old_version_and_the_work(shelf, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    keeper = kept(shelf)
    with monkeypatch.context() as patch:
        patch.setattr(shelves.os, "fsync", full)
        change(keeper, cutoff=0.2)
    assert (keeper.failure, cutoffs(shelf), list(shelf.rglob("*.part"))) == ("the disk is full", [0.5], [])
    assert Keeper.resuming(shelf, keeper.bookmark).workspace.cutoff == 0.2
    keeper.save()
    assert (keeper.failure, cutoffs(shelf)) == ("", [0.2])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_no_failure_to_save_is_silent(shelf, monkeypatch):
    def exhausted(_):
        raise MemoryError

    keeper = kept(shelf)
    monkeypatch.setattr(shelves.os, "fsync", exhausted)
    change(keeper, cutoff=0.2)
    assert (keeper.failure, cutoffs(shelf)) == ("memory ran out", [0.5])


def test_a_kill_in_the_middle_of_a_write_loses_nothing(shelf):
    change(kept(shelf), cutoff=0.2)
    script = f"""
import dataclasses, os
from core.storage import keeper, shelf
def cut_short(handle):
    os.ftruncate(handle, 50)
    os._exit(9)
os.fsync = cut_short
tab = keeper.Keeper.resuming(shelf.shelf_for({TOKEN!r}), None)
tab.workspace = dataclasses.replace(tab.workspace, cutoff=0.9)
tab.save()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 9
    (leftover,) = shelf.rglob("*.part")
    assert cutoffs(shelf) == [0.2]
    os.utime(leftover, (0, 0))
    for version in versions_on(shelf):
        shelves.remove_version(version)
    assert list(shelf.iterdir()) == []


def test_work_is_listed_without_the_table_libraries(shelf):
    kept(shelf)
    script = f"""
import sys
from core.storage import handover, keeper, shelf
(version,) = shelf.versions_on(shelf.shelf_for({TOKEN!r}))
print(version.summary.rows, *{{"numpy", "pandas", "pyarrow"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).split() == [b"30"]


def test_damaged_work_is_named_and_left_alone(shelf):
    kept(shelf)
    next(shelf.rglob("*.parquet")).write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"Cannot reopen.*its data cannot be read"):
        Keeper.resuming(shelf, None)
    assert len(versions_on(shelf)) == 1


def test_forgetting_stops_every_tab_of_that_browser_alone(shelf):
    mine, theirs = kept(shelf), kept(shelf_for("cd" * 32))
    forget_shelf(shelf)
    change(mine, cutoff=0.2)
    assert not shelf.exists()
    assert theirs.is_saved


def test_the_launchers_code_works_once():
    code = offer(workspace := open_sample("mortgage"))
    with pytest.raises(InputError):
        claim(code[:-1])
    assert claim(code) is workspace
    with pytest.raises(InputError, match="only once"):
        claim(code)
