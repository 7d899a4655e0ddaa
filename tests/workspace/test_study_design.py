"""One answer about how the rows were collected, for every model."""

from dataclasses import asdict, replace

import numpy as np
import pytest

from core.errors import InputError
from core.evaluate.assessment import assess
from core.explain.data.study_design import design_exceptions
from core.model.specifying import specify
from core.prepare.columns import Rename
from core.table.cases import Weighting
from core.table.profile import profile_columns
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.design_guess import suggested_design
from core.workspace.edits import add_step, undo_step, with_corrected_file, with_design
from core.workspace.storage.migrations.format_1_design import design_of_the_data_set
from core.workspace.storage.strip_data import without_data
from core.workspace.study_design import StudyDesign
from core.workspace.workspace import Workspace
from tests.support import simulated, table
from tests.workspace.support import reopened

ROW = np.arange(240)
FRAME = simulated(1, 240).assign(
    w=1 + ROW % 7 / 3, n=1 + ROW % 3, site=ROW // 4, region=ROW // 24, psu=ROW % 2
)
DATA = Table.from_frame(FRAME)
SURVEY = StudyDesign("survey", "psu", Weighting("sampling", "w"), "region")
DESIGNS = (
    StudyDesign(),
    StudyDesign("grouped", "site"),
    StudyDesign("grouped"),
    StudyDesign("matched", "site"),
    SURVEY,
    StudyDesign("survey", "psu", None, "region"),
    StudyDesign("survey", None, Weighting("sampling", "n")),
    StudyDesign("counts", "site", Weighting("frequency", "n")),
    StudyDesign("counts", None, Weighting("trials", "n")),
)


def spec_of(formula="y ~ a + g", **options):
    return specify(DATA, formula, **options)[0]


def started(*specs):
    workspace = Workspace(DATA, outcome="y", event="1", split=RandomSplit())
    for spec in specs or (spec_of("y ~ a * w + n + site + region + g"), spec_of(method="linear")):
        workspace = workspace.add_model(spec)
    return workspace


def errors(workspace):
    return [
        list(assess(workspace.table, m.spec, workspace.split).model.coefficients.se) for m in workspace.models
    ]


@pytest.mark.parametrize("seed", range(12))
def test_only_the_last_answer_counts_and_no_predictor_is_lost(seed):
    start = workspace = started()
    for at in np.random.default_rng(seed).integers(len(DESIGNS), size=5):
        workspace = with_design(workspace, DESIGNS[at])
        assert workspace == with_design(start, DESIGNS[at])
        assert all(map(workspace.follows_design, workspace.models))
    assert with_design(workspace, StudyDesign()) == start


def test_old_and_new_models_are_fitted_as_the_options_would_fit_them():
    workspace = with_design(started(spec_of()), SURVEY).add_model(spec_of("y ~ b"))
    for model in workspace.add_fresh_model().models:
        given = spec_of(model.spec.formula, sampling_weights="w", cluster="psu", strata="region")
        assert model.spec == given


def test_a_method_that_cannot_take_the_design_says_why_and_stays():
    workspace = with_design(started(spec_of(method="firth")), SURVEY)
    with pytest.raises(InputError, match="sampling weights"):
        errors(workspace)


def test_a_column_that_cannot_be_such_weights_is_refused():
    with pytest.raises(InputError, match=r"“a”.* is negative"):
        with_design(started(), replace(SURVEY, weighting=Weighting("sampling", "a")))


def test_it_follows_a_rename_and_is_saved_with_or_without_the_data():
    start = with_design(started(spec_of()), SURVEY)
    renamed = add_step(start, Rename("region", "area"))
    assert (renamed.design.strata, undo_step(renamed)) == ("area", start)
    for saved in (renamed, without_data(renamed)[0]):
        opened = reopened(saved)
        assert not design_exceptions(opened, opened.models)
        assert errors(with_corrected_file(opened, DATA)[0]) == errors(start)


@pytest.mark.parametrize("lost", ["region", "psu", "w"])
def test_models_wait_for_a_lost_column_until_the_answer_does_without_it(lost):
    start = with_design(started(spec_of()), SURVEY)
    waiting = with_corrected_file(start, Table.from_frame(FRAME.drop(columns=lost)))[0]
    assert not waiting.models
    assert errors(with_corrected_file(waiting, DATA)[0]) == errors(start)
    assert errors(with_design(waiting, StudyDesign())) == errors(started(spec_of()))


def test_a_corrected_file_keeps_each_cluster_on_its_side():
    start = with_design(started(spec_of()), SURVEY)
    shorter = with_corrected_file(start, Table.from_frame(FRAME[24:]))[0]
    before, after = (assess(one.table, one.active.spec, one.split).held_out.rows for one in (start, shorter))
    assert list(after + 24) == list(before[before >= 24])


def test_stored_models_keep_their_own_weights_and_are_labelled():
    specs = spec_of(), spec_of(weights="n", cluster="site"), spec_of(sampling_weights="w", cluster="site")
    models = [{"id": at, "spec": {"weighting": None, "cluster": s.cluster}} for at, s in enumerate(specs, 1)]
    models[2]["spec"]["weighting"] = {"kind": "sampling", "column": "w"}
    design_of_the_data_set(record := {"work": {"all_models": models, "active_id": 3}})
    design = StudyDesign("survey", "site", Weighting("sampling", "w"))
    assert record["work"]["design"] == asdict(
        design, dict_factory=lambda pairs: {k: v for k, v in pairs if v}
    )

    plain = started(*[spec_of()] * 3)
    stored = tuple(replace(model, spec=spec) for model, spec in zip(plain.models, specs, strict=True))
    workspace = replace(plain, design=design, all_models=stored)
    assert design_exceptions(workspace, workspace.models) == (
        "“Model 1”: Saved with no weights. "
        "“Model 2”: Saved with its own frequencies in “n” and clusters in “site”."
    )
    changed = with_design(workspace, replace(design, weighting=Weighting("sampling", "n")))
    edited = changed.edit_model(2, replace(specs[1], confidence=0.9))
    assert errors(edited)[:2] == errors(workspace)[:2]
    everywhere = with_design(workspace, design, everywhere=True)
    assert errors(everywhere) == [errors(workspace)[2]] * 3


@pytest.mark.parametrize(
    ("name", "outcome", "design"),
    [
        ("toenail", "outcome", StudyDesign("grouped", "ID")),
        ("infertility", "case", StudyDesign("matched", "stratum")),
        (
            "cholesterol",
            "high_cholesterol",
            StudyDesign("survey", "psu", Weighting("sampling", "weight"), "stratum"),
        ),
        ("admissions_counts", "Admit", StudyDesign("counts", None, Weighting("frequency", "Freq"))),
        ("herds", "incidence", StudyDesign("counts", None, Weighting("trials", "size"))),
        ("birthweight", "low", None),
        ("spam", "Spam", None),
    ],
)
def test_the_columns_suggest_an_answer(name, outcome, design):
    profiles = profile_columns(data := table(name))
    found = suggested_design(Workspace(data).with_outcome(profiles[outcome]), profiles)
    assert (found and found.design) == design


def test_a_body_weight_and_a_count_of_children_suggest_nothing():
    data = Table.from_frame(
        simulated(2).assign(weight=70 + ROW[:200] / 9, n=ROW[:200] % 4, cluster=ROW[:200] % 3)
    )
    assert suggested_design(Workspace(data, outcome="y", event="1"), profile_columns(data)) is None


@pytest.mark.parametrize("seed", range(8))
def test_random_intercepts_return_with_the_answer_that_allows_them(seed):
    start = workspace = started(spec_of("y ~ a + (1 | site)"), spec_of())
    for at in np.random.default_rng(seed).integers(len(DESIGNS) - 1, size=3):
        workspace = with_design(workspace, DESIGNS[at])
    again = reopened(workspace)
    assert with_design(again, start.design).all_models == start.all_models


def test_a_method_chosen_meanwhile_is_kept():
    start = started(spec_of("y ~ a + (1 | site)"))
    alone = with_design(start, StudyDesign())
    probit = alone.edit_model(alone.active.id, replace(alone.active.spec, method="probit"))
    assert with_design(probit, start.design).active.spec.method == "probit"
