"""`predict --out` as a scheduler runs it."""

import errno
import os

import pandas as pd
import pytest

from logitlab.cli import run
from tests.evaluate.batches import MOVED, NEW, OLD, saved, written


@pytest.fixture
def job(tmp_path):
    project = saved(tmp_path, OLD, "y ~ a + g")
    return lambda rows, *flags: run(
        [
            "predict",
            str(project),
            "--new",
            str(written(tmp_path, rows)),
            "--out",
            str(tmp_path / "out.csv"),
            *flags,
        ]
    )


def test_only_the_checks_asked_for_fail_and_the_scores_are_still_written(job, tmp_path, capsys):
    gap = NEW.assign(a=NEW.a.mask(NEW.index == 4))
    assert job(NEW, "--fail-on", "drift", "unscored") == 0
    assert [job(MOVED), job(MOVED, "--fail-on", "unscored"), job(gap, "--fail-on", "drift")] == [0, 0, 0]
    assert not capsys.readouterr().err
    assert job(gap, "--fail-on", "unscored") == 3
    assert "In case 5, “a” is missing" in capsys.readouterr().err
    assert job(MOVED.head(200), "--fail-on", "drift", "--fail-on", "unscored") == 3
    assert "differ from the fitted rows" in capsys.readouterr().err
    assert len(pd.read_csv(tmp_path / "out.csv")) == 200


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(job, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    job(NEW)
    before, files = (tmp_path / "out.csv").read_bytes(), set(tmp_path.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    assert job(MOVED) == 2
    assert "No space left" in capsys.readouterr().err
    assert ((tmp_path / "out.csv").read_bytes(), set(tmp_path.iterdir())) == (before, files)


@pytest.mark.skipif(os.name == "nt", reason="Links and permissions are POSIX's.")
def test_a_link_and_the_permissions_stay(job, tmp_path):
    (real := tmp_path / "real.csv").touch()
    real.chmod(0o660)
    (tmp_path / "out.csv").symlink_to(real)
    job(NEW)
    assert (len(pd.read_csv(real)), real.stat().st_mode & 0o777) == (len(NEW), 0o660)
