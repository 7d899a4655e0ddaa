from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.explore.findings import findings
from core.model.specifying import specify
from core.table.profile import profile_columns
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.support import simulated, table


def opened(data, formula=None):
    source = data if isinstance(data, Table) else Table.from_frame(data)
    workspace = Workspace.guessed(source, profile_columns(source))
    return workspace.add_model(specify(source, formula, workspace.reserved)[0]) if formula else workspace


def found(workspace):
    return {f.notice.code: f for f in findings(workspace, profile_columns(workspace.table))}


def remedied(workspace, code, which=0):
    changed = found(workspace)[code].remedies[which].apply(workspace)
    assert code not in found(changed)
    return changed


def test_the_zeros_in_diabetes_become_the_gaps_that_r_makes():
    workspace = opened(table("diabetes"), "Outcome ~ .")
    assert list(found(workspace)) == ["suspicious_zeros"]
    marked = remedied(workspace, "suspicious_zeros")
    pd.testing.assert_frame_equal(marked.table.frame.drop(columns="Split"), table("diabetes_missing").frame)
    assert remedied(marked, "many_missing", 1).left_out == ("Insulin", "SkinThickness")
    imputed = remedied(marked, "many_missing")
    assert [bool(model.spec.imputation) for model in imputed.models] == [False, True]
    assert "many_missing" not in found(imputed)


@pytest.mark.parametrize(
    "leak",
    [
        lambda f: f.y * 10 - f.a,
        lambda f: np.where(f.y == 1, "gone", f.g),
        lambda f: f.a.where(f.y == 1),
    ],
)
def test_a_giveaway_is_left_out_of_a_new_model(leak):
    workspace = remedied(opened(simulated(1).assign(leak=leak), "y ~ a + leak"), "gives_outcome_away")
    assert [model.spec.formula for model in workspace.models] == ["y ~ a + leak", "y ~ a"]
    assert workspace.reserved == ("leak",)


@pytest.mark.parametrize("code", [999, -99, -1, 99])
def test_sentinels(code):
    frame = simulated(2).assign(age=np.random.default_rng(2).integers(18, 70, 200))
    frame.loc[:5, "age"] = code
    assert remedied(opened(frame), "sentinels").table.column("age").isna().sum() == 6


def test_codes_are_told_from_counts():
    random = np.random.default_rng(3)
    workspace = opened(simulated(3).assign(rank=random.integers(1, 5, 200), visits=random.poisson(0.8, 200)))
    assert found(workspace)["integer_codes"].notice.columns == ("rank",)
    assert remedied(workspace, "integer_codes").table.kind("rank") == "categorical"


def test_duplicates():
    frame = simulated(4).assign(c=lambda f: np.sin(f.index))
    assert len(remedied(opened(pd.concat([frame, frame[:7]])), "duplicated_rows").table) == 200


@pytest.mark.parametrize("name", ["cholesterol", "infertility", "toenail", "bacteria", "birthweight"])
def test_no_click_deletes_real_participants_as_repeats(name):
    repeats = found(opened(table(name))).get("duplicated_rows")
    assert repeats is None or not repeats.remedies


def test_scattered_repeats_are_deleted_only_where_an_id_vouches():
    frame, twice = simulated(4).assign(c=lambda f: np.sin(f.index)), [*range(200), 5, 90, 41]
    assert not found(opened(frame.iloc[twice]))["duplicated_rows"].remedies
    assert len(remedied(opened(frame.assign(id=frame.index).iloc[twice]), "duplicated_rows").table) == 200


def test_ids_are_left_out_or_split_by():
    assert remedied(opened(table("spam")), "id_column").left_out == ("Record",)
    workspace = replace(opened(table("bacteria")), split=RandomSplit(0.8, 5))
    assert remedied(workspace, "repeated_ids").split == RandomSplit(0.8, 5, group_column="ID")


def test_a_rare_event():
    workspace = opened(simulated(5, 500).assign(y=lambda f: (f.index < 15).astype(int)), "y ~ a")
    assert remedied(workspace, "rare_event").cutoff == 0.03
    assert found(workspace)["rare_event"].remedies[1].apply(workspace).active.spec.method == "firth"
    assert "rare_event" not in found(workspace.add_model(replace(workspace.active.spec, prevalence=0.4)))


@pytest.mark.parametrize(
    "name", ["birthweight", "mortgage", "exam_six", "endometrial", "housing", "diabetes_missing"]
)
def test_sound_files_raise_no_alarm(name):
    assert not found(opened(table(name)))


@pytest.mark.parametrize("seed", range(10))
def test_sound_columns_raise_no_alarm(seed):
    random, rows = np.random.default_rng(seed), 400
    frame = simulated(seed, rows).assign(
        visits=random.poisson(6, rows),
        score=random.integers(0, 101, rows),
        change=random.normal(0, 4, rows).round(),
        spend=random.exponential(80, rows).round(2) * random.integers(0, 2, rows),
        pulse=random.normal(75, 10, rows).round(),
    )
    assert not found(opened(frame))


def test_each_persons_first_visit_at_time_zero_is_not_taken_for_a_gap():
    visits = table("toenail")
    for workspace in (opened(visits), opened(visits).with_cluster("ID")):
        assert "suspicious_zeros" not in found(workspace)
    scattered = visits.frame.assign(month=np.random.default_rng(0).permutation(visits.frame.month))
    assert "suspicious_zeros" in found(opened(scattered))
