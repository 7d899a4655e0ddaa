"""What must hold for every preparation step. A new step fails here until it has an example."""

from dataclasses import dataclass, replace
from functools import cache
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.evaluate.assessment import assess
from core.evaluate.refitting import Resample, rescored
from core.export.code import script
from core.jobs import unwatched
from core.model.fitting import fit_model
from core.model.specifying import specify
from core.prepare.bins import CutAt, QuantileBins
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.computed import Compute, ComputeInFit, parse_computed
from core.prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from core.prepare.corrections import CorrectCell, for_new_rows
from core.prepare.dates import DatePart, ElapsedDays
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.prepare.replay import prepared
from core.prepare.stacked import Unstack
from core.prepare.steps import Preparation
from core.table.columns import levels_of
from core.table.references import references, renamed
from core.table.split import RandomSplit
from core.table.step import LearntStep
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, undo_step, with_corrected_file
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.code.databases import each_database
from tests.export.code.running import assert_query_scores, assert_same, probabilities, run_python, run_r
from tests.support import needs_r, simulated
from tests.workspace.support import assessed, predictions, reopened

# Each step, and a model that depends on it.
EXAMPLES = {
    ChangeKind: (ChangeKind("code", "categorical"), "y ~ a + code"),
    Rename: (Rename("g", "group"), "y ~ a * group"),
    MarkMissing: (MarkMissing("g", ("r",)), "y ~ a + g"),
    MergeLevels: (MergeLevels("g", ("q", "r"), "other"), "y ~ a * g"),
    OrderLevels: (OrderLevels("g", ("r", "q")), "y ~ a + g"),
    PoolRare: (PoolRare("town", "area", 0.12), "y ~ a + area"),
    CutAt: (CutAt("b", "band", (2, 4)), "y ~ a + band"),
    QuantileBins: (QuantileBins("gappy", "third", 3), "y ~ a + third"),
    MakeOutcome: (MakeOutcome(Condition("b", ">", ("2",)), "high"), "high ~ a + g"),
    KeepRows: (KeepRows(Condition("g", "!=", ("q",))), "y ~ a + b"),
    DropDuplicates: (DropDuplicates(), "y ~ a + g"),
    DatePart: (DatePart("start", "month", "month"), "y ~ a + month"),
    ElapsedDays: (ElapsedDays("end", "days", "start"), "y ~ a + days"),
    FillMedian: (FillMedian("gappy"), "y ~ a * gappy"),
    FillLevel: (FillLevel("town"), "y ~ a + town"),
    # These are parsed once there is a table.
    Compute: ('odd = ifelse(g == "q", a / round(b), mean(a, gappy))', "y ~ a + odd"),
    ComputeInFit: ("z = scale(gappy) * center(log(b))", "y ~ a + z"),
}
# Unstack needs a stacked table, and has the same checks in tests/impute/test_stacked.py.
STEPS = tuple(kind for kind in (*get_args(Preparation), ComputeInFit) if kind is not Unstack)
each_step = pytest.mark.parametrize("kind", STEPS, ids=lambda kind: kind.__name__)


def study():
    random, frame = np.random.default_rng(8), simulated(8, 300)
    frame = frame.assign(
        code=random.choice([1, 2, 7], 300),
        gappy=np.where(random.random(300) < 0.15, np.nan, random.normal(size=300).round(2)),
        town=random.choice(["Ayr", "Bath", "Cork", "Deal", None], 300, p=[0.4, 0.27, 0.09, 0.09, 0.15]),
        start=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 90, 300), "D"),
        end=pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 400, 300), "D"),
    )
    return pd.concat([frame, frame[:20]])


EXAMPLES[CorrectCell] = CorrectCell.of(Table.from_frame(study()).frame, "y", 40, ""), "y ~ a + g"


@dataclass(frozen=True)
class Example:
    folder: object
    before: Workspace
    workspace: Workspace

    @property
    def step(self):
        return self.workspace.steps[0]


@pytest.fixture(scope="module")
def example_of(tmp_path_factory):
    @cache
    def make(kind):
        step, formula = EXAMPLES[kind]
        study().to_csv(path := tmp_path_factory.mktemp("step") / "study.csv", index=False)
        before = Workspace(read_table(path), outcome="y", event="1", split=RandomSplit())
        workspace = add_step(
            before, parse_computed(step, before.table.frame) if isinstance(step, str) else step
        )
        return Example(path.parent, before, workspace.add_model(specify(workspace.table, formula)[0]))

    return make


@pytest.fixture
def example(example_of, kind):
    return example_of(kind)


@each_step
def test_it_declares_every_column_that_it_reads_or_makes(example):
    step, frame = example.step, example.before.table.frame
    assert set(references(step)) == {*step.inputs, step.output} - {None}
    assert step.new_column == (None if step.output in frame else step.output)
    for name in references(step):
        step = renamed(step, name, f"_{name}")
    names = {name: f"_{name}" for name in (*frame, *references(example.step))}
    pd.testing.assert_frame_equal(
        step.apply(frame.rename(columns=names)), example.step.apply(frame).rename(columns=names)
    )


@each_step
def test_it_changes_no_frame_in_place(example):
    frame = example.before.table.frame
    copy = frame.copy(deep=True)
    example.step.apply(frame)
    pd.testing.assert_frame_equal(frame, copy)


@each_step
def test_predictions_survive_renaming_every_column(example):
    workspace = example.workspace
    for name in workspace.table.columns:
        workspace = add_step(workspace, Rename(name, f"{name} `2`"))
    np.testing.assert_array_equal(predictions(workspace), predictions(example.workspace))


@each_step
def test_predictions_survive_renaming_every_level(example):
    workspace = example.workspace
    learnt = {
        name for step in workspace.table.steps if isinstance(step, LearntStep) for name in references(step)
    }
    for name in workspace.table.columns:
        if name not in learnt and (workspace.table.kind(name) == "categorical" or name == "y"):
            for at, level in enumerate(levels_of(workspace.table.column(name))):
                workspace = add_step(workspace, MergeLevels(name, (level,), f"level {20 - at}"))
    np.testing.assert_array_equal(predictions(workspace), predictions(example.workspace))


@each_step
def test_undo_is_exact(example):
    assert undo_step(add_step(example.before, example.step)) == example.before


@each_step
def test_predictions_survive_saving(example):
    opened = reopened(example.workspace)
    assert replace(opened, source=example.workspace.source) == example.workspace
    np.testing.assert_array_equal(predictions(opened), predictions(example.workspace))


@each_step
def test_predictions_survive_stripping_the_data(example):
    bare = reopened(without_data(example.workspace)[0])
    found = bare.scoring_model(bare.active).predict(example.workspace.source)
    np.testing.assert_allclose(found.probability, predictions(example.workspace), 1e-12)


@each_step
def test_it_returns_with_its_model_after_a_file_that_lacked_its_column(example):
    workspace, source = example.workspace, example.workspace.source
    lacking = Table.from_frame(source.frame.drop(columns=list(example.step.inputs)))
    meanwhile = with_corrected_file(workspace, lacking)[0]
    if example.step.inputs:
        assert (meanwhile.steps, meanwhile.all_models) == ((), ())
    assert with_corrected_file(meanwhile, source)[0] == workspace


@each_step
def test_a_fold_equals_a_plain_fit_to_its_rows(example):
    """The plain fit has a table of only those rows, so it cannot have learnt from the others."""
    model = assessed(example.workspace).model
    learns = np.arange(len(model.cases)) % 3 > 0
    (fold,) = rescored(model, [Resample(learns.astype(int), np.flatnonzero(~learns))], 1, unwatched)
    ids, source = model.table.frame.index[model.cases.rows], example.workspace.source
    plain = assess(
        prepared(Table.from_frame(source.frame.loc[ids[learns]]), for_new_rows([example.step])), model.spec
    ).model
    wanted = probabilities(plain.predict(source.frame.loc[ids[~learns]])).ravel()
    np.testing.assert_allclose(fold.probability, wanted, 1e-7)


@each_step
def test_new_rows_replay_one_at_a_time_as_they_do_together(example):
    model, source = assessed(example.workspace).model, example.workspace.source
    together = predictions(example.workspace)
    ids = model.table.frame.index[model.cases.rows]
    fitted = probabilities(model.predict_prepared(model.table.frame.loc[ids])).ravel()
    np.testing.assert_allclose(together[ids], fitted, 1e-12)
    for row in range(12):
        alone = probabilities(model.predict(source.frame.iloc[[row]].drop(columns="y")))
        np.testing.assert_allclose(alone.ravel(), together[[row]], 1e-12)
    assert len(model.predict(source.frame.iloc[:0])) == 0


@each_step
def test_python_gives_the_same_numbers(example):
    assessment = assessed(example.workspace)
    assert_same(run_python(script("python", assessment), example.folder), assessment)


@each_step
@each_database
def test_sql_gives_the_same_numbers(example, database):
    assert_query_scores(database, assessed(example.workspace), example.workspace.source)


@needs_r
def test_r_gives_the_same_numbers(example_of, subtests):
    """One test, so that R starts once."""
    examples = [example_of(kind) for kind in STEPS]
    for one in examples:
        (one.folder / "analysis.R").write_text(script("r", assessed(one.workspace)), "utf-8")
    for one, found in zip(examples, run_r([one.folder for one in examples]), strict=True):
        with subtests.test(one.step.kind):
            assert "error" not in found
            assert_same(found, assessed(one.workspace))


@dataclass(frozen=True)
class EventRate(LearntStep):
    """Learns from two columns, and scores with one."""

    inputs = ("g", "y")
    output = "risky"

    def learn(self, frame, weight):
        rates = frame.groupby("g").y.mean()
        return MakeOutcome(Condition("g", "=", (rates.idxmax(),)), "risky")

    def describe(self):
        return "Mark the level with the most events"


def test_a_step_can_learn_from_the_outcome_which_new_rows_lack():
    table = prepared(Table.from_frame(simulated(1, 600)), (EventRate(),))
    spec = specify(table, "y ~ risky")[0]
    model = fit_model(table, spec, assess(table, spec).model.cases)
    rates = table.frame.groupby(table.frame.g == "q").y.mean()
    found = model.predict(pd.DataFrame({"g": ["p", "q"]}))
    assert list(found.probability) == pytest.approx(list(rates))
