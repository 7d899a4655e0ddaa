"""The grid of variables: many columns in one edit, and labels that outlast every other."""

import random
from dataclasses import replace

import pandas as pd
import pytest

from core.errors import InputError
from core.explain.names import outcome_note, parameter_label
from core.model.specifying import specify
from core.prepare.bins import CutAt
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.fills import FillMedian
from core.prepare.levels import MergeLevels
from core.samples import open_sample
from core.table.table import Table
from core.workspace.edits import add_step, undo_step, with_corrected_file
from core.workspace.storage.strip_data import without_data
from core.workspace.undo import Deletion
from core.workspace.variables import losses, variables, with_variables
from core.workspace.workspace import Workspace
from tests.support import simulated
from tests.workspace.support import reopened

FRAME = simulated(1).assign(
    sex=[1, 2, 2, 1, 9] * 40,
    score=["1.5", "2", "refused", "4"] * 50,
    day=["01/02/2024", "03/04/2024"] * 100,
    late=["13/02/2024", "03/04/2024"] * 100,
)
START = Workspace(Table.from_frame(FRAME), outcome="y", event="1")
START = START.add_model(specify(START.table, "y ~ a + g")[0])


def edit(workspace, **changes):
    rows = {one.name: one for one in variables(workspace)}
    return with_variables(workspace, {name: replace(rows[name], **own) for name, own in changes.items()})


def row(workspace, name):
    return next(one for one in variables(workspace) if one.name == name)


LABELLED = edit(
    START,
    y={"label": "relapse", "levels": "1 = a relapse"},
    a={"label": "age, years"},
    g={"name": "ward", "label": "Ward", "levels": "p = north; q = south"},
)


def test_one_edit_changes_many_columns_and_one_undo_takes_it_all_back():
    after = edit(
        START,
        sex={"name": "gender", "kind": "Categories", "missing": "9", "levels": "1=male, 2=female"},
        score={"kind": "Numbers", "missing": "refused"},
        a={"name": "age", "label": " Age  at entry "},
    )
    table = after.table
    assert table.frame.gender.value_counts(dropna=False).tolist() == [80, 80, 40]
    assert (table.frame.score.sum(), after.active.formula) == (375, "y ~ age + g")
    assert (table.naming.column("age"), table.naming.level("gender", "2")) == ("Age at entry", "female")
    assert (row(after, "gender").missing, row(after, "gender").levels) == ("9", "1 = male; 2 = female")
    assert Deletion(START, after, None, "Changed").undone(after) == START


def test_columns_can_swap_names_and_take_their_labels_and_models_along():
    after = edit(LABELLED, a={"name": "b"}, b={"name": "a"})
    assert after.table.frame.b.equals(START.table.frame.a)
    assert (after.active.formula, row(after, "b").label, row(after, "a").label) == (
        "y ~ b + ward",
        "age, years",
        "",
    )


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"a": {"name": "b"}}, "More than one column would be named “b”"),
        ({"a": {"name": " "}}, "“a” needs a name"),
        ({"g": {"kind": "Numbers"}}, "“g”: None of the values"),
        ({"g": {"missing": "P"}}, "“g”: No row holds “P”"),
        ({"a": {"missing": "none"}}, "“a”: It holds numbers"),
        ({"sex": {"levels": "male, female"}}, "like 1 = male; 2 = female"),
        ({"sex": {"levels": "1 = a; 1.0 = b"}}, "“1” has more than one label"),
        ({"a": {"label": "x" * 301}}, "can have 300 characters"),
        ({"day": {"kind": "Dates"}}, "read either way"),
    ],
)
def test_a_refusal_names_the_column_and_the_cause(changes, says):
    with pytest.raises(InputError, match=says):
        edit(START, **changes)


def test_dates_are_read_the_one_way_that_fits_or_as_the_user_says():
    table = edit(START, late={"kind": "Dates"}, day={"kind": "Dates, month first"}).table
    assert (table.frame.late[1], table.frame.day[1]) == (
        pd.Timestamp("2024-04-03"),
        pd.Timestamp("2024-03-04"),
    )


def test_taking_a_code_or_a_kind_back_restores_the_cells():
    marked = edit(START, sex={"missing": "9, 2"}, score={"kind": "Numbers"})
    assert losses(START, marked) == "In “score”, 50 cells became missing, such as “refused”."
    assert edit(marked, sex={"missing": "9"}).table.frame.sex.isna().sum() == 40
    assert edit(marked, sex={"missing": ""}, score={"kind": "Categories"}) == START


@pytest.mark.parametrize("later", [CutAt("code", "band", (1.5,)), FillMedian("code")])
def test_a_missing_code_reaches_what_was_already_made_from_the_column(later):
    after = edit(add_step(add_step(START, Rename("sex", "code")), later), code={"missing": "9"})
    assert after.steps == (Rename("sex", "code"), MarkMissing("code", ("9",)), later)


def test_any_level_and_label_can_be_written_and_read_back():
    draw = random.Random(2)
    for _ in range(40):
        words = [f"{at}{''.join(draw.choices('a;=, 1' + chr(34), k=4))}z" for at in "pqrs"]
        start = Workspace(Table.from_frame(pd.DataFrame({"g": words[:2]})))
        labels = {
            "g": {code: " ".join(label.split()) for code, label in zip(words[:2], words[2:], strict=True)}
        }
        shown = row(Workspace(replace(start.source, level_labels=labels)), "g").levels
        assert edit(start, g={"levels": shown}).table.level_labels == labels


def test_labels_follow_a_rename_and_its_undo():
    renamed = add_step(LABELLED, Rename("ward", "unit"))
    assert renamed.table.naming.equals("unit", "p") == "Ward = north"
    assert undo_step(renamed) == LABELLED


def test_a_merged_level_does_not_keep_one_members_label():
    merged = add_step(LABELLED, MergeLevels("ward", ("p", "r"), "p"))
    assert merged.table.level_labels["ward"] == {"q": "south"}
    assert undo_step(merged) == LABELLED


def test_labels_outlast_a_file_without_their_column_and_a_change_of_kind():
    meanwhile = with_corrected_file(LABELLED, Table.from_frame(FRAME.drop(columns="a")))[0]
    back = add_step(with_corrected_file(meanwhile, START.source)[0], ChangeKind("y", "categorical"))
    assert (back.table.labels, back.table.level_labels) == (
        LABELLED.table.labels,
        LABELLED.table.level_labels,
    )


def test_a_corrected_file_without_labels_keeps_those_that_the_first_brought():
    sample = add_step(open_sample("exam"), Rename("hours", "time"))
    naming = with_corrected_file(sample, Table(sample.source.frame))[0].table.naming
    assert (naming.column("time"), naming.level("passed", "1")) == ("hours of study", "passing")
    assert "time" not in edit(sample, time={"label": ""}).table.labels


def test_labels_are_saved_with_and_without_the_data():
    secret = edit(LABELLED, b={"label": "Secret"}, ward={"levels": "p = north; q = south; 7 = Secret"})
    assert reopened(secret).table.labels == secret.table.labels
    bare = reopened(without_data(secret)[0])
    model = bare.scoring_model(bare.active)
    labels = [parameter_label(one, model) for one in model.layout.parameters]
    assert labels[1:] == ["age (years)", "Ward: south vs north", "Ward: r vs north"]
    assert outcome_note(model) == "Event: a relapse." and "Secret" not in repr((bare.labels, bare.source))
