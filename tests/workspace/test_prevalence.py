"""The real prevalence belongs to the data set. Expected shifts are worked out from the counts."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from core.design.terms import PartName, Variable
from core.errors import InputError
from core.evaluate.assessment import assess
from core.explain.prevalence import prevalence_exceptions
from core.model.specifying import specify
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.storage.project import read_project
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.support import DATA, simulated
from tests.workspace.support import reopened

FRAME = simulated(0, 300).assign(w=lambda frame: 1 + frame.b, z=lambda frame: (frame.b > 2).astype(int))
TABLE = Table.from_frame(FRAME)


def spec_of(formula="y ~ a", **options):
    return specify(TABLE, formula, **options)[0]


def at_five_percent():
    workspace = Workspace(TABLE, outcome="y", event="1").add_model(spec_of()).add_model(spec_of("y ~ a + g"))
    return workspace.with_prevalence(workspace.active.spec, 0.05)


def prevalences(workspace):
    return [model.spec.prevalence for model in workspace.all_models]


def test_every_model_of_the_outcome_follows_new_ones_too():
    workspace = at_five_percent().add_model(spec_of("y ~ b", method="firth")).add_model(spec_of("z ~ a"))
    assert prevalences(workspace) == [0.05, 0.05, 0.05, None]
    assert not prevalence_exceptions(workspace, workspace.all_models)
    assert prevalences(workspace.with_prevalence(spec_of(), None)) == [None] * 4
    with pytest.raises(InputError, match="between 0% and 100%"):
        workspace.with_prevalence(spec_of(), 1.5)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"method": "probit"}, "cannot correct a probit model"),
        ({"method": "linear"}, "cannot correct a linear"),
        ({"sampling_weights": "w"}, "Sampling weights already"),
    ],
)
def test_a_model_that_cannot_follow_is_named_with_the_reason_and_follows_again_when_it_can(options, reason):
    before = at_five_percent()
    workspace = before.edit_model(1, replace(spec_of(**options), prevalence=0.05))
    # Weights are the data set's, so they reach the other model too.
    assert prevalences(workspace) == [None, None if "sampling_weights" in options else 0.05]
    note = prevalence_exceptions(workspace, workspace.models[:1])
    assert note.startswith("“Model 1”: Not corrected to the real prevalence of 5.0%.")
    assert reason in note
    assert workspace.edit_model(1, spec_of()) == before


def test_a_model_entered_by_hand_is_judged_at_the_real_prevalence_and_not_shifted():
    given = replace(
        spec_of(), method="published", coefficients=(((), -3.0), ((PartName(Variable("a")),), 1.0))
    )
    workspace = at_five_percent().add_model(given)
    scores = assess(TABLE, workspace.active.spec).train
    assert logit(scores.probability) == pytest.approx(FRAME.a - 3)
    assert scores.event_rate().value == pytest.approx(0.05)


def test_the_other_class_has_the_other_share():
    workspace = at_five_percent()
    turned = workspace.with_event("0")
    assert prevalences(turned) == [0.95, 0.95]
    assert turned.prevalence == 0.95
    first, second = (assess(TABLE, one.active.spec).train.probability for one in (workspace, turned))
    assert first == pytest.approx(1 - second)
    assert turned.with_event("1") == workspace


def test_a_subset_is_shifted_as_the_whole_is():
    workspace = at_five_percent().add_model(spec_of(subset=["a>=0"]))
    assert "In this subset, the real prevalence of 5.0% comes to" in prevalence_exceptions(
        workspace, workspace.models
    )
    filtered = add_step(workspace, KeepRows(Condition("g", "=", ("p", "q"))))
    for one in (workspace, filtered):
        shift = logit(0.05) - logit(one.table.frame.y.mean())
        assert assess(one.table, one.active.spec).model.shift == pytest.approx(shift)


def test_it_outlasts_a_rename_and_saving():
    workspace = add_step(at_five_percent(), Rename("y", "ill"))
    opened, bare = (reopened(one) for one in (workspace, without_data(workspace)[0]))
    assert prevalences(opened.add_model(replace(opened.active.spec, prevalence=None))) == [0.05] * 3
    assert (bare.prevalence, prevalences(bare)) == (0.05, [0.05] * 2)


def test_models_of_format_1_keep_their_own():
    workspace = read_project(DATA / "format-1-prevalence.logitlab")
    assert [model.name for model in workspace.models] == ["Plain", "Ten", "Subset", "Five"]
    assert prevalences(workspace.at_real_prevalence()) == [None, 0.1, 0.05, 0.05]
    note = prevalence_exceptions(workspace, workspace.models)
    assert "“Plain”: Not corrected to the real prevalence of 5.0%. It was saved without one." in note
    assert "“Ten”: Saved with a prevalence of its own, 10.0%." in note
    assert "“Subset”: Saved with a prevalence of its own, 5.0%." in note
    assert "Five" not in note
    plain = workspace.models[0].spec
    assert prevalences(workspace.add_model(plain))[-1] == 0.05
    assert prevalences(workspace.with_event("0")) == [None, 0.9, 0.95, 0.95]
    assert prevalences(workspace.with_prevalence(plain, 0.02)) == [0.02, 0.1, 0.05, 0.02]
    everywhere = workspace.with_prevalence(plain, 0.02, everywhere=True)
    shifts = [assess(workspace.table, model.spec).model.shift for model in everywhere.models]
    assert shifts == pytest.approx(np.full(4, logit(0.02) - logit(workspace.table.frame.y.mean())))
