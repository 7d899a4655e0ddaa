"""A script for a likelihood with several maxima reaches the one that the app reports."""

import shutil

import pytest

from core import fit
from core.export.code import script
from tests.export.code.running import run_python, run_r
from tests.support import DATA, needs_r, table


@pytest.fixture
def model(tmp_path):
    shutil.copy(DATA / "faults/firth_default.csv", tmp_path)
    return fit(table("faults/firth_default"), "y ~ x + w")


def test_python(model, tmp_path):
    found = run_python(script("python", model.assessment), tmp_path)
    assert list(found["estimates"]) == pytest.approx(model.estimates, rel=1e-5)


@needs_r
def test_r(model, tmp_path):
    (tmp_path / "analysis.R").write_text(script("r", model.assessment), "utf-8")
    (found,) = run_r([tmp_path])
    if found.get("absent") == [True]:
        pytest.skip(found["error"][0])
    assert found["estimates"] == pytest.approx(model.estimates, rel=1e-5)
