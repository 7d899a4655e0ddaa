"""Once a column is known to group the rows, nothing forgets it."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import fit, read_table
from core.compare.comparison import compare
from core.errors import InputError
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.calibration import Calibration
from core.evaluate.external import validate_externally
from core.evaluate.subgroups import Subgroups
from core.evaluate.validation import Validation
from core.explain.data.explore_sheets import baseline_sheet
from core.explore.rates import event_rates, groups_of
from core.explore.view import view_of
from core.learn.complexity import Complexity
from core.learn.material import material_of
from core.model.methods.shrinkage import inner_folds
from core.model.search_spec import Search
from core.model.specifying import specify
from core.prepare.columns import Rename
from core.table.split import ColumnSplit, GroupSplit, RandomSplit
from core.table.table import Table
from core.workspace.edits import add_step, with_corrected_file
from core.workspace.storage.project import project_bytes, read_project
from core.workspace.workspace import Workspace
from tests.support import DATA, simulated, table

FAULTS = DATA / "faults"
BACTERIA = table("bacteria")
WAYS = {
    "a model's cluster": lambda now: now.edit_model(1, replace(now.model(1).spec, cluster="ID")),
    "a group split": lambda now: replace(now, split=GroupSplit("ID")),
    "the folds' group column": lambda now: replace(now, validation=Validation(group_column="ID")),
}


def spec_of(data=BACTERIA, formula="y ~ trt + week", **options):
    return specify(data, formula, **({"event": "y"} if data is BACTERIA else {}), **options)[0]


def workspace_of(*methods):
    workspace = Workspace(BACTERIA, outcome="y", event="y", split=RandomSplit())
    for method in methods:
        workspace = workspace.add_model(spec_of(method=method))
    return workspace


def fitted(workspace):
    return [assess(workspace.table, model.spec, workspace.split) for model in workspace.models]


def children(cases):
    return set(BACTERIA.column("ID").take(cases.rows))


def codes(notices):
    return [notice.code for notice in notices]


def visits(seed, copies):
    """Each patient's one row, copied: no more evidence than the first rows alone."""
    frame = simulated(seed, 120).assign(id=np.arange(120))
    return frame.loc[frame.index.repeat(copies)]


def test_a_random_split_of_clustered_noise_finds_nothing(logitlab):
    flags = "--formula", "y ~ . - id", "--cluster", "id", "--train-share", 0.7
    assert logitlab("fit", FAULTS / "noise_visits.csv", *flags)["test"]["auc"] < 0.66


@pytest.mark.parametrize("flags", [("--split-group", "id"), ("--cluster", "id", "--train-share", 0.7)])
def test_a_penalty_is_chosen_on_whole_groups(logitlab, flags):
    found = logitlab(
        "fit", FAULTS / "lasso_visits.csv", "--formula", "y ~ . - id", "--method", "lasso", *flags
    )
    assert found["test"]["log_loss"] < 0.85


@pytest.mark.parametrize("way", WAYS)
def test_saying_it_once_reaches_every_model_split_and_fold(way):
    workspace = WAYS[way](workspace_of("logit", "linear", "lasso")).add_model(spec_of(method="probit"))
    assessments = fitted(workspace)
    assert len({tuple(one.held_out.rows) for one in assessments}) == 1
    for one in assessments:
        cases = one.model.cases
        assert not children(cases) & children(one.held_out)
        folds = cross_validated(one, Validation(), despite_test=True).cross_validation.folds
        for held in (*folds, *inner_folds(cases)):
            assert not children(cases.where(held > 0)) & children(cases.where(held == 0))
        if one.model.method.has_errors:
            assert set(one.model.coefficients.df) == {len(children(cases)) - 1}


def test_the_groups_outlive_their_model_a_rename_and_a_reload_until_they_are_unsaid(tmp_path):
    workspace = WAYS["a model's cluster"](workspace_of("logit", "lasso", "ridge"))
    before = fitted(workspace)[1].model.estimates
    workspace = add_step(workspace.delete_model(3).delete_model(1), Rename("ID", "child"))
    (tmp_path / "saved.logitlab").write_bytes(project_bytes(workspace))
    workspace = read_project(tmp_path / "saved.logitlab")
    assert workspace.group_column == "child"
    assert fitted(workspace)[0].model.estimates == pytest.approx(before)
    plain = fitted(workspace_of("lasso"))[0].model.estimates
    assert fitted(workspace.with_cluster(None))[0].model.estimates == pytest.approx(plain)


@pytest.mark.parametrize("way", WAYS)
def test_a_corrected_file_keeps_the_sides_of_whole_groups(way):
    workspace = WAYS[way](workspace_of("logit", "ridge"))
    before = children(fitted(workspace)[0].held_out)
    frame = BACTERIA.frame
    gone = frame.ID.iloc[0]
    corrected, _ = with_corrected_file(workspace, Table.from_frame(frame[gone != frame.ID]))
    for one in fitted(corrected):
        assert set(corrected.table.column("ID").take(one.held_out.rows)) == before - {gone}


@pytest.mark.parametrize("seed", range(3))
def test_copies_of_a_row_add_no_evidence(seed):
    once, many = (fit(visits(seed, copies), "y ~ a + g", cluster="id") for copies in (1, 5))
    pd.testing.assert_frame_equal(once.coefficients, many.coefficients)
    one, other = once.assessment.train, many.assessment.train
    for key, value in one.figures(0.5).items():
        if key.endswith(("_low", "_high")):
            assert other.figures(0.5)[key] == pytest.approx(value), key
    assert Calibration(other).slope.low == pytest.approx(Calibration(one).slope.low)
    parts = [Subgroups.of(model.assessment.train, "g").parts["p"] for model in (once, many)]
    assert parts[1].auc.low == pytest.approx(parts[0].auc.low)
    views = [view_of(model.table, "y", "1", group_column="id") for model in (once, many)]
    levels = [groups_of(view, "g") for view in views]
    rates = [event_rates(one.counts[:, 1], one.counts.sum(axis=1), one.precision_of(1)) for one in levels]
    np.testing.assert_allclose(*rates)


def test_counts_and_repeated_folds_are_no_more_evidence_than_their_rows():
    frame = simulated(1, 150).assign(id=np.arange(150) // 3, k=np.arange(150) % 4)
    counted = fit(frame, "y ~ a", cluster="id", weights="k").assessment
    repeated = fit(frame.loc[frame.index.repeat(frame.k)], "y ~ a", cluster="id").assessment
    assert counted.train.figures(0.5) == pytest.approx(repeated.train.figures(0.5))
    once, often = (cross_validated(counted, Validation(repeats=n)).out_of_fold.auc for n in (1, 5))
    assert often.high - often.low == pytest.approx(once.high - once.low, rel=0.1)


@pytest.mark.parametrize(
    ("formula", "method", "cause"),
    [
        ("y ~ week", "firth", "Firth logistic model cannot"),
        ("y ~ week + trt", "logit", "coefficient for each group"),
    ],
)
def test_errors_that_cannot_allow_for_the_groups_are_withheld(formula, method, cause):
    spec = spec_of(formula=formula, method=method)
    model = assess(BACTERIA, replace(spec, group_column="trt")).model
    assert cause in model.why_no_errors
    assert model.coefficients[["se", "p", "ci_low"]].isna().all(axis=None)
    assert model.predict(BACTERIA).ci_low.isna().all()
    assert model.estimates == pytest.approx(assess(BACTERIA, spec).model.estimates)


def test_profile_intervals_give_way_to_clustered_ones():
    model = assess(BACTERIA, replace(spec_of(ci="profile"), group_column="ID")).model
    assert "not_profiled" in codes(model.notices)
    pd.testing.assert_frame_equal(
        model.coefficients, assess(BACTERIA, spec_of(cluster="ID")).model.coefficients
    )


def test_what_needs_independent_rows_says_so(logitlab):
    arguments = (
        "select",
        DATA / "bacteria.csv",
        "--formula",
        "y ~ trt + week",
        "--event",
        "y",
        "--fold-groups",
        "ID",
    )
    assert "grouped by “ID”" in logitlab(*arguments, "--by", "aic")
    assert logitlab(*arguments)["selected"] == ["week"]  # trt has p = 0.15 by R's clustered F test
    found = compare({f: assess(BACTERIA, spec_of(formula=f, cluster="ID")) for f in ("y ~ week", "y ~ trt")})
    assert not found.ranked
    sheet = baseline_sheet(view_of(BACTERIA, "y", "y", group_column="ID"), ["week"])
    assert "grouped by “ID”" in sheet.note
    assert len(sheet.headings) == 4


def test_a_search_from_before_the_groups_were_known_is_still_cross_validated():
    spec = spec_of(cluster="ID")
    spec = replace(spec, search=Search(spec.terms, "backward", "aic", chosen=spec.terms))
    assert not cross_validated(assess(BACTERIA, spec), Validation()).cross_validation.issues


def test_sides_and_folds_that_the_user_fixed_are_named_where_they_part_a_group():
    frame = visits(0, 2).assign(side=["train", "test"] * 120, whole=np.repeat(["train", "test"], 120))
    data = Table.from_frame(frame)
    spec = spec_of(data, "y ~ a", cluster="id")
    for column, parted in (("side", True), ("whole", False)):
        assert ("groups_parted" in codes(assess(data, spec, ColumnSplit(column)).notices)) == parted
        folded = cross_validated(assess(data, spec), Validation(fold_column=column))
        assert ("groups_parted" in codes(folded.notices)) == parted


def test_a_second_file_without_the_column_says_so():
    model = assess(BACTERIA, spec_of(cluster="ID")).model
    found = validate_externally(model, Table.from_frame(BACTERIA.frame.drop(columns="ID")))
    assert "external_ungrouped" in codes(found.notices)


def test_one_group_has_no_interval_and_too_few_no_penalty():
    scores = assess(BACTERIA, spec_of(cluster="ID")).train
    lone = next(iter(Subgroups.of(scores, "ID").parts.values())).figures(0.5)
    assert np.isnan([lone["accuracy_low"], lone["auc_high"]]).all()
    with pytest.raises(InputError, match="3 groups of each outcome"):
        fit(visits(0, 1).assign(id=np.arange(120) % 2), "y ~ a", method="ridge", cluster="id")


def test_the_lesson_on_noise_splits_by_groups():
    data = read_table(FAULTS / "noise_visits.csv")
    workspace = Workspace(data, outcome="y", event="1").add_model(spec_of(data, "y ~ . - id", cluster="id"))
    lesson = Complexity(material_of(workspace, whole=True))
    assert np.mean([lesson.test_auc(seed) for seed in range(1, 21)]) < 0.6


def test_saved_work_keeps_its_sides_and_predictions_and_names_the_parted_groups():
    workspace = read_project(FAULTS / "format-1-groups.logitlab")
    released = json.loads((FAULTS / "format-1-groups.json").read_text())
    for model, one in zip(workspace.models, fitted(workspace), strict=True):
        assert list(one.held_out.rows) == released["test_rows"]
        found = one.model.predict(workspace.source).probability[:40:4]
        assert list(found) == pytest.approx(released["probabilities"][model.name], abs=1e-8)
        assert codes(one.notices).count("groups_parted") == 1 + one.model.method.shrinks
    copy = fitted(workspace.with_cluster("ID").add_model(workspace.models[2].spec))[-1]
    assert "groups_parted" not in codes(copy.notices)
