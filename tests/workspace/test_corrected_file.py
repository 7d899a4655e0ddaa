"""A corrected file loses no step, choice, left-out row or side of the split."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.errors import InputError
from core.evaluate.assessment import assess
from core.evaluate.validation import Validation
from core.model.fitting import divide
from core.model.specifying import specify
from core.prepare.bins import CutAt
from core.prepare.columns import MarkMissing, Rename
from core.prepare.conditions import KeepRows
from core.prepare.corrections import CorrectCell
from core.prepare.levels import MergeLevels
from core.table.split import ColumnSplit, GroupSplit, RandomSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, give_up, remove_step, undo_step, with_corrected_file, with_split
from core.workspace.storage.strip_data import without_data
from core.workspace.undo import Deletion
from core.workspace.workspace import Workspace
from tests.support import DATA, simulated
from tests.workspace.support import reopened

ROWS = np.arange(200)
FRAME = simulated(6).assign(
    id=ROWS, patient=ROWS // 4, n=ROWS % 5 + 9, z=ROWS % 7 // 5, side=np.where(ROWS % 3, "train", "test")
)
SOURCE = Table.from_frame(FRAME)


def started(*steps, formula="y ~ a", split=None, **options):
    workspace = Workspace(SOURCE, outcome="y", event="1", split=split)
    for step in steps:
        workspace = add_step(workspace, step)
    return workspace.add_model(specify(workspace.table, formula, **options)[0], "M")


def corrected(workspace, frame):
    """Saved and opened again, as when the user comes back another day."""
    changed = with_corrected_file(workspace, Table.from_frame(frame))[0]
    return reopened(changed)


def back(workspace):
    return with_corrected_file(workspace, SOURCE)[0]


def training(workspace, model):
    """By the row's own id and outcome: how many of its individuals train."""
    cases = divide(workspace.table, model.spec, workspace.split)[0]
    ids = workspace.table.column("id").to_numpy()[cases.rows]
    slots = cases.outcome if model.spec.has_trials else np.zeros(len(ids))
    return dict(zip(zip(ids, slots, strict=True), cases.individuals, strict=True))


def test_a_filter_waits_with_its_model_and_returns():
    source = read_table(DATA / "faults" / "visits.csv")
    before = add_step(
        Workspace(source, outcome="event", event="1"), KeepRows(Condition("age", ">=", ("50",)))
    )
    before = before.add_model(specify(before.table, "event ~ sbp")[0], "Older")
    meanwhile, notices = with_corrected_file(
        before, Table.from_frame(source.frame.rename(columns={"age": "Age"}))
    )
    assert meanwhile.models == ()
    assert notices[0].message.startswith(
        "The step “Keep the rows where age is at least 50” is set aside, with “Older”,"
    )
    after = with_corrected_file(meanwhile, source)[0]
    assert after == before
    assert assess(after.table, after.active.spec).model.n == (source.frame.age >= 50).sum() < len(source)


def test_only_the_models_that_a_step_shaped_wait_for_it():
    before = started(
        MarkMissing("g", ("r",)), MergeLevels("g", ("p",), "P", "h"), Rename("g", "k"), formula="y ~ k"
    )
    for formula in ("y ~ h", "y ~ a"):
        before = before.add_model(specify(before.table, formula)[0])
    meanwhile = corrected(before, FRAME.replace({"g": {"r": "R"}}))
    assert (meanwhile.steps, [m.spec.formula for m in meanwhile.models]) == ((Rename("g", "k"),), ["y ~ a"])
    assert back(meanwhile) == before


@pytest.mark.parametrize(
    "second",
    [
        FRAME.replace({"g": {"q": "Q"}}),
        FRAME.assign(g=FRAME.g.map({"p": 1, "q": 2, "r": 3}).astype(str) + "x"),
    ],
)
def test_a_filter_on_a_respelled_level_lets_no_rows_back_in(second):
    before = started(KeepRows(Condition("g", "!=", ("q",))))
    meanwhile = corrected(corrected(before, second), second.drop(index=3))
    assert meanwhile.models == ()
    assert "no longer has “q”" in meanwhile.waiting_steps[0].reason
    assert back(meanwhile) == before


def test_a_filter_waits_when_levels_become_codes():
    before = started(KeepRows(Condition("g", "!=", ("q",))))
    assert corrected(before, FRAME.assign(g=FRAME.g.map({"p": 1, "q": 2, "r": 3}))).models == ()


def test_a_step_whose_work_was_done_in_the_file_holds_nothing_back():
    before = started(
        MergeLevels("g", ("q",), "s"), MarkMissing("g", ("r",)), Rename("a", "x"), formula="y ~ x + g"
    )
    after = corrected(before, FRAME.assign(g=FRAME.g.map({"p": "p", "q": "s"})).rename(columns={"a": "x"}))
    assert after.models == before.models
    assert give_up(after, 0).models == before.models


@pytest.mark.parametrize(
    ("second", "remedy"),
    [
        (FRAME.rename(columns={"g": "G"}), Rename("G", "g")),
        (FRAME.replace({"g": {"q": "Q"}}), MergeLevels("g", ("Q",), "q")),
    ],
)
def test_a_step_that_mends_the_file_brings_the_waiting_one_back(second, remedy):
    before = started(KeepRows(Condition("g", "!=", ("q",))), CutAt("b", "c", (2,)))
    meanwhile = corrected(before, second)
    mended = add_step(meanwhile, remedy)
    assert (mended.models, len(mended.table)) == (before.models, len(before.table))
    assert undo_step(mended) == meanwhile
    assert (back(mended).models, len(back(mended).table)) == (before.models, len(before.table))


def test_removing_a_waiting_step_frees_its_models_and_can_be_undone():
    before = started(KeepRows(Condition("b", ">", ("1",))))
    meanwhile = corrected(before, FRAME.drop(columns="b"))
    freed = give_up(meanwhile, 0)
    assert freed.models == before.models
    assert Deletion.between(meanwhile, freed).undone(freed) == meanwhile


def test_the_outcome_split_and_folds_return():
    before = replace(started(split=ColumnSplit("side")), validation=Validation(fold_column="n")).with_event(
        "0"
    )
    meanwhile = corrected(before, FRAME.drop(columns=["y", "side", "n"]))
    assert (meanwhile.outcome, meanwhile.split, meanwhile.validation.columns) == (None, None, ())
    assert back(meanwhile) == before


def test_no_model_is_fitted_to_its_test_rows_unasked():
    before = started(split=ColumnSplit("side"))
    meanwhile = corrected(before, FRAME.drop(columns="side"))
    assert meanwhile.models == ()
    chosen = with_split(meanwhile, RandomSplit())
    assert (chosen.models, back(chosen).split) == (before.models, RandomSplit())


VERSIONS = {
    "a row fewer": FRAME.drop(index=5),
    "a patient fewer": FRAME[FRAME.patient != 2],
    "more rows": pd.concat(
        [FRAME[:9].assign(id=ROWS[:9] + 500, a=ROWS[:9] / 7, b=50, patient=ROWS[:9] - 4), FRAME]
    ),
    "reordered": FRAME.sample(frac=1, random_state=1),
    "outcomes corrected": FRAME.assign(y=FRAME.y.mask(ROWS % 40 == 0, 1 - FRAME.y)).drop(index=7),
    "patients renamed": FRAME.assign(patient=[f"P{99 - one}" for one in FRAME.patient]),
}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("split", [RandomSplit(), RandomSplit(0.5, 4, False), GroupSplit("patient")], ids=str)
def test_the_other_rows_keep_their_sides_in_every_model(split, version):
    before = started(KeepRows(Condition("b", ">", ("0",))), split=split)
    for formula, options in (("z ~ a", {}), ("y ~ a", {"weights": "n"}), ("z ~ a", {"trials": "n"})):
        before = before.add_model(specify(before.table, formula, **options)[0])
    after, shared = corrected(before, VERSIONS[version]), set(VERSIONS[version].id) & set(FRAME.id)
    for model in before.all_models:
        was, now = (training(one, model) for one in (before, after))
        assert {k: n for k, n in now.items() if k[0] in shared} == {
            k: n for k, n in was.items() if k[0] in shared
        }
        assert training(back(after), model) == was


def test_a_new_visit_goes_to_its_patients_side():
    before = started(split=GroupSplit("patient"))
    visits = FRAME[::4].assign(id=ROWS[:50] + 500, a=ROWS[:50] / 7, b=50)
    after = corrected(before, pd.concat([FRAME[4:], visits[1:]]))
    sides = [
        set(after.table.column("patient").iloc[c.rows])
        for c in divide(after.table, after.active.spec, after.split)
    ]
    assert not sides[0] & sides[1]


def test_new_rows_get_a_side_and_keep_it():
    first = corrected(started(split=RandomSplit()), FRAME[:100])
    more = pd.concat([FRAME[:100], simulated(7, 300).assign(id=np.arange(300) + 500)])
    second = corrected(first, more)
    trained = training(second, second.active)
    assert 180 < sum(key[0] >= 500 for key in trained) < 240
    third = corrected(second, more[::-1])
    assert training(third, third.active) == trained


def test_another_seed_draws_afresh():
    after = corrected(started(split=RandomSplit()), FRAME.drop(index=5))
    reseeded, plain = (replace(after, split=s) for s in (replace(after.split, seed=2), RandomSplit(seed=2)))
    assert "keeping the sides" in after.split.describe()
    assert (training(reseeded, after.active), reseeded.split.describe()) == (
        training(plain, after.active),
        plain.split.describe(),
    )


def test_left_out_rows_stay_out_wherever_they_move():
    before = started(exclude_rows=[5, 50, 120])
    after, notices = with_corrected_file(before, Table.from_frame(FRAME.drop(index=[0, 49])[::-1]))
    assert sorted(after.table.column("id").iloc[list(after.active.spec.subset.excluded)]) == [4, 119]
    assert "left out row 50, which this file does not seem to have" in notices[0].message
    assert back(corrected(after, FRAME[10:])) == before


def test_a_waiting_step_never_takes_another_column_that_was_given_its_name():
    meanwhile = corrected(
        started(MarkMissing("g", ("q",)), formula="y ~ g"), FRAME.replace({"g": {"q": "Q"}})
    )
    for step in (Rename("g", "old"), Rename("b", "g")):
        meanwhile = add_step(meanwhile, step)
    assert (len(meanwhile.waiting_steps), meanwhile.models) == (1, ())


def test_a_project_without_data_takes_a_file_that_lacks_a_column():
    before = started(MarkMissing("g", ("q",)), KeepRows(Condition("b", ">", ("1",))))
    meanwhile = with_corrected_file(
        without_data(before)[0], Table.from_frame(FRAME.drop(columns=["g", "b"]))
    )[0]
    assert (meanwhile.models, back(meanwhile).models, back(meanwhile).steps) == (
        (),
        before.models,
        before.steps,
    )


def test_a_project_without_data_remembers_no_row():
    after = corrected(started(split=RandomSplit(), exclude_rows=[5]), FRAME.drop(index=4))
    bare = without_data(after)[0]
    assert (bare.split, bare.active.spec.subset.absent) == (RandomSplit(), ())


@pytest.mark.parametrize("split", [None, RandomSplit()])
@pytest.mark.parametrize("by_cluster", [True, False])
def test_no_model_forgets_its_groups_unasked(split, by_cluster):
    plain = started(split=split)
    before = (
        plain.with_cluster("patient")
        if by_cluster
        else replace(plain, validation=Validation(group_column="patient"))
    )
    meanwhile, (notice,) = with_corrected_file(before, Table.from_frame(FRAME.drop(columns="patient")))
    assert notice.message.startswith("The grouping of the rows is set aside, with “M”,")
    assert (meanwhile.models, back(meanwhile)) == ((), before)
    freed = give_up(meanwhile, 0)
    assert (freed.models, freed.split.describe() if split else None) == (
        plain.models,
        split and split.describe(),
    )


@pytest.mark.parametrize("split", [RandomSplit(), GroupSplit("patient")])
@pytest.mark.parametrize(
    "step",
    [
        KeepRows(Condition("id", ">", ("7",))),
        MarkMissing("patient", ("0",)),
        CorrectCell.of(SOURCE.frame, "y", 3, ""),
    ],
)
def test_a_step_that_takes_rows_away_moves_no_other_across_the_split(split, step):
    before = started(split=split)
    after = add_step(before, step)
    offered = {
        (after.table.column("id").iloc[row], 0)
        for side in divide(after.table, after.active.spec, after.split)
        for row in side.rows
    }
    assert training(after, after.active).keys() == training(before, before.active).keys() & offered
    assert undo_step(after) == before


def test_a_filter_that_would_empty_a_side_is_refused():
    before = started(split=RandomSplit())
    trained = tuple(f"{key[0]:g}" for key in training(before, before.active))
    for relation, side in (("=", "test"), ("!=", "training")):
        with pytest.raises(InputError, match=f"leave no {side} rows"):
            add_step(before, KeepRows(Condition("id", relation, trained)))


def test_rows_keep_their_sides_when_an_earlier_filter_is_removed():
    filtered = started(KeepRows(Condition("id", "<", ("100",))))
    before = add_step(with_split(filtered, RandomSplit()), KeepRows(Condition("id", ">", ("7",))))
    after = remove_step(before, 0)
    trained = training(after, after.active).keys()
    assert {key for key in trained if key[0] < 100} == training(before, before.active).keys()
    assert 55 < sum(key[0] >= 100 for key in trained) < 85
