"""Exported code repeats a workspace's joins and appends."""

import gzip
import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.export.code import script
from core.prepare.computed import parse_computed
from core.table.combining import asked_join
from core.table.reading import ReadOptions, read_bytes
from core.workspace.additions import add_table
from core.workspace.edits import add_step
from tests.export.code.databases import each_database
from tests.export.code.running import assert_same, probabilities, run_python, run_r
from tests.support import needs_r, zipped
from tests.workspace.loans import (
    FIRST,
    FORMULA,
    LATER,
    LOANS,
    PEOPLE,
    appended,
    csv,
    joined,
    modelled,
    opened,
    scored,
    with_keys_mended,
)
from tests.workspace.support import assessed


def _scenarios():
    """The files, and how they are put together."""
    days = pd.date_range("2020-01-01", periods=20).strftime("%Y-%m-%d")
    rates = pd.MultiIndex.from_product([days, ["p", "q", "r"]], names=["the day", "g"]).to_frame(index=False)
    homes = pd.DataFrame({"home": ["own", "rent"], "age": [1.0, 2.5], "band": ["x", "y"]})
    return {
        "plain": ({"loans": FIRST, "later": LATER, "people": PEOPLE}, lambda w: joined(appended(w)), FORMULA),
        "loose": (
            {"loans": LOANS.assign(id=pd.to_numeric(LOANS.id)), "people": PEOPLE},
            lambda w: joined(w, rule="loose"),
            FORMULA,
        ),
        "brought": (
            {
                "loans": FIRST,
                "later": (own := LATER.assign(age=np.tile([44.0, np.nan], 50))),
                "people": PEOPLE,
            },
            lambda w: appended(joined(w), own),
            FORMULA,
        ),
        "two keys": (
            {
                "loans": LOANS.assign(day=np.tile(days, 15)),
                "rates": (rates := rates.assign(rate=range(60))[3:]),
            },
            lambda w: joined(w, rates, ("day=the day", "g"), name="rates.csv"),
            "y ~ a + rate",
        ),
        "chained": (
            {"loans": LOANS, "people": PEOPLE, "homes": homes},
            lambda w: joined(joined(w), homes, ("home",), name="homes.csv"),
            "y ~ age + age_homes",
        ),
    }


SCENARIOS = _scenarios()


@cache
def assessment_of(scenario):
    files, build, formula = SCENARIOS[scenario]
    return assessed(modelled(build(opened(files["loans"])), formula))


def folder_of(scenario, parent):
    (folder := parent / scenario).mkdir()
    for name, frame in SCENARIOS[scenario][0].items():
        (folder / f"{name}.csv").write_bytes(csv(frame))
    return folder


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_python_script_gives_the_same_numbers(scenario, tmp_path):
    assessment = assessment_of(scenario)
    assert_same(run_python(script("python", assessment), folder_of(scenario, tmp_path)), assessment)


@needs_r
def test_the_r_script_gives_the_same_numbers(tmp_path, subtests):
    folders = [folder_of(scenario, tmp_path) for scenario in SCENARIOS]
    for folder in folders:
        (folder / "analysis.R").write_text(script("r", assessment_of(folder.name)), "utf-8")
    for scenario, found in zip(SCENARIOS, run_r(folders), strict=True):
        with subtests.test(scenario):
            assert "error" not in found, found["error"]
            assert_same(found, assessment_of(scenario))


@each_database
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_query_joins_the_tables_and_adds_no_row(scenario, database):
    others, assessment = dict(SCENARIOS[scenario][0]), assessment_of(scenario)
    data = pd.concat([others.pop("loans"), others.pop("later", None)], ignore_index=True)
    if "people" in others:  # since the fit, a person that no loan names has come in twice
        others["people"] = pd.concat([PEOPLE, PEOPLE[:2].assign(id="09999")])
    found = database(script("sql", assessment), data, others=others)
    wanted = probabilities(assessment.model.predict_prepared(assessment.model.table.frame)).ravel()
    assert list(found.columns) == [*data.columns, "probability"]
    np.testing.assert_allclose(found.probability.astype(float), wanted, 0, 1e-9)


def test_scripts_correct_a_key_before_they_join(tmp_path):
    assessment = assessed(with_keys_mended()[0])
    for name, frame in {"loans.csv": LOANS, "people.csv": PEOPLE}.items():
        (tmp_path / name).write_bytes(csv(frame))
    assert_same(run_python(script("python", assessment), tmp_path), assessment)
    if shutil.which("Rscript"):
        (tmp_path / "analysis.R").write_text(script("r", assessment), "utf-8")
        assert_same(run_r([tmp_path])[0], assessment)


@each_database
@pytest.mark.parametrize("made", ["paste(home, g)", 'ifelse(a > 0, home, "none")', 'home == "own"'])
def test_the_query_computes_from_a_level_in_other_capitals(made, database):
    workspace = joined(opened())
    workspace = add_step(workspace, parse_computed(f"made = {made}", workspace.table.frame))
    workspace = modelled(workspace, "y ~ made")
    loud = LOANS.assign(g=LOANS.g.astype(str).str.upper())
    people = PEOPLE.assign(home=PEOPLE.home.str.title())
    found = database(script("sql", assessed(workspace)), loud, others={"people": people})
    np.testing.assert_allclose(found.probability.astype(float), scored(workspace, LOANS)[0], 0, 1e-9)


def test_a_packed_file_lends_its_bare_name():
    data = csv(PEOPLE.assign(a=PEOPLE.age))
    archive = zipped({"2024/people.csv": data, "other.csv": data})
    for other in (
        read_bytes(gzip.compress(data), "people.csv.gz"),
        read_bytes(archive, "all.zip", ReadOptions(sheet="2024/people.csv")),
    ):
        workspace = add_table(first := opened(), asked_join(first.source, other, ["id"], None))
        assert 'FROM "people" AS' in script("sql", assessed(modelled(workspace, "y ~ a_people")))
