from dataclasses import replace

import pytest

from core.explain.names import with_unit
from core.model.class_labels import class_label
from core.prepare.columns import Rename
from core.samples import SAMPLES, open_sample
from core.table.outcome import outcome_levels
from core.workspace.storage.project import project_bytes, read_project


@pytest.mark.parametrize("name", SAMPLES)
def test_no_sample_leaves_a_code_unexplained(name):
    workspace = open_sample(name)
    table, spec = workspace.table, workspace.active.spec
    assert set(table.labels) <= set(table.columns)
    assert set(spec.predictors) <= set(table.labels)
    if spec.event:
        assert list(table.level_labels[spec.outcome]) == outcome_levels(table, spec.outcome)


def test_a_label_ends_in_its_unit():
    table = open_sample("diabetes").table
    assert [with_unit(table.naming, name) for name in ("Age", "BMI")] == ["age (years)", "body mass index"]


def test_labels_follow_a_rename_and_are_saved(tmp_path):
    workspace = open_sample("exam")
    spec = workspace.active.spec
    assert class_label(spec, "1", workspace.table.naming) == "passing"
    renamed = replace(workspace, steps=(Rename("passed", "result"),)).table
    assert renamed.level_labels == {"result": {"0": "failing", "1": "passing"}}
    (path := tmp_path / "exam.logitlab").write_bytes(project_bytes(workspace))
    assert class_label(spec, "0", read_project(path).table.naming) == "failing"
    assert class_label(spec, "1", replace(workspace.table, level_labels={}).naming) == "passed = 1"
