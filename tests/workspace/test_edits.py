from dataclasses import replace

import numpy as np
import pytest

from core.errors import InputError
from core.model.specifying import specify
from core.prepare.bins import CutAt
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.conditions import KeepRows, MakeOutcome
from core.prepare.fills import FillMedian
from core.prepare.levels import MergeLevels
from core.table.cases import Weighting
from core.table.split import GroupSplit
from core.table.subset import Condition, Subset
from core.table.table import Table
from core.workspace.edits import add_step, remove_step, undo_step, with_corrected_file
from core.workspace.reconcile import waiting_notices
from core.workspace.workspace import Workspace
from tests.support import simulated

FRAME = simulated(1).assign(site=np.arange(200) % 9, n=2)


def started(formula="y ~ poly(a, 2) + b*g", **changes):
    source = Table.from_frame(FRAME)
    spec = replace(specify(source, formula, reference={"g": "q"})[0], **changes)
    return Workspace(source, outcome="y", event="1", split=GroupSplit("site")).add_model(spec, "M")


def test_renames_carry_everything_along_and_back():
    subset = Subset((Condition("b", ">", ("0",)),))
    before = after = started(weighting=Weighting("frequency", "n"), cluster="site", subset=subset)
    for name in FRAME.columns:
        after = add_step(after, Rename(name, name.upper()))
    spec = after.active.spec
    assert spec.formula == "Y ~ poly(A, 2) + B + G + B:G"
    assert (spec.references, spec.roles, after.outcome, after.split.column) == (
        (("G", "q"),),
        ("N", "SITE"),
        "Y",
        "SITE",
    )
    for _ in FRAME.columns:
        after = undo_step(after)
    assert after == before


def test_removing_a_rename_carries_later_steps_back():
    workspace = started()
    for step in (Rename("b", "c"), MarkMissing("c", ("0",)), Rename("c", "d"), FillMedian("d")):
        workspace = add_step(workspace, step)
    found = remove_step(workspace, 0)
    assert found.steps == (MarkMissing("b", ("0",)), Rename("b", "d"), FillMedian("d"))
    assert found.models == workspace.models


def test_merged_levels_carry_the_reference_and_event():
    merged = add_step(add_step(started(), MergeLevels("g", ("q", "r"), "s")), MergeLevels("y", ("1",), "ill"))
    assert (merged.active.spec.references, merged.active.spec.event, merged.event) == (
        (("g", "s"),),
        "ill",
        "ill",
    )
    assert undo_step(undo_step(merged)).models == started().models


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (ChangeKind("a", "categorical"), "poly(a, 2) needs numbers"),
        (KeepRows(Condition("g", "!=", ("q",))), "reference level “q”"),
        (MarkMissing("y", ("1",)), "nothing to predict"),
    ],
)
def test_a_model_that_a_step_breaks_is_named_and_comes_back(step, cause):
    before = started()
    after = add_step(before, step)
    assert not after.models
    assert cause in waiting_notices(after)[0].message
    assert undo_step(after) == before


def test_a_made_outcome_takes_over_and_keeps_its_source_out_of_models():
    before = started()
    after = add_step(
        add_step(before, CutAt("b", "c", (2,))), MakeOutcome(Condition("b", ">", ("3",)), "high")
    )
    assert (after.outcome, after.event, after.reserved) == ("high", "yes", ("site", "b", "c"))
    assert undo_step(undo_step(after)) == before


def test_what_would_lose_work_is_refused():
    workspace = add_step(add_step(started(), CutAt("b", "c", (2,))), MarkMissing("c", ("under 2",)))
    with pytest.raises(InputError, match="A later step needs this one"):
        remove_step(workspace, 0)
    with pytest.raises(InputError, match="would break the split"):
        add_step(workspace, KeepRows(Condition("site", "=", ("1",))))
    with pytest.raises(InputError, match="never filled"):
        add_step(workspace, FillMedian("y"))


def test_rows_without_an_outcome_are_cases_to_score():
    source = Table.from_frame(FRAME.assign(y=FRAME.y.mask(FRAME.index < 3)))
    assert list(Workspace(source, outcome="y").cases_to_score.index) == [0, 1, 2]


def test_a_corrected_file_keeps_the_work():
    before = add_step(started(subset=Subset(excluded=(4,))), MarkMissing("b", ("0",)))
    source = Table.from_frame(FRAME.assign(a=FRAME.a + 1))
    assert with_corrected_file(before, source) == (replace(before, source=source), ())


def test_a_corrected_file_names_what_no_longer_applies():
    before = add_step(started(subset=Subset(excluded=(4,))), MarkMissing("b", ("0",)))
    after, notices = with_corrected_file(before, Table.from_frame(FRAME.drop(columns=["b", "site"])[1:]))
    assert (after.models, after.steps, after.split) == ((), (), None)
    for notice, start in zip(
        notices, ["The step", "The grouping", "“M” leaves out the same rows"], strict=True
    ):
        assert notice.message.startswith(start)


def test_an_unfinished_model_is_not_shelved_by_an_unrelated_step():
    before = started(weighting=Weighting("frequency", "a"))
    assert add_step(before, MarkMissing("b", ("0",))).models == before.models
