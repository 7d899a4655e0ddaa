"""Exported code gives the app's coefficients, errors, intervals and probabilities."""

import shutil
from functools import cache

import pytest

from core.export.code import script
from tests.export.code.analyses import ANALYSES
from tests.export.code.databases import each_database
from tests.export.code.running import assert_query_scores, assert_same, run_python, run_r

each_analysis = pytest.mark.parametrize("name", ANALYSES)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """By name: the folder with the file, the table as read, and the assessment."""

    @cache
    def make(name):
        folder = tmp_path_factory.mktemp("code")
        return folder, *ANALYSES[name].run(folder)

    return make


@pytest.fixture(scope="module")
def found_by_r(made):
    if shutil.which("Rscript") is None:
        pytest.skip("R is not installed")
    for folder, _, assessment in map(made, ANALYSES):
        (folder / "analysis.R").write_text(script("r", assessment), "utf-8")
    return dict(zip(ANALYSES, run_r([made(name)[0] for name in ANALYSES]), strict=True))


@each_analysis
def test_python(made, name):
    folder, _, assessment = made(name)
    code = script("python", assessment)
    assert str(folder) not in code
    assert_same(run_python(code, folder), assessment)


@each_database
@each_analysis
def test_sql(made, name, database):
    _, source, assessment = made(name)
    stored = source.frame
    if name == "births and zones":  # its times are in UTC, which a server in another zone must be told
        stored = stored.assign(sent=stored["sent"].dt.tz_localize("UTC"))
    assert_query_scores(database, assessment, source, stored)


def test_r(made, found_by_r, subtests):
    """One test, so that R starts once however the tests are shared out."""
    for name, found in found_by_r.items():
        with subtests.test(name):
            if found.get("absent") == [True]:
                pytest.skip(found["error"][0])
            assert "error" not in found
            assert_same(found, made(name)[2])
