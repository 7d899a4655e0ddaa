"""An edit changes what it is asked to, and nothing else."""

from dataclasses import fields, replace

import numpy as np
import pytest
from scipy.special import expit

from core.design.terms import Variable
from core.errors import InputError
from core.evaluate.assessment import assess
from core.evaluate.decision import Decision, TypedValue
from core.infer.changes import Change, Choices
from core.model.search_spec import Search
from core.model.specifying import specify
from core.model.typed_coefficients import coefficient_columns, with_coefficient
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.conditions import KeepRows, MakeOutcome
from core.prepare.levels import MergeLevels, OrderLevels
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, remove_step, undo_step
from core.workspace.reconcile import waiting_notices
from core.workspace.settings import Settings
from core.workspace.storage.project import read_project
from core.workspace.undo import Deletion
from core.workspace.workspace import Workspace
from tests.storage.everything import clinic
from tests.support import DATA, simulated
from tests.workspace.support import predictions, reopened

FRAME = simulated(2)
SOURCE = Table.from_frame(FRAME)


def started(formula="y ~ a * g", **options):
    return Workspace(SOURCE, outcome="y", event="1").add_model(
        specify(SOURCE, formula, **options)[0], "M", formula
    )


def by_hand(**typed):
    typed = {"(Intercept)": -0.5, "a": 0.8, "gq": 0.7, "gr": -0.4, "a:gq": 0.25} | typed
    workspace = started()
    spec = replace(workspace.active.spec, method="published")
    for column in coefficient_columns(SOURCE, spec, None):
        spec = with_coefficient(spec, column, str(typed.get(column.name, 0)))
    return workspace.edit_model(1, spec)


@pytest.mark.parametrize(
    "step",
    [
        Rename("a", "g2"),
        Rename("g", "a2"),
        MergeLevels("g", ("q",), "z"),
        MergeLevels("g", ("p",), "z"),
        MergeLevels("y", ("1",), "ill"),
        OrderLevels("g", ("r", "q")),
    ],
    ids=str,
)
def test_a_model_entered_by_hand_predicts_as_it_was_typed(step):
    q, r = FRAME.g == "q", FRAME.g == "r"
    wanted = expit(-0.5 + 0.8 * FRAME.a + 0.7 * q - 0.4 * r + 0.25 * FRAME.a * q)
    np.testing.assert_allclose(predictions(add_step(by_hand(), step)), wanted, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    "step",
    [MergeLevels("g", ("q", "r"), "s"), MergeLevels("g", ("p", "q"), "q"), MarkMissing("g", ("p",))],
    ids=str,
)
def test_it_waits_where_its_coefficients_would_lose_their_meaning(step):
    before = by_hand()
    after = add_step(before, step)
    assert (after.models, len(waiting_notices(after))) == ((), 1)
    assert undo_step(after) == before


def test_a_level_never_inherits_the_coefficient_of_one_that_has_gone():
    before = add_step(by_hand(), MarkMissing("g", ("r",)))
    after = add_step(before, MergeLevels("g", ("q",), "r"))
    np.testing.assert_array_equal(predictions(after), predictions(before))
    assert undo_step(after) == before


def test_it_waits_when_its_number_becomes_categories():
    workspace = started("y ~ b")
    spec = replace(workspace.active.spec, method="published")
    spec = with_coefficient(spec, coefficient_columns(SOURCE, spec, None)[1], "0.3")
    after = add_step(workspace.edit_model(1, spec), ChangeKind("b", "categorical"))
    assert "entered for “b” as numbers" in waiting_notices(after)[0].message


def test_levels_with_one_coefficient_merge_and_part():
    before = by_hand(gr=0.7, **{"a:gr": 0.25})
    after = add_step(before, MergeLevels("g", ("q", "r"), "s"))
    np.testing.assert_array_equal(predictions(after), predictions(before))
    assert undo_step(after) == before


def test_coefficients_and_sides_of_the_first_format_stay():
    """Its "gx" named both a level of g and a column."""
    workspace = read_project(DATA / "format-1-by-hand.logitlab")
    a, b, g, gx = (workspace.source.column(name) for name in ("a", "b", "g", "gx"))
    q = g == "q:r"
    wanted = expit(
        -0.5 + 0.7 * q - 0.4 * (g == "x") + (0.8 + 0.25 * q + 0.1 * gx) * a - 0.4 * gx - 0.03 * b**2
    )
    np.testing.assert_allclose(predictions(workspace), wanted, rtol=0, atol=1e-12)
    for step in (Rename("gx", "big"), OrderLevels("g", ("x",))):
        workspace = add_step(workspace, step)
    np.testing.assert_allclose(predictions(workspace), wanted, rtol=0, atol=1e-12)
    test = assess(workspace.table, workspace.active.spec, workspace.split).held_out
    assert test.rows.tolist() == [0, 3, 8, 10, 19, 20, 21, 24, 26, 38, 39, 41, 42, 43, 51, 53, 57]


def test_a_level_is_renamed_in_subsets_contrasts_and_typed_cases():
    before = replace(
        started("y ~ a", subset="g!=q"),
        contrasts=Choices((Change("g", "values", values=("q", "p")),), (("g", ("q",)),)),
        decision=Decision(cases=((TypedValue("g", "q"),),)),
    )
    after = add_step(before, MergeLevels("g", ("q",), "z"))
    np.testing.assert_array_equal(predictions(after), predictions(before))
    assert after.contrasts == Choices((Change("g", "values", values=("z", "p")),), (("g", ("z",)),))
    assert after.decision.cases == ((TypedValue("g", "z"),),)


def test_a_subset_never_gains_the_rows_of_a_level_that_it_did_not_name():
    assert add_step(started("y ~ a", subset="g=q"), MergeLevels("g", ("q", "r"), "s")).models == ()
    merged = add_step(started("y ~ a", subset="g=q,r"), MergeLevels("g", ("q", "r"), "s"))
    assert merged.active.spec.subset.conditions == (Condition("g", "=", ("s",)),)


def test_a_subset_of_a_merged_level_keeps_its_rows_without_the_merge():
    merged = add_step(Workspace(SOURCE, outcome="y", event="1"), MergeLevels("g", ("q", "r"), "s"))
    merged = merged.add_model(specify(merged.table, "y ~ a", subset="g=s")[0])
    np.testing.assert_array_equal(predictions(undo_step(merged)), predictions(merged))


@pytest.mark.parametrize(
    "step",
    [
        MergeLevels("g", ("q", "r"), "s"),
        MergeLevels("g", ("r",), "p"),
        MergeLevels("y", ("0", "1"), "any"),
        MakeOutcome(Condition("b", ">", ("3",)), "high"),
        MarkMissing("y", ("0",)),
        Rename("a", "z"),
    ],
    ids=str,
)
@pytest.mark.parametrize("has_model", [True, False])
def test_undo_gives_exactly_the_earlier_state_even_after_saving(step, has_model):
    before = started("y~a*g", reference={"g": "r"}) if has_model else Workspace(SOURCE, outcome="y")
    before = before.with_event("0")
    after = reopened(add_step(before, step))
    assert replace(undo_step(after), source=SOURCE) == before


def test_removing_an_earlier_merge_gives_back_the_reference_and_keeps_later_work():
    workspace = started(reference={"g": "r"})
    for step in (MergeLevels("g", ("q", "r"), "s"), Rename("g", "group")):
        workspace = add_step(workspace, step)
    workspace = workspace.edit_model(1, replace(workspace.active.spec, method="probit"))
    found = remove_step(workspace, 0)
    assert (found.active.spec.references, found.active.spec.method) == ((("group", "r"),), "probit")
    assert Deletion.between(workspace, found).undone(found) == workspace


def test_a_model_that_could_not_be_fitted_yet_stays_within_reach_after_undo():
    before = started("y ~ a", weights="a")
    after = add_step(before, MarkMissing("a", tuple(str(one) for one in FRAME.a)))
    assert undo_step(after) == before


def test_a_merge_whose_level_a_later_step_names_cannot_be_removed():
    workspace = add_step(started("y ~ a"), MergeLevels("g", ("q", "r"), "s"))
    workspace = add_step(add_step(workspace, Rename("g", "h")), KeepRows(Condition("h", "!=", ("s",))))
    with pytest.raises(InputError, match="A later step needs this one"):
        remove_step(workspace, 0)


def test_a_new_model_keeps_only_what_belongs_to_the_data():
    source = Table.from_frame(FRAME.assign(n=2, site=np.arange(200) % 9))
    plain = specify(source, "y ~ 1", weights="n", cluster="site")[0]
    used = specify(
        source, "y ~ a + b", weights="n", cluster="site", method="probit", subset="g=q", exclude_rows=[3]
    )[0]
    search = Search(((Variable("a"),),), "backward", "aic")
    workspace = Workspace(source, outcome="y", event="1").add_model(
        replace(used, search=search, confidence=0.9)
    )
    assert workspace.add_fresh_model().active.spec == workspace.add_model(plain).active.spec


@pytest.mark.parametrize(
    ("formula", "options"),
    [("b ~ a", {"trials": "n"}), ("g ~ a", {"method": "ordinal", "levels": "r,p,q"})],
)
def test_a_new_model_keeps_what_the_outcome_is(formula, options):
    source = Table.from_frame(FRAME.assign(n=20))
    spec = specify(source, formula, **options)[0]
    workspace = Workspace(source, outcome=spec.outcome).add_model(spec)
    assert workspace.add_fresh_model().active.spec == replace(spec, terms=())


def test_every_saved_field_follows_a_rename_and_can_be_undone():
    """Fails for a new field that names a column as plain text, or that `Settings` lacks."""
    before = after = clinic()
    for name in before.table.columns:
        after = add_step(after, Rename(name, f"new {name}"))
    apart = {"source", "external", "steps", "waiting_steps", "overwritten"}
    for name in {field.name for field in fields(Workspace)} - apart:
        for column in before.table.columns:
            assert repr(column) not in repr(getattr(after, name)), name
        if getattr(after, name) != getattr(before, name) and name not in ("all_models", "waiting"):
            assert hasattr(Settings(), name)


def test_a_model_entered_by_hand_says_the_same_of_the_other_event():
    np.testing.assert_allclose(predictions(by_hand().with_event("0")), 1 - predictions(by_hand()), atol=1e-11)
    assert by_hand().with_event("0").with_event("1") == by_hand()
