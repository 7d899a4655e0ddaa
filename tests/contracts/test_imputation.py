"""Imputation crossed with every method and option, on rows that have gaps. Each works or says why not."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.diagnose.diagnosis import diagnose
from core.errors import InputError, Notice
from core.evaluate.assessment import assess
from core.evaluate.refitting import Resample, rescored
from core.explain.sheet import Sheet
from core.export.code import script
from core.export.report.build import build_report
from core.export.report.styles import STYLES
from core.jobs import unwatched
from core.model.imputation_spec import Imputation
from core.model.methods import METHODS
from core.prepare.columns import Rename
from core.prepare.stacked import Unstack
from core.table.cases import Weighting
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.contracts.examples import CHANGES, searched, spec_of, study
from tests.export.code.databases import sqlite
from tests.export.code.running import paired_by_name, probabilities, run_python, run_r
from tests.export.reports import blocks, study_of
from tests.support import needs_r
from tests.workspace.support import assessed, reopened

COUNT = 3
POOLED = [name for name, method in METHODS.items() if "imputation" in method.accepts]
SURVEY = {"weighting": Weighting("sampling", "w"), "cluster": "site", "strata": "stratum"}
# Why chained equations refuse it. Imputations made elsewhere are pooled under all but the last.
OBSTACLES = {
    "frequency": "Each individual needs imputed values of its own",
    "trials": "Each trial needs imputed values of its own",
    "sampling": "would not allow for the survey's design",
    "survey": "grouped by “site”",
    "groups": "grouped by “site”",
    "profile": "Profile intervals cannot be pooled",
}
PAIRS = [
    (name, option)
    for name in POOLED
    for option in (None, *CHANGES)
    if option in (None, *METHODS[name].accepts) and option != "imputation"
] + [("logit", "survey")]
CHAINED = [pair for pair in PAIRS if pair[1] not in OBSTACLES]
SUPPLIED = [pair for pair in PAIRS if pair[1] != "profile"]


@cache
def copies():
    """The rows with gaps, and then with each gap filled at random."""
    random, whole = np.random.default_rng(9), study()
    whole["stratum"] = whole.site % 4
    gaps = {name: random.random(len(whole)) < 0.15 for name in "ag"}

    def filled(values):
        return whole.assign(**{name: whole[name].mask(at, values(name)) for name, at in gaps.items()})

    drawn = (filled(lambda name: random.permutation(whole[name])) for _ in range(COUNT))
    return [filled(lambda _: np.nan), *drawn]


def specified(name, option, imputation):
    spec = spec_of(name, option)
    return replace(spec, imputation=imputation, **(SURVEY if option == "survey" else {}))


@pytest.fixture(scope="module")
def example_of(tmp_path_factory):
    @cache
    def make(name, option, supplied, count=COUNT):
        path = tmp_path_factory.mktemp("imputed") / "study.csv"
        stack = pd.concat([one.assign(copy=at) for at, one in enumerate(copies())])
        (stack if supplied else copies()[0]).to_csv(path, index=False)
        spec = specified(name, option, Imputation(count))
        workspace = Workspace(read_table(path), (Unstack("copy"),) * supplied, spec.outcome).add_model(spec)
        workspace = workspace.with_prevalence(spec, spec.prevalence) if spec.prevalence else workspace
        return path.parent, workspace, assessed(workspace)

    return make


@pytest.mark.parametrize("name", [name for name in METHODS if name not in POOLED])
def test_a_method_that_cannot_be_pooled_says_so(name):
    with pytest.raises(InputError, match="over imputations"):
        assess(Table.from_frame(copies()[0]), specified(name, None, Imputation(COUNT)))


@pytest.mark.parametrize(("name", "option"), [pair for pair in PAIRS if pair[1] in OBSTACLES])
def test_rows_that_are_not_independent_individuals_are_not_imputed(example_of, name, option):
    with pytest.raises(InputError, match=OBSTACLES[option]):
        example_of(name, option, False)


def test_nor_are_groups_known_from_elsewhere_and_nothing_is_searched(example_of):
    model = example_of("logit", None, False)[2].model
    with pytest.raises(InputError, match="grouped by “site”"):
        assess(model.table, replace(model.spec, group_column="site"))
    with pytest.raises(InputError, match="Search with incomplete rows left out"):
        searched(model)


@pytest.mark.parametrize(
    ("name", "option", "supplied"),
    [(*pair, False) for pair in CHAINED] + [(*pair, True) for pair in SUPPLIED],
)
def test_it_is_rubins_rules_on_plain_fits_to_each_imputation(example_of, name, option, supplied):
    model = example_of(name, option, supplied)[2].model
    frames = copies()[1:]
    if not supplied:
        rows = model.table.frame.iloc[model.cases.rows]
        frames = [rows.assign(**model.problem.completed.frame(at)) for at in range(COUNT)]
    fits = [assess(Table.from_frame(one), replace(model.spec, imputation=None)).model for one in frames]
    estimates, errors = (np.array([fit.coefficients[key] for fit in fits]) for key in ("estimate", "se"))
    total = (errors**2).mean(axis=0) + estimates.var(axis=0, ddof=1) * (1 + 1 / COUNT)
    assert model.n == fits[0].n and "aic" not in model.measures
    np.testing.assert_allclose(model.coefficients["estimate"], estimates.mean(axis=0), 1e-6, 1e-9)
    np.testing.assert_allclose(model.coefficients["se"], np.sqrt(total), 1e-6)


@pytest.mark.parametrize(("name", "option"), [pair for pair in CHAINED if "HC" not in str(pair)])
def test_a_fold_equals_a_plain_fit_to_its_rows_scoring_new_ones(example_of, name, option):
    """The plain fit never sees the other rows, nor their outcome when it scores them."""
    model = example_of(name, option, False)[2].model
    frame, rows, learns = model.table.frame, model.cases.rows, model.cases.rows % 4 > 0
    (fold,) = rescored(model, [Resample(1 * learns, np.flatnonzero(~learns))], 1, unwatched)
    plain = assess(Table.from_frame(frame.iloc[rows[learns]]), model.spec).model
    wanted = probabilities(plain.predict(frame.iloc[rows[~learns]][["a", "b", "g"]]))
    assert not fold.issues and np.isfinite(wanted).all()
    np.testing.assert_allclose(fold.probability.reshape(wanted.shape), wanted, 1e-6)


@pytest.mark.parametrize("supplied", [False, True])
@pytest.mark.parametrize("name", POOLED)
def test_predictions_survive_renaming_saving_and_stripping_the_data(example_of, name, supplied):
    _, workspace, assessment = example_of(name, None, supplied)
    wanted = probabilities(assessment.model.predict(copies()[0]))
    for column in (workspace.outcome, "a", "g"):
        workspace = add_step(workspace, Rename(column, f"z {column}"))
    opened = reopened(workspace)
    np.testing.assert_array_equal(probabilities(assessed(opened).model.predict(copies()[0])), wanted)
    bare = reopened(without_data(opened)[0])
    np.testing.assert_allclose(
        probabilities(bare.scoring_model(bare.active).predict(copies()[0])), wanted, 1e-9
    )


@pytest.mark.parametrize("name", POOLED)
def test_the_checks_and_a_report_say_that_it_is_imputed(example_of, name):
    _, workspace, assessment = example_of(name, None, False)
    checks = diagnose(assessment).checks
    assert checks["residuals"].status != "skipped"
    assert checks["missing"].imputed == copies()[0].isna().any(axis=1).sum()
    told = study_of(workspace)
    for style in STYLES.values() if name == "logit" else [STYLES["full"]]:
        report = build_report(told, style=style)
        assert "ooled over 3 imputations" in str(blocks(report, str | Notice | Sheet)), style.name


def assert_pools_alike(found, model, errors=2e-4):
    own = model.coefficients
    order = paired_by_name(own["term"], found["names"])
    np.testing.assert_allclose(np.array(found["estimates"])[order], own["estimate"], 1e-5, 1e-6)
    np.testing.assert_allclose(np.array(found["errors"])[order], own["se"], errors)
    gaps = np.array(found["intervals"], float)[order] - own[["ci_low", "ci_high"]].to_numpy()
    assert (np.abs(gaps) < 2e-3 * own[["se"]].to_numpy()).all()


@pytest.mark.parametrize(("name", "option"), [pair for pair in SUPPLIED if pair[0] == "logit" or not pair[1]])
def test_python_pools_supplied_imputations_alike(example_of, name, option):
    folder, _, assessment = example_of(name, option, True)
    assert_pools_alike(run_python(script("python", assessment), folder), assessment.model)


@pytest.mark.parametrize("supplied", [False, True])
def test_sql_scores_the_complete_rows_alike_and_says_that_it_leaves_the_rest(example_of, supplied):
    assessment, rows = example_of("logit", None, supplied)[2], copies()[0]
    query, wanted = script("sql", assessment), assessment.model.predict(rows)["probability"]
    np.testing.assert_allclose(
        sqlite(query, rows).iloc[:, -1], wanted.where(rows.notna().all(axis=1)), 0, 1e-6
    )
    assert "The app imputes a missing predictor" in query
    if not supplied:
        with pytest.raises(InputError, match="No Python library makes these imputations"):
            script("python", assessment)


@needs_r
def test_r_pools_supplied_imputations_alike_and_comes_close_with_its_own(example_of, subtests):
    """One test, so that R starts once."""
    cases = [(*pair, True) for pair in SUPPLIED if pair[0] == "logit" or not pair[1]]
    # With few imputations of its own, chance alone can put R a standard error away.
    own_draws = [("logit", "subset", False, 30), ("ordinal", None, False, 30)]
    examples = {case: example_of(*case) for case in [*cases, *own_draws]}
    for folder, _, assessment in examples.values():
        (folder / "analysis.R").write_text(script("r", assessment), "utf-8")
    for case, found in zip(examples, run_r([one[0] for one in examples.values()]), strict=True):
        with subtests.test(str(case)):
            if found.get("absent") == [True]:
                pytest.skip(found["error"][0])
            assert "error" not in found
            model = examples[case][2].model
            if case[2]:
                assert_pools_alike(found, model)
                continue
            own = model.coefficients
            gaps = np.array(found["estimates"])[paired_by_name(own["term"], found["names"])] - own["estimate"]
            assert (np.abs(gaps) < own["se"] / 2).all()
