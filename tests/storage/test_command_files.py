"""The files that a command reads and writes."""

import shutil

import pytest

from tests.support import DATA

FIT = ("fit", DATA / "mortgage.csv", "--formula", "y ~ x1")


@pytest.mark.parametrize("flag", ["--external", "--append", "--join"])
def test_residuals_never_overwrite_a_file_that_is_read(logitlab, tmp_path, flag):
    shutil.copy(DATA / "mortgage.csv", other := tmp_path / "other.csv")
    assert "would overwrite" in logitlab(*FIT, flag, other, "--residuals", other)
    assert other.read_bytes() == (DATA / "mortgage.csv").read_bytes()
