"""A cell corrected by hand: only that cell, only in that file, and never in what is shared without rows."""

import shutil
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.errors import InputError
from core.evaluate.assessment import assess
from core.export.code import script
from core.export.report.build import build_report
from core.export.report.formats import rendered
from core.model.specifying import specify
from core.prepare.bins import CutAt
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, correct_cell, undo_step, with_corrected_file
from core.workspace.storage.project import project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.code.running import assert_same, run_python, run_r
from tests.export.reports import study_of
from tests.support import simulated

FRAME = simulated(3, 120).round(3).assign(day=pd.date_range("2024-01-01", periods=120), name="Anon")
FRAME.loc[7, ["a", "g", "name"]] = [1750.25, "typo", "Zelda"]
START = Workspace(Table.from_frame(FRAME), outcome="y", event="1")


def with_model(workspace, formula="y ~ a + g + day"):
    return workspace.add_model(specify(workspace.table, formula)[0])


CORRECTED = with_model(correct_cell(correct_cell(START, "a", 7, "1.7525"), "g", 7, "q"))


def test_only_that_cell_changes_and_undo_is_exact():
    mended = FRAME.copy()
    mended.loc[7, ["a", "g"]] = [1.7525, "q"]
    pd.testing.assert_frame_equal(CORRECTED.table.frame, Table.from_frame(mended).frame)
    assert CORRECTED.steps[0].describe() == "Correct “a” in row 8 from “1750.25” to “1.7525”"
    assert undo_step(correct_cell(START, "day", 3, "")) == START


def test_correcting_again_replaces_the_step_and_the_files_value_removes_it():
    twice = correct_cell(add_step(correct_cell(START, "a", 7, "1"), Rename("a", "size")), "size", 7, "2")
    assert (len(twice.steps), twice.table.frame["size"][7]) == (2, 2)
    assert correct_cell(twice, "size", 7, "1750.25").steps == (Rename("a", "size"),)


def test_it_reaches_what_earlier_steps_made_and_finds_its_row_after_a_filter():
    workspace = START
    for step in (
        KeepRows(Condition("day", ">=", ("2024-01-05",))),
        CutAt("a", "band", (100,)),
        FillMedian("a"),
    ):
        workspace = add_step(workspace, step)
    frame = correct_cell(workspace, "a", 7, "1.75").table.frame
    assert (frame.a[frame.name == "Zelda"].item(), frame.band.nunique()) == (1.75, 1)
    with pytest.raises(InputError, match="“band” is worked out from “a”"):
        correct_cell(workspace, "band", 7, "x")


@pytest.mark.parametrize(("column", "typed"), [("a", "1,5"), ("a", "1e999"), ("day", "31/12")])
def test_a_value_of_another_kind_is_refused(column, typed):
    with pytest.raises(InputError, match=f"“{column}” holds"):
        correct_cell(START, column, 7, typed)


def test_new_rows_are_never_corrected():
    model = assess(CORRECTED.table, CORRECTED.active.spec).model
    assert "“typo”" in model.predict(START.source).reason[7]
    assert model.scoring.steps == ()


@pytest.mark.parametrize("seed", range(5))
def test_it_follows_its_row_through_a_sorted_and_shortened_file(seed):
    moved = pd.concat([FRAME.drop(index=7).sample(100, random_state=seed), FRAME.loc[[7]]])
    after, notices = with_corrected_file(CORRECTED, Table.from_frame(moved))
    frame = after.table.frame
    assert frame.a.tolist() == [*moved.a[:-1], 1.7525] and not after.waiting
    assert any("is now row 101" in notice.message for notice in notices)


@pytest.mark.parametrize(
    "file", [FRAME.drop(index=7), FRAME.replace("Zelda", "Another"), pd.concat([FRAME, FRAME.loc[[7]]])]
)
def test_it_waits_where_its_row_is_gone_or_in_doubt(file):
    after, notices = with_corrected_file(CORRECTED, Table.from_frame(file))
    assert after.steps == () and after.waiting and "Correct “a” in row 8" in notices[0].message
    assert with_corrected_file(after, START.source)[0] == CORRECTED


def test_a_file_that_was_mended_too_needs_no_attention():
    workspace = with_model(correct_cell(START, "a", 7, "1.7525"))
    assert with_corrected_file(workspace, Table.from_frame(FRAME.replace(1750.25, 1.7525)))[1] == ()


def test_nothing_without_rows_holds_the_row_or_its_values():
    def report(with_rows):
        return rendered(build_report(study_of(CORRECTED, with_rows), ["write-up", "data"]), "html").decode()

    with zipfile.ZipFile(BytesIO(project_bytes(without_data(CORRECTED)[0]))) as project:
        saved = b"".join(map(project.read, project.namelist())).decode("latin-1")
    for secret in ("1750.25", "1.7525", "typo", "Zelda", "row 8"):
        assert secret not in saved + report(False), secret
    assert "correct one cell of “a” by hand" in report(False) and "1750.25" in report(True)


def test_scripts_make_the_same_corrections(tmp_path):
    FRAME.to_csv(tmp_path / "study.csv", index=False)
    workspace = replace(START, source=read_table(tmp_path / "study.csv"))
    workspace = add_step(
        add_step(workspace, KeepRows(Condition("day", ">=", ("2024-01-03",)))), Rename("a", "z")
    )
    for cell in (("z", 7, "1.75"), ("g", 7, "q"), ("day", 9, "2024-06-01"), ("z", 20, "")):
        workspace = correct_cell(workspace, *cell)
    found = assess(workspace.table, with_model(workspace, "y ~ z + g + day").active.spec)
    assert found.model.n == 117 and np.isfinite(found.model.estimates).all()
    assert_same(run_python(script("python", found), tmp_path), found)
    if shutil.which("Rscript"):
        (tmp_path / "analysis.R").write_text(script("r", found), "utf-8")
        assert_same(run_r([tmp_path])[0], found)
