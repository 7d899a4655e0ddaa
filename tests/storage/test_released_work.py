"""Every method, step and kind of weight in one project. It and its predictions are release 0.1.0's own."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.evaluate.assessment import assess
from core.evaluate.validation import Validation
from core.export.code import script
from core.workspace.edits import with_corrected_file
from core.workspace.faults import model_fault
from core.workspace.storage.project import read_project
from core.workspace.storage.strip_data import without_data
from core.workspace.study_design import StudyDesign
from tests.export.code.running import assert_same, run_python
from tests.support import DATA
from tests.workspace.support import reopened

RELEASED = json.loads((DATA / "format-1-wide.json").read_text())
PENALISED_SPLINES = ["ridge spline", "lasso spline", "ridge counts"]


@pytest.fixture(scope="module")
def work():
    return reopened(read_project(DATA / "format-1-wide.logitlab"))


def named(workspace, name):
    return next(model for model in workspace.all_models if model.name == name)


def assert_as_released(model, workspace, name):
    found = model.predict(read_table(DATA / "format-1-wide-new.csv", like=workspace.source))
    wanted = pd.DataFrame(RELEASED[name]["predictions"], dtype=float)
    np.testing.assert_allclose(found[wanted.columns].astype(float), wanted, 0, 1e-7, err_msg=name)


@pytest.mark.parametrize("name", RELEASED)
def test_a_model_keeps_its_test_rows_and_predictions(work, name):
    saved = named(work, name)
    assessment = assess(work.table, saved.spec, work.split)
    assert saved.formula == RELEASED[name]["formula"]
    assert np.unique(assessment.held_out.rows).tolist() == RELEASED[name]["held_out"]
    assert_as_released(assessment.model, work, name)


def test_so_it_does_without_data_whichever_release_took_them_out(work):
    for bare in (read_project(DATA / "format-1-wide-without-data.logitlab"), without_data(work)[0]):
        again = reopened(bare)
        assert [model.name for model in again.all_models] == [model.name for model in work.models]
        for saved in again.all_models:
            assert_as_released(again.scoring_model(saved), again, saved.name)


@pytest.mark.parametrize("name", PENALISED_SPLINES)
def test_a_script_penalises_the_columns_that_the_saved_model_had(work, name, tmp_path):
    work.source.frame.to_csv(tmp_path / work.source.name, index=False)
    assessment = assess(work.table, named(work, name).spec, work.split)
    assert_same(run_python(script("python", assessment), tmp_path), assessment)


def test_an_edit_or_a_duplicate_takes_the_basis_of_r(work):
    saved = named(work, "lasso spline")

    def edited(**changes):
        return work.edit_model(saved.id, replace(saved.spec, **changes)).model(saved.id).spec

    assert edited(confidence=0.9).truncated_powers
    assert not edited(method="logit", penalty=None).truncated_powers
    assert not edited(terms=saved.spec.terms[:2]).truncated_powers
    assert not work.add_model(saved.spec).all_models[-1].spec.truncated_powers


def test_a_hand_entered_model_comes_back_with_its_column(work):
    """Its "age:armb" could also be read as a level of age."""
    without_age = replace(work.source, frame=work.source.frame.drop(columns="age"))
    bare = read_project(DATA / "format-1-wide-without-data.logitlab")
    for before in (with_corrected_file(work, without_age)[0], bare):
        after = with_corrected_file(before, work.source)[0]
        spec = named(after, "by hand").spec
        assert not model_fault(after.table, spec)
        assert_as_released(assess(after.table, spec, after.split).model, after, "by hand")


@pytest.mark.parametrize(
    "said", [{"design": StudyDesign("grouped", "site")}, {"validation": Validation(group_column="site")}]
)
def test_the_groups_outlast_a_project_without_data(work, said):
    grouped = replace(work, **{"design": StudyDesign(), "all_models": work.all_models[:1], **said})
    back = with_corrected_file(reopened(without_data(grouped)[0]), work.source)[0]
    assert back.active.spec.sample_design.group_column == "site"


def test_over_a_million_counted_individuals_keep_their_split_and_penalty():
    """The project and the figures are release 0.1.0's own."""
    counts = reopened(read_project(DATA / "format-1-counts.logitlab"))
    plain, ridge = (assess(counts.table, one.spec, counts.split).model for one in counts.models)
    np.testing.assert_allclose(plain.estimates, [-1.3156040572536705, 0.06279700801340851], rtol=1e-9)
    np.testing.assert_allclose(ridge.estimates, [-1.3155223327617818, 0.0627141542620475], rtol=1e-9)


def test_groups_named_later_reach_the_penalty_of_a_counted_model():
    counts = read_project(DATA / "format-1-counts.logitlab")
    table = replace(counts.table, frame=counts.table.frame.assign(site=[1, 1, 2, 2, 3, 3]))
    saved = replace(named(counts, "ridge").spec, group_column="site")
    found, new = (assess(table, spec).model for spec in (saved, saved.renewed()))
    assert found.path.folds == 3
    assert found.estimate.penalty == new.estimate.penalty
