"""The files that a command reads and writes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from core.table import reading
from tests.support import DATA

FIT = ("fit", DATA / "mortgage.csv", "--formula", "y ~ x1")


@pytest.mark.parametrize("flag", ["--external", "--append", "--join"])
def test_residuals_never_overwrite_a_file_that_is_read(logitlab, tmp_path, flag):
    shutil.copy(DATA / "mortgage.csv", other := tmp_path / "other.csv")
    assert "would overwrite" in logitlab(*FIT, flag, other, "--residuals", other)
    assert other.read_bytes() == (DATA / "mortgage.csv").read_bytes()


@pytest.mark.parametrize(
    "flags",
    [("--join", "--on", "x1", "--as-text", "region"), ("--external", "--update", "intercept")],
    ids=["join", "update"],
)
def test_each_file_is_read_once(logitlab, tmp_path, monkeypatch, flags):
    names, source_of = [], reading.source_of
    monkeypatch.setattr(
        reading, "source_of", lambda file, asked: names.append(asked.name) or source_of(file, asked)
    )
    rows = pd.read_csv(DATA / "mortgage.csv")
    rows = (
        rows[["x1"]].drop_duplicates().assign(region=1)
        if "--join" in flags
        else rows.assign(x1=rows.x1 + 0.01)
    )
    rows.to_csv(other := tmp_path / "other.csv", index=False)
    assert logitlab(*FIT, flags[0], other, *flags[1:])["n"] == 30
    assert names == ["mortgage.csv", "other.csv"]


def test_a_file_that_windows_holds_for_a_moment_is_still_written(logitlab, tmp_path, monkeypatch):
    in_use = PermissionError(13, "It is being used by another process")
    in_use.winerror = 32
    refusals, rename = [in_use, in_use], Path.replace

    def replace(draft, path):
        if refusals:
            raise refusals.pop()
        return rename(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    logitlab(*FIT, "--residuals", out := tmp_path / "out.csv")
    assert len(pd.read_csv(out)) == 30


def test_single_quotes_at_the_windows_prompt_are_explained(logitlab):
    assert "needs double quotes" in logitlab(*FIT[:-1], "'y", "~", "x1'")
    assert "needs double quotes" not in logitlab(*FIT, "--unknown")
