"""A formula's own expressions, crossed with the steps, saving, new rows and exported code."""

import shutil

import numpy as np
import pandas as pd
import pytest

from core import InputError, fit, read_table
from core.export.code import script
from core.model.specifying import specify
from core.prepare.columns import MarkMissing, Rename
from core.prepare.computed import parse_computed
from core.prepare.expressions.parsing import MOST_DEPTH
from core.prepare.fills import FillMedian
from core.prepare.levels import MergeLevels
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.edits import add_step, undo_step, with_corrected_file
from core.workspace.formulas import with_formula
from core.workspace.remedies import AddSteps
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.code.databases import each_database
from tests.export.code.running import assert_query_scores, assert_same, run_python, run_r
from tests.support import DATA
from tests.workspace.support import assessed, predictions, reopened

FORMULA = 'default ~ log(amount + 1) * scale(age) + I(amount / (months - 12)) + I(housing == "own")'


@pytest.fixture(scope="module")
def workspace():
    start = Workspace(read_table(DATA / "credit.csv"), outcome="default", event="Yes", split=RandomSplit())
    start = start.add_model(specify(start.table, "default ~ 1")[0])
    return with_formula(start, start.active_id, FORMULA)


def test_the_table_gains_no_column_and_undefined_rows_are_counted(workspace):
    found = assessed(workspace)
    assert workspace.table.columns == workspace.source.columns
    rows = (workspace.source.frame.months.iloc[found.offered.rows] == 12).sum()
    assert f"in {rows} training rows" in next(
        n.message for n in found.notices if n.code == "undefined_results"
    )


def test_it_follows_renames_and_their_undoing(workspace):
    renamed = add_step(
        add_step(workspace, Rename("amount", "loan size")), MergeLevels("housing", ("own",), "A")
    )
    assert renamed.active.formula == (
        'default ~ log(`loan size` + 1) + scale(age) + I(`loan size`/(months - 12)) + I(housing == "A") '
        "+ log(`loan size` + 1):scale(age)"
    )
    np.testing.assert_array_equal(predictions(renamed), predictions(workspace))
    assert with_formula(renamed, renamed.active_id, renamed.active.formula).active.spec == renamed.active.spec
    assert undo_step(undo_step(renamed)) == workspace


def test_it_waits_while_its_level_is_merged_with_another(workspace):
    merged = add_step(workspace, MergeLevels("housing", ("own", "rent"), "paid"))
    assert (merged.all_models, len(merged.waiting)) == ((), 1)
    assert undo_step(merged) == workspace


def test_it_waits_for_a_file_that_lacks_its_column(workspace):
    lacking = Table.from_frame(workspace.source.frame.drop(columns="months"))
    meanwhile, notices = with_corrected_file(workspace, lacking)
    assert "no column named “months”" in notices[-1].message
    assert with_corrected_file(meanwhile, workspace.source)[0] == workspace


def test_it_sees_the_steps_that_are_added_after_it(workspace):
    frame, training = workspace.source.frame, assessed(workspace).offered.rows
    changed = add_step(add_step(workspace, MarkMissing("months", ("12",))), FillMedian("months"))
    months = frame.months.mask(frame.months == 12)
    by_hand = frame.assign(months=months.fillna(months.iloc[training].median())).iloc[training]
    wanted = fit(by_hand, FORMULA).estimates
    np.testing.assert_allclose(assessed(changed).model.estimates, wanted, 1e-8)


def test_it_is_saved_and_scores_without_the_data(workspace):
    assert reopened(workspace).active == workspace.active
    bare = reopened(without_data(workspace)[0])
    assert set(bare.source.columns) == {"amount", "age", "months", "housing"}
    found = bare.scoring_model(bare.active).predict(workspace.source)
    np.testing.assert_allclose(found.probability, predictions(workspace), 1e-12)


def test_the_deepest_expression_is_saved(workspace):
    formula = f"default ~ {'scale(' * MOST_DEPTH}age{')' * MOST_DEPTH}"
    deep = with_formula(workspace, workspace.active_id, formula)
    bare = reopened(without_data(deep)[0])
    found = bare.scoring_model(bare.active).predict(workspace.source)
    np.testing.assert_allclose(found.probability, predictions(deep), 1e-12)


def test_scripts_give_the_same_numbers(workspace, tmp_path):
    shutil.copy(DATA / "credit.csv", tmp_path)
    found = assessed(workspace)
    runs = [run_python(script("python", found), tmp_path)]
    if shutil.which("Rscript"):
        (tmp_path / "analysis.R").write_text(script("r", found), "utf-8")
        runs += run_r([tmp_path])
    for run in runs:
        assert_same(run, found)


@each_database
def test_sql_gives_the_same_numbers(workspace, database):
    assert_query_scores(database, assessed(workspace), workspace.source)


def test_the_keyword_makes_columns_that_new_rows_need_not_have():
    frame = pd.read_csv(DATA / "credit.csv")
    model = fit(frame, "default ~ z", compute=["monthly = amount / months", "z = scale(monthly)"])
    plain = fit(frame.assign(monthly=frame.amount / frame.months), "default ~ monthly")
    new = pd.DataFrame({"amount": [900, 50], "months": [10, 0], "z": [5, 5]})
    wanted = plain.predict(pd.DataFrame({"monthly": [90, np.nan]}))
    np.testing.assert_allclose(model.predict(new).probability, wanted.probability, 1e-9)


def test_cbind_of_two_counts_is_a_model_of_trials():
    frame = pd.read_csv(DATA / "menarche.csv").eval("Others = Total - Menarche")
    wanted = fit(frame, "Menarche ~ Age", trials="Total")
    assert fit(frame, "cbind(Menarche, Others) ~ Age").aic == pytest.approx(wanted.aic)
    with pytest.raises(InputError, match="not several"):
        fit(frame, "cbind(Menarche, Others) ~ Age", weights="Total")
    start = Workspace(Table.from_frame(frame), outcome="Menarche").add_fresh_model()
    typed = with_formula(start, start.active_id, "cbind(Menarche, Others) ~ Age")
    assert assessed(typed).model.aic == pytest.approx(wanted.aic)
    assert len(with_formula(typed, typed.active_id, "cbind(Menarche, Others) ~ log(Age)").steps) == 1


def test_a_remedy_that_marks_a_code_reaches_a_column_computed_before(workspace):
    computed = add_step(workspace, parse_computed("years = months / 12", workspace.table.frame))
    marked = AddSteps("Mark", (MarkMissing("months", ("6",)),)).apply(computed)
    assert marked.table.column("years").isna().equals(workspace.source.column("months") == 6)
