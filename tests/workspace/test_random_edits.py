"""Random edits to one workspace. After each, the models that it did not concern predict as before.

Set LOGITLAB_EDIT_RUNS for a longer search.
"""

import os
import random
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd
import pytest

from core.design.terms import Variable, arranged
from core.errors import InputError
from core.evaluate.assessment import assess
from core.model.editing import with_reference
from core.model.fitting import divide
from core.model.spec import Spec
from core.model.typed_coefficients import coefficient_columns, with_coefficient
from core.prepare.bins import CutAt, QuantileBins
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.computed import parse_computed
from core.prepare.conditions import KeepRows, MakeOutcome
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.prepare.replay import source_columns
from core.table.additions import AddedTable, first_file, join_of
from core.table.columns import levels_of
from core.table.lookups import new_table
from core.table.references import references
from core.table.split import ColumnSplit, GroupSplit, RandomSplit
from core.table.subset import Condition, Subset
from core.table.table import Table
from core.workspace.additions import add_table, names_taken, remove_table, undo_last
from core.workspace.edits import add_step, correct_cell, give_up, remove_step, undo_step, with_corrected_file
from core.workspace.reconcile import lacks_groups
from core.workspace.undo import Deletion
from core.workspace.variables import variables, with_variables
from core.workspace.workspace import Workspace
from tests.support import simulated
from tests.workspace.support import reopened

ROWS = np.arange(120)
FRAME = simulated(11, 120).assign(
    h=np.array(["u", "v", "p"])[ROWS * 7 % 11 % 3],
    id=ROWS,
    patient=ROWS // 3,
    side=np.where(ROWS % 4, "train", "test"),
)
FRAME["b"] = FRAME.b.mask(ROWS % 17 == 0)
# Its `a` collides with the first file's, and it lacks one patient.
PATIENTS = Table.from_frame(
    pd.DataFrame({"patient": ROWS[1:50], "a": np.sin(ROWS[1:50]), "ward": np.resize(["p", "q"], 49)}),
    "patients.csv",
)
LATER = Table.from_frame(FRAME[:24].assign(id=ROWS[:24] + 200, patient=ROWS[:24] // 3 + 40), "later.csv")
EXPRESSIONS = [
    "{x} / 2 + 1",
    "scale({x})",
    "{x} > 0.2",
    "paste({f}, {x} > 0)",
    'ifelse({f} == "{level}", {x}, 0)',
]
ROLES = ("id", "patient", "side")
# Names that collide with each other, with levels, and with R's names for coefficients.
NAMES = ["a", "b", "g", "gq", "p", "G", "x y", "a:b", "y"]
LEVELS = ["p", "q", "Q", "u", "1", "g", "other"]
PICK = range(60)
PICKS = list(product(range(12), repeat=3))
SPLITS = [None, RandomSplit(), GroupSplit("patient"), ColumnSplit("side")]
RULES = []
FILES = {
    "reordered": lambda frame: frame[::-1],
    "a row fewer": lambda frame: frame.drop(index=frame.index[4]),
    "a patient fewer": lambda frame: frame[frame["patient"] != frame["patient"].iloc[20]],
    "a heading respelled": lambda frame: frame.rename(columns={"g": "G"}),
    "a level respelled": lambda frame: frame.replace({"g": {"q": "Q"}}),
    "a number lost": lambda frame: frame.drop(columns="b", errors="ignore"),
    "the outcome lost": lambda frame: frame.drop(columns="y"),
    "the split's columns lost": lambda frame: frame.drop(columns=["patient", "side"]),
}


def one_of(items, pick):
    items = list(items)
    if not items:
        raise InputError("Nothing to choose from.")
    return items[pick % len(items)]


@lru_cache(maxsize=64)
def predicted(table, spec, split):
    """For each row, by its own id; None for a model that cannot be fitted."""
    with suppress(InputError):
        scored = assess(table, spec, split).model.predict_prepared(table.frame)
        return pd.Series(scored.probability.to_numpy(), table.frame.id).sort_index()


def sides(workspace):
    """By model id, the ids of its training and test rows."""
    found, ids = {}, workspace.table.frame.id.to_numpy()
    for model in workspace.all_models:
        with suppress(InputError):
            found[model.id] = [
                set(ids[c.rows]) for c in divide(workspace.table, model.spec, workspace.split) if c
            ]
    return found


def assert_predict_alike(before, after, ids):
    for one in ids:
        if (was := predicted(before.table, before.model(one).spec, before.split)) is not None:
            assert one in everything(after), f"model {one} is set aside"
            now = predicted(after.table, after.model(one).spec, after.split)
            assert now is not None and now.index.equals(was.index)
            np.testing.assert_allclose(now, was, 1e-6, 1e-7)


def everything(workspace):
    return [model.id for model in workspace.all_models]


def has_filter(workspace):
    return any(isinstance(step, KeepRows) for step in workspace.steps)


def not_using(workspace, *columns):
    """The models that name no column that comes from the same ones of the file."""
    steps = workspace.table.steps
    sources = set(source_columns(steps, columns))
    return [
        m.id for m in workspace.all_models if sources.isdisjoint(source_columns(steps, references(m.spec)))
    ]


def rule(when=lambda self: True, **choices):
    """Makes a method one of the random edits. Each argument is drawn from its `choices`."""

    def listed(edit):
        RULES.append((edit, when, choices))
        return edit

    return listed


@contextmanager
def never_refused():
    """An edit may be refused, but taking it back may not."""
    try:
        yield
    except InputError as error:
        raise AssertionError(error) from error


def assert_undone(before, after):
    """The step may have written down sides that were left to the seed, so it is the sides that must agree."""
    with never_refused():
        back = undo_step(after)
    assert sides(back) == sides(before)
    if getattr(before.split, "kept", None):
        back = replace(back, split=replace(back.split, kept=before.split.kept))
    assert back == before


class Edits:
    def __init__(self, split, picks):
        self.frame = FRAME
        self.now = Workspace(Table.from_frame(FRAME), outcome="y", event="1", split=split)
        self.add_model(picks, "hand")
        self.add_model(picks[::-1], "reference")

    def column(self, pick, kind=None):
        table = self.now.table
        return one_of((c for c in table.columns if c not in ROLES and kind in (None, table.kind(c))), pick)

    def level(self, column, pick):
        return one_of(levels_of(self.now.table.column(column)), pick)

    def add(self, step, unconcerned):
        before, after = self.now, add_step(self.now, step)
        assert_undone(before, after)
        if len(after.steps) == len(before.steps) + 1:  # it brought no waiting step back
            assert_predict_alike(before, after, unconcerned)
        self.now = after

    @rule(
        picks=PICKS,
        kind=["hand", "reference", "subset", "rows", "cluster"],
    )
    def add_model(self, picks, kind):
        with suppress(InputError):
            now, factor = self.now, self.column(picks[0], "categorical")
            pair = Variable(factor), Variable(self.column(picks[1]))
            if now.event is None or now.outcome in (factor, pair[1].column) or len(now.all_models) > 3:
                return
            if lacks_groups(now):  # it could not be fitted, and the next step would set it aside
                return
            spec = Spec(
                now.outcome, now.event, arranged([pair[:1], pair[1:], *([pair] if picks[2] % 2 else [])])
            )
            level, concerned = self.level(factor, picks[2]), False
            if kind == "hand":
                spec = replace(spec, method="published")
                for at, column in enumerate(coefficient_columns(now.table, spec, now.split)):
                    spec = with_coefficient(spec, column, str((at * 7 + picks[2]) % 5 / 10 - 0.2))
            elif kind == "reference":
                spec = with_reference(spec, factor, level)
            elif kind == "cluster" and "patient" in now.table.frame:
                spec, concerned = replace(spec, cluster="patient"), True  # now the groups are known to all
            else:
                subset = Subset((Condition(factor, "!=", (level,)),))
                spec = replace(spec, subset=subset if kind == "subset" else Subset(excluded=(4, 20, 33)))
            self.now = now.add_model(spec, typed=spec.formula.replace(" ~ ", "~"))
            assert_predict_alike(now, self.now, [] if concerned else everything(now))

    @rule(pick=PICK, name=NAMES)
    def rename_column(self, pick, name):
        with suppress(InputError):
            self.add(Rename(self.column(pick), name), everything(self.now))

    @rule(pick=PICK, place=PICK, name=LEVELS)
    def rename_level(self, pick, place, name):
        with suppress(InputError):
            column = self.column(pick, "categorical")
            merges = name in levels_of(self.now.table.column(column))
            unconcerned = not_using(self.now, column) if merges else everything(self.now)
            self.add(MergeLevels(column, (self.level(column, place),), name), unconcerned)

    @rule(pick=PICK, place=PICK, name=LEVELS)
    def merge_levels(self, pick, place, name):
        with suppress(InputError):
            column = self.column(pick, "categorical")
            levels = self.level(column, place), self.level(column, place + 1)
            self.add(MergeLevels(column, levels, name), not_using(self.now, column))

    @rule(pick=PICK, place=PICK, kind=range(6))
    def change_a_column(self, pick, place, kind):
        with suppress(InputError):
            column = self.column(pick, "numeric" if kind > 3 else "categorical")
            levels = (self.level(column, place),)
            steps = [MarkMissing(column, levels), OrderLevels(column, levels), FillLevel(column)]
            step = [*steps, ChangeKind(column, "numeric"), FillMedian(column), MarkMissing(column, levels)][
                kind
            ]
            typed = [
                m.id for m in self.now.all_models if m.spec.coefficients and isinstance(step, OrderLevels)
            ]
            self.add(step, not_using(self.now, column) + typed)

    @rule(pick=PICK, name=NAMES, kind=range(4))
    def make_a_column(self, pick, name, kind):
        with suppress(InputError):
            column = self.column(pick, "numeric" if kind else "categorical")
            above = Condition(column, ">", ("0.5",))
            steps = [PoolRare(column, name, 0.32), CutAt(column, name, (0.5,)), QuantileBins(column, name, 2)]
            self.add([*steps, MakeOutcome(above, name)][kind], everything(self.now))

    @rule(pick=PICK, place=PICK, name=NAMES, form=EXPRESSIONS)
    def compute(self, pick, place, name, form):
        with suppress(InputError):
            x, f = self.column(pick, "numeric"), self.column(place, "categorical")
            text = form.format(x=f"`{x}`", f=f"`{f}`", level=self.level(f, pick))
            self.add(parse_computed(f"`{name}` = {text}", self.now.table.frame), everything(self.now))

    @rule(pick=PICK, place=PICK, typed=["", "1", "0.25", "q"])
    def correct_a_cell(self, pick, place, typed):
        with suppress(InputError):
            before, column = self.now, self.column(pick)
            row = int(one_of(before.table.frame.index[::-1], place))
            after = correct_cell(before, column, row, typed)
            if len(after.steps) == len(before.steps) + 1:
                assert_undone(before, after)
            assert_predict_alike(before, after, not_using(before, column) if not has_filter(before) else [])
            self.now = after

    @rule(pick=PICK, place=PICK, word=LEVELS, cell=["label", "levels", "name"])
    def edit_the_grid(self, pick, place, word, cell):
        with suppress(InputError):
            before, one, other = self.now, self.column(pick), self.column(place)
            rows = {row.name: row for row in variables(before)}
            typed = {"label": word, "levels": f"{self.level(one, place)} = {word}", "name": other}
            edited = {other: replace(rows[other], name=one)} if cell == "name" else {}
            edited[one] = replace(rows[one], **{cell: typed[cell]})
            after = with_variables(before, edited)
            with never_refused():
                assert Deletion(before, after, None).undone(after) == before
            if len(after.waiting_steps) == len(before.waiting_steps):
                assert_predict_alike(before, after, everything(before))
            if cell == "name":
                assert after.table.labels.get(other) == before.table.labels.get(one)
            self.now = after

    @rule(joins=(False, True))
    def add_a_file(self, joins):
        with suppress(InputError):
            before, other = self.now, PATIENTS if joins else LATER
            if any(one.name == other.name for one in before.source.additions):
                return
            keys, taken = (("patient", "patient"),), names_taken(before)
            added = join_of(before.source, other, keys, False, taken) if joins else AddedTable(other)
            after = add_table(before, added)
            if joins:
                assert_predict_alike(before, after, everything(before))
            was, rows = sides(before), set(before.table.frame.id)
            for one, now in sides(after).items():
                assert one not in was or [side & rows for side in now] == was[one]
            if after.steps == before.steps:
                with never_refused():
                    back = undo_last(after)
                assert_predict_alike(before, back, everything(before))
                assert back.steps == before.steps
            self.now = after

    @rule(lambda self: self.now.source.additions, pick=PICK)
    def remove_a_file(self, pick):
        with suppress(InputError):
            before = self.now
            self.now = remove_table(before, one_of(before.source.additions, pick))
            with never_refused():
                assert Deletion.between(before, self.now).undone(self.now) == before

    @rule(lambda self: self.now.active)
    def score_the_file_as_new_rows(self):
        """With only its own columns, it gets the table's probabilities, but for corrected rows."""
        now = self.now
        if (wanted := predicted(now.table, now.active.spec, now.split)) is None:
            return
        new = new_table(first_file(now.source), now.source)
        if set(now.source.columns) <= set(new.columns):
            model = assess(now.table, now.active.spec, now.split).model
            found = pd.Series(model.predict(new).probability.to_numpy(), new.frame.id)
            mended = now.source.frame.id.take([s.row for s in now.steps if s.kind == "correct_cell"])
            rows = found.index.intersection(wanted.index).difference(mended)
            np.testing.assert_allclose(found[rows], wanted[rows], 1e-6, 1e-7)

    @rule(pick=PICK, place=PICK)
    def keep_rows(self, pick, place):
        with suppress(InputError):
            column = self.column(pick, "categorical")
            self.add(KeepRows(Condition(column, "!=", (self.level(column, place),))), [])

    @rule(lambda self: self.now.steps, pick=PICK)
    def remove_a_step(self, pick):
        with suppress(InputError):
            before, at = self.now, pick % len(self.now.steps)
            step, after = before.steps[at], remove_step(before, at)
            with never_refused():
                assert Deletion.between(before, after).undone(after) == before
            if isinstance(step, Rename) and len(after.waiting_steps) == len(before.waiting_steps):
                assert_predict_alike(before, after, everything(before))
            self.now = after

    @rule(lambda self: len(self.now.models) > 1, undo=(False, True))
    def delete_a_model(self, undo):
        before = replace(self.now, active_id=self.now.active.id)
        after = before.delete_model(before.active_id)
        assert Deletion.between(before, after).undone(after) == before
        self.now = before if undo else after
        assert_predict_alike(before, after, everything(after))

    @rule(change=list(FILES), stay=(False, True))
    def correct_the_file(self, change, stay):
        try:
            frame = FILES[change](self.frame)
        except KeyError:  # this version already lacks the column
            return
        before = self.now
        after = with_corrected_file(before, Table.from_frame(frame))[0]
        assert {m.id for m in (*after.all_models, *after.waiting)} == {
            m.id for m in (*before.all_models, *before.waiting)
        }
        was, rows = sides(before), set(after.source.frame.id)
        # An appended file keeps a column that the first one loses, and its rows alone then have values.
        in_part = any(not one.keys for one in before.source.additions) and set(self.frame) - set(frame)
        for one, now in sides(after).items():
            if one in was and change != "a level respelled" and not in_part:
                assert now == [side & rows for side in was[one]]
        if change == "reordered":
            assert_predict_alike(before, after, everything(before))
        back = with_corrected_file(after, before.source)[0]
        assert {*back.steps, *(one.step for one in back.waiting_steps)} >= set(before.steps)
        # With any new file, a step waits for an earlier one that would have made its column.
        if not any(one.step.output in step.inputs for one in before.waiting_steps for step in before.steps):
            assert (back.steps, back.outcome, back.event) == (before.steps, before.outcome, before.event)
            assert_predict_alike(before, back, everything(before))
        self.now, self.frame = (after, frame) if stay else (back, self.frame)

    @rule(lambda self: self.frame is not FRAME)
    def load_the_first_file(self):
        self.now, self.frame = with_corrected_file(self.now, Table.from_frame(FRAME))[0], FRAME

    @rule(lambda self: self.now.waiting_steps, pick=PICK)
    def give_up_a_waiting_step(self, pick):
        with suppress(InputError):
            before = self.now
            self.now = give_up(before, pick % len(before.waiting_steps))
            with never_refused():
                assert Deletion.between(before, self.now).undone(self.now) == before

    @rule(lambda self: self.now.active, share=[0.1, None])
    def set_the_prevalence(self, share):
        self.now = self.now.with_prevalence(self.now.active.spec, share)

    @rule()
    def save_and_reload(self):
        before = self.now
        self.now = reopened(before)
        assert replace(self.now, source=before.source) == before
        assert_predict_alike(before, self.now, everything(before))


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOGITLAB_EDIT_RUNS", "12"))))
def test_an_edit_leaves_the_other_models_as_they_were(seed):
    draw = random.Random(seed)
    edits = Edits(SPLITS[seed % len(SPLITS)], draw.choice(PICKS))
    for _ in range(18):
        edit, choices = draw.choice([(edit, choices) for edit, when, choices in RULES if when(edits)])
        arguments = {name: draw.choice(values) for name, values in choices.items()}
        print(edit.__name__, arguments)  # shown on a failure
        edit(edits, **arguments)
