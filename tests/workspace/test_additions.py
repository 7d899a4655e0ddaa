"""Joins and appends, crossed with all that a workspace does. Expected tables are pandas' merge and concat."""

import io
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.external import validate_externally
from core.export.code import script
from core.prepare.columns import Rename
from core.prepare.fills import FillMedian
from core.table.additions import first_file
from core.table.split import GroupSplit, RandomSplit
from core.workspace.additions import remove_table, undo_last
from core.workspace.corrections import corrected_rows
from core.workspace.edits import add_step, with_corrected_file
from core.workspace.storage.autosave import Autosave
from core.workspace.storage.project import open_project, project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.undo import Deletion
from tests.export.code.running import probabilities
from tests.export.reports import prose, report_of
from tests.support import simulated
from tests.workspace.loans import (
    FIRST,
    FORMULA,
    LATER,
    LOANS,
    MERGED,
    PEOPLE,
    appended,
    csv,
    joined,
    modelled,
    opened,
    scored,
    table,
    training_rows,
    with_keys_mended,
)
from tests.workspace.support import assessed, reopened


def assert_holds(workspace, frame):
    for name in frame:
        assert (
            workspace.table.column(name)
            .astype(str)
            .equals(frame[name].astype(workspace.table.column(name).dtype).astype(str))
        ), name


def notice(workspace, code):
    return next(one.message for one in workspace.table.notices if one.code == code)


@cache
def study():
    return modelled(joined(appended(opened(FIRST))))


def test_a_join_keeps_every_row_and_counts_those_without_a_match():
    workspace = joined(opened())
    assert_holds(workspace, MERGED)
    assert "no match for 10 rows, such as “09999”" in notice(workspace, "unmatched")
    assert "The key is blank in 4." in notice(workspace, "unmatched")


@pytest.mark.parametrize("first", ["join", "append"])
def test_appended_rows_are_joined_whichever_came_first(first):
    start = opened(FIRST)
    workspace = appended(joined(start)) if first == "join" else joined(appended(start))
    assert_holds(workspace, MERGED.drop(columns="g"))
    assert (
        notice(workspace, "columns_unshared") == "“later.csv” has no “g”, so that is missing in its 100 rows."
    )


def test_appended_rows_may_bring_the_joined_columns_and_new_levels():
    workspace = appended(joined(opened(FIRST)), LATER.assign(age=99.0, home="boat"))
    assert_holds(workspace, pd.concat([MERGED[:200], LATER.assign(age=99.0, home="boat")])[["age", "home"]])
    assert list(workspace.table.column("home").cat.categories) == ["boat", "free", "own", "rent"]


def test_a_file_appended_twice_is_pointed_out():
    assert "count twice" in notice(appended(appended(opened(FIRST))), "rows_repeated")


def test_keys_without_their_zeros_are_neither_equated_nor_missed():
    stripped = opened(LOANS.assign(id=pd.to_numeric(LOANS.id)))
    with pytest.raises(InputError, match=r"In 290 rows the key differs only in leading zeros.*--keys loose"):
        joined(stripped)
    with pytest.raises(InputError, match="No row has a match"):
        joined(stripped, rule="exact")
    assert_holds(joined(stripped, rule="loose"), MERGED[["age", "home"]])


def test_a_corrected_file_that_lost_its_zeros_says_so():
    workspace = with_corrected_file(study(), table(FIRST.assign(id=FIRST.id.str.lstrip("0")), "loans.csv"))[0]
    assert "differs only in leading zeros" in notice(workspace, "unmatched")


def test_a_new_row_with_zeros_finds_its_own_person_where_the_first_file_has_numbers():
    people = pd.DataFrame({"id": ["7", "007", "8", "9"], "age": [20, 70, 30, 45]})
    workspace = modelled(joined(opened(LOANS.assign(id=[7, 8, 9] * 100)), people), "y ~ age")
    by_key = scored(workspace, people[["id"]])[0]
    np.testing.assert_array_equal(by_key, scored(workspace, people[["age"]])[0])


def test_a_repeated_key_is_refused_by_value():
    with pytest.raises(InputError, match=f"2 of its rows have the key “{PEOPLE.id[5]}”"):
        joined(opened(), pd.concat([PEOPLE, PEOPLE[5:6]]))


def test_a_column_whose_name_is_in_use_gets_that_of_its_file():
    workspace = joined(add_step(opened(), Rename("g", "home")), PEOPLE.assign(a=1.5))
    assert_holds(
        workspace, MERGED.assign(home_people=MERGED.home, home=MERGED.g)[["a", "home", "home_people"]]
    )
    assert set(workspace.table.column("a_people").dropna()) == {1.5}


@pytest.mark.parametrize("split", [RandomSplit(), GroupSplit("id")])
def test_appending_keeps_the_sides_of_existing_rows_and_undo_is_exact(split):
    before = modelled(opened(FIRST, split), "y ~ a")
    after = appended(before)
    assert {row for row in training_rows(after) if row < 200} == training_rows(before)
    assert 50 < len(training_rows(after) - training_rows(before)) < 90
    assert undo_last(after) == before
    third = appended(after, LATER.assign(a=LATER.a + 1), "third.csv")
    without_second = remove_table(third, third.source.additions[0])
    moved = {row if row < 200 else row - 100 for row in training_rows(third) if not 200 <= row < 300}
    assert training_rows(without_second) == moved


def test_undo_takes_back_whichever_came_last():
    states = [opened()]
    for edit in (lambda w: add_step(w, Rename("g", "h")), joined, lambda w: add_step(w, FillMedian("age"))):
        states.append(edit(states[-1]))
    assert [undo_last(one) for one in states[1:]] == states[:-1]
    with pytest.raises(InputError, match="A later step needs this table"):
        remove_table(states[-1], states[-1].source.additions[0])


def test_models_wait_for_a_removed_join_and_the_removal_can_be_undone():
    removed = remove_table(study(), study().source.additions[1])
    assert (removed.all_models, len(removed.waiting)) == ((), 1)
    assert Deletion.between(study(), removed).undone(removed) == study()
    assert joined(removed).all_models == study().all_models


def test_a_join_survives_renames_and_a_file_that_lacks_its_key():
    renamed = add_step(add_step(study(), Rename("id", "person")), Rename("age", "years"))
    np.testing.assert_array_equal(scored(renamed, LATER)[0], scored(study(), LATER)[0])
    before = modelled(joined(opened()))
    meanwhile = with_corrected_file(before, table(LOANS.drop(columns="id"), "loans.csv"))[0]
    assert "no longer has its key, “id”" in notice(meanwhile, "join_waits")
    assert not meanwhile.all_models
    back = with_corrected_file(meanwhile, table(LOANS[::-1], "loans.csv"))[0]
    assert_holds(back, MERGED[::-1].reset_index(drop=True))
    assert {299 - row for row in training_rows(back)} == training_rows(before)


def test_new_rows_bring_the_key_or_the_columns():
    wanted = probabilities(assessed(study()).model.predict_prepared(study().table.frame)).ravel()
    by_key, notices = scored(study(), LOANS[["id", "a"]])
    np.testing.assert_allclose(by_key, wanted)
    assert "no match for 10 rows" in notices["unmatched"]
    np.testing.assert_allclose(scored(study(), MERGED[["a", "age", "home"]])[0], wanted)
    own = MERGED.assign(age=MERGED.age + 5)
    np.testing.assert_allclose(scored(study(), own)[0], scored(study(), own.drop(columns="id"))[0])
    external = validate_externally(assessed(study()).model, table(LOANS, "other.csv", study().source))
    np.testing.assert_allclose(external.scores.probability, wanted[~np.isnan(wanted)])
    assert "unmatched" in [one.code for one in external.notices]


def test_projects_and_saved_work_keep_all_the_tables(work_folder):
    autosave = Autosave(study())
    autosave.store = work_folder / "store"
    autosave.save()
    for found in (reopened(study()), autosave.version.load()):
        assert replace(found, source=study().source) == study()
        assert found.table.notices == study().table.notices
        np.testing.assert_array_equal(scored(found, LATER)[0], scored(study(), LATER)[0])
        assert undo_last(undo_last(found)).source is first_file(found.source)


def test_nothing_without_data_holds_a_row_of_the_other_tables(logitlab, tmp_path):
    saved = project_bytes(without_data(study())[0])
    bare = open_project(io.BytesIO(saved), "bare.logitlab")
    np.testing.assert_allclose(scored(bare, MERGED.drop(columns="id"))[0], scored(study(), LOANS)[0])
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        assert archive.namelist() == ["project.json", "source.parquet"]
        texts = [archive.read(name).decode(errors="replace") for name in archive.namelist()]
    (project := tmp_path / "work.logitlab").write_bytes(project_bytes(study()))
    logitlab("export", project, "--to", "html", "--out", tmp_path / "report.html")
    texts += [(tmp_path / "report.html").read_text("utf-8"), script("sql", assessed(study()))]
    assert "which had a match for 290 of them" in texts[-2]
    for text in texts:
        assert "Surname" not in text
        assert not [key for key in (*PEOPLE.id, "09999") if f'"{key}"' in text or f"“{key}”" in text]


def test_python_joins_and_appends_frames_and_keeps_their_zeros():
    model = fit(FIRST, FORMULA, append=LATER, join=PEOPLE.rename(columns={"id": "no"}), on="id=no")
    plain = fit(MERGED, FORMULA)
    np.testing.assert_allclose(model.estimates, plain.estimates)
    np.testing.assert_allclose(model.predict(LATER).probability, plain.predict(MERGED[200:]).probability)
    with pytest.raises(InputError, match="leading zeros"):
        fit(LOANS.assign(id=pd.to_numeric(LOANS.id)), FORMULA, join=PEOPLE, on="id")


def test_the_command_line_joins_to_a_file_or_a_project_and_scores_by_key(logitlab, tmp_path):
    people = PEOPLE.assign(age=PEOPLE.age.astype(str).mask(PEOPLE.index == 0, "old"))
    for name, frame in {"first": FIRST, "later": LATER, "people": people}.items():
        (tmp_path / f"{name}.csv").write_bytes(csv(frame))
    (tmp_path / "work.logitlab").write_bytes(project_bytes(replace(opened(FIRST), split=None)))
    flags = ["--formula", FORMULA, "--join", tmp_path / "people.csv", "--append", tmp_path / "later.csv"]
    assert "Both have “id”" in logitlab("fit", tmp_path / "first.csv", *flags, "--as-number", "age")
    assert "--as-number age" in logitlab("fit", tmp_path / "first.csv", *flags, "--on", "id")
    flags += ["--on", "id", "--as-number", "age", "--new", tmp_path / "later.csv"]
    merged = MERGED.assign(age=MERGED.age.mask(MERGED.id == PEOPLE.id[0]))
    for file in ("first.csv", "work.logitlab"):
        found = pd.DataFrame(logitlab("predict", tmp_path / file, *flags)["predictions"])
        np.testing.assert_allclose(found.probability, fit(merged, FORMULA).predict(merged[200:]).probability)
    assert "would overwrite" in logitlab("predict", tmp_path / file, *flags, "--out", tmp_path / "people.csv")


@pytest.mark.parametrize("join_first", [True, False])
def test_a_join_follows_a_corrected_key(join_first):
    workspace, wanted = with_keys_mended(join_first)
    for one in (workspace, reopened(workspace)):
        np.testing.assert_array_equal(one.table.frame.age, wanted.age)
        assert any("no match for 8 rows" in notice.message for notice in one.table.notices)
    np.testing.assert_array_equal(corrected_rows(workspace, wanted.index).age, wanted.age)
    assert "had a match for 292 of them" in prose(report_of(workspace))


@pytest.mark.parametrize(
    ("encoding", "towns"), [("cp1251", ["Казань", "Москва"]), ("cp932", ["大阪", "東京"])]
)
@pytest.mark.parametrize("in_unicode", [False, True])
def test_the_encoding_flag_reaches_a_joined_file_that_is_not_unicode(
    logitlab, tmp_path, encoding, towns, in_unicode
):
    first, other = tmp_path / "first.csv", tmp_path / "other.csv"
    simulated(1, 60)[["y"]].assign(town=towns * 30).to_csv(first, index=False, encoding=encoding)
    sizes = pd.DataFrame({"town": towns, "twin": towns})
    sizes.to_csv(other, index=False, encoding="utf-8" if in_unicode else encoding)
    found = logitlab(
        "fit", first, "--encoding", encoding, "--join", other, "--on", "town", "--formula", "y ~ twin"
    )
    assert found["n"] == 60
    assert found["coefficients"][1]["term"] == f"twin{towns[1]}"
