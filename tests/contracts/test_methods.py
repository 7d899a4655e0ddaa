"""What must hold for every method with every option. A new method is tested as soon as its module exists."""

from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np
import pytest
from scipy import stats
from scipy.linalg import null_space
from scipy.optimize import minimize

from core import read_table
from core.design.terms import Variable
from core.diagnose.diagnosis import diagnose
from core.errors import InputError
from core.evaluate.assessment import assess
from core.evaluate.cross_validation import cross_validate
from core.evaluate.refitting import Resample, rescored
from core.evaluate.validation import Validation
from core.export.code import script
from core.infer.changes import Choices
from core.infer.crude import crude_and_adjusted
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from core.jobs import unwatched
from core.model.editing import without_term
from core.model.options import REFUSALS, Option
from core.model.proportional import proportional_odds
from core.prepare.columns import Rename
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.contracts import toys
from tests.contracts.examples import ACCEPTED, CHANGES, EVERY, TERMS, Example, searched, spec_of, study
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_query_scores, assert_same, probabilities, run_python, run_r
from tests.support import needs_r
from tests.workspace.support import assessed, reopened

# What is asked of a fitted model under each of the others.
ANALYSES = {
    "resampling": lambda model: cross_validate(model, Validation(folds=2)),
    "search": lambda model: searched(model),
    "margins": marginal_effects,
    "crude": lambda model: crude_and_adjusted(model, Choices()),
    "brant": proportional_odds,
}

REFUSED = [(name, option) for name in EVERY for option in CHANGES if option not in EVERY[name].accepts]


def each(has=lambda method: True):
    return pytest.mark.parametrize(("name", "option"), [pair for pair in ACCEPTED if has(EVERY[pair[0]])])


@pytest.fixture(scope="module", autouse=True)
def _with_toys():
    with toys.installed():
        yield


@pytest.fixture(scope="module")
def example_of(tmp_path_factory):
    @cache
    def make(name, option):
        study().to_csv(path := tmp_path_factory.mktemp("method") / "study.csv", index=False)
        spec = spec_of(name, option)
        workspace = Workspace(read_table(path), outcome=spec.outcome).add_model(spec)
        if spec.prevalence:
            workspace = workspace.with_prevalence(spec, spec.prevalence)
        assert workspace.active.spec == spec
        return Example(path.parent, workspace)

    return make


@pytest.fixture
def example(example_of, name, option):
    return example_of(name, option)


def as_new_groups(model, frame):
    return frame.drop(columns="site") if model.estimate.intercepts else frame


def test_every_option_is_tried_and_has_a_reason():
    assert {*CHANGES, *ANALYSES, "wald", "diagnostics"} == set(get_args(Option)) == set(REFUSALS)


@pytest.mark.parametrize(("name", "option"), REFUSED)
def test_an_option_that_it_does_not_declare_is_refused(name, option):
    with pytest.raises(InputError) as refusal:
        assess(Table.from_frame(study()), spec_of(name, option))
    assert str(refusal.value) == EVERY[name].why_not(option) != ""


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("name", EVERY)
def test_an_analysis_is_done_only_if_declared(example_of, name, analysis):
    model = example_of(name, None).model
    if analysis in model.method.accepts:
        assert ANALYSES[analysis](model)
    else:
        with pytest.raises(InputError):
            ANALYSES[analysis](model)


@pytest.mark.parametrize("name", EVERY)
def test_tests_checks_and_code_are_given_only_if_declared(example_of, name):
    assessment, method = example_of(name, None).assessment, EVERY[name]
    model, checks = assessment.model, diagnose(assessment).checks
    assert (checks["collinearity"].status != "skipped") == ("diagnostics" in method.accepts)
    assert (checks["residuals"].status != "skipped") == (
        "diagnostics" in method.accepts and method.has_probability
    )
    assert model.coefficients["p"].notna().any() == method.has_errors
    assert ("aic" in model.measures) == bool(method.likelihood)
    for declared, ask in (
        (method.term_test, lambda: term_tests(model)),
        (method.r, lambda: script("r", assessment)),
        (method.python, lambda: script("python", assessment)),
        ((method.classes or method.scale).sql, lambda: script("sql", assessment)),
    ):
        if not declared:
            with pytest.raises(InputError):
                ask()


@pytest.mark.parametrize("name", EVERY)
def test_groups_known_from_elsewhere_are_allowed_for_or_take_the_errors_away(example_of, name):
    example = example_of(name, None)
    model = example.refit(replace(example.model.spec, group_column="site"))
    if model.method.group_kind:
        np.testing.assert_allclose(model.coefficients["se"], example.model.coefficients["se"])
    elif model.method.has_errors and "groups" in model.method.accepts:
        np.testing.assert_allclose(
            model.coefficients["se"], example_of(name, "groups").model.coefficients["se"]
        )
    else:
        assert model.why_no_errors
        assert model.coefficients["se"].isna().all()


@each(lambda method: method.term_test)
def test_a_terms_test_is_the_one_declared(example):
    model = example.model
    kind = "wald" if model.robust else model.method.term_test
    for term, test in term_tests(model).tests.items():
        owned = [one.column is not None and one.column.term == term for one in model.parameters]
        rows, df = model.to_original[owned], sum(owned)
        if kind == "wald":
            values = rows @ model.params
            statistic = values @ np.linalg.solve(rows @ model.estimate.covariance @ rows.T, values)
        elif kind == "profile":
            statistic = 2 * (highest(model, rows[:0]) - highest(model, rows))
        else:
            larger, smaller = map(example.refit, (model.spec, without_term(model.spec, term)))
            statistic = 2 * (larger.estimate.log_likelihood - smaller.estimate.log_likelihood)
        freedom = model.estimate.df
        if model.estimate.jackknife or model.spec.strata:  # Hotelling's T²
            statistic, freedom = statistic * (freedom - df + 1) / freedom, freedom - df + 1
        p = stats.chi2.sf(statistic, df) if np.isinf(freedom) else stats.f.sf(statistic / df, df, freedom)
        if model.estimate.bartlett:
            p = stats.chi2.sf(model.estimate.bartlett(rows) * statistic, df)
        assert (test.df, test.p) == (df, pytest.approx(p, rel=1e-6, abs=0))


def highest(model, held):
    """The objective's maximum with these combinations at 0, by SciPy."""
    free = null_space(held) if len(held) else np.eye(len(model.params))

    def loss(values):
        log_likelihood, gradient = model.method.objective(model.problem, free @ values)
        return -log_likelihood, -gradient @ free

    return -minimize(loss, np.zeros(free.shape[1]), jac=True, tol=1e-9).fun


@each(lambda method: "search" in method.accepts)
def test_each_step_of_a_search_equals_a_plain_fit(example):
    spec = replace(example.model.spec, terms=(*TERMS, (Variable("w"),), (Variable("site", "sqrt"),)))
    if spec.imputation:
        with pytest.raises(InputError, match="one likelihood for each model"):
            searched(example.refit(spec))
        return
    steps = searched(example.refit(spec)).steps
    assert len(steps) > 1
    plain = [example.refit(replace(spec, terms=step.terms)) for step in steps]
    assert [step.aic for step in steps] == pytest.approx([one.aic for one in plain], nan_ok=True)
    if spec.sample_design.complications:  # the search is then by p, and there may be no AIC to compare
        for larger, step in zip(plain, steps[1:], strict=False):
            assert step.p == pytest.approx(term_tests(larger).tests[step.changed].p, rel=1e-4)


@each(lambda method: "resampling" in method.accepts)
def test_a_fold_equals_a_plain_fit_to_its_rows(example):
    """The plain fit has a table of only those rows, so it cannot have learnt from the others."""
    model, frame = example.model, example.workspace.table.frame
    rows, learns = model.cases.rows, model.cases.rows % 3 > 0
    resample = Resample(model.cases.individuals * learns, np.flatnonzero(~learns))
    (fold,) = rescored(model, [resample], 1, unwatched)
    plain = assess(Table.from_frame(frame.iloc[np.unique(rows[learns])]), model.spec).model
    wanted = probabilities(plain.predict(as_new_groups(model, frame.iloc[rows[~learns]])))
    assert not fold.issues
    np.testing.assert_allclose(fold.probability.reshape(wanted.shape), wanted, 1e-6)


@each(lambda method: "margins" in method.accepts)
def test_a_marginal_effect_is_the_mean_change_in_its_predictions(example):
    model, frame = example.model, example.workspace.table.frame
    cases, rows = model.cases, as_new_groups(model, frame.iloc[model.cases.rows])
    weight = cases.weight
    if share := model.spec.prevalence:
        weight = weight * ([1 - share, share] / cases.class_totals)[cases.outcome]
    above, below = (probabilities(model.predict(rows.assign(a=rows.a + step))) for step in (1e-4, -1e-4))
    found = [margin.estimate for margin in marginal_effects(model) if margin.predictor.name == "a"]
    np.testing.assert_allclose(found, np.average(above - below, 0, weight) / 2e-4, 0, 1e-6)


def answers(scoring, source):
    """Its predictions. A method that declares none must refuse them, and has only its coefficients."""
    if scoring.method.has_probability:
        return probabilities(scoring.predict(source))
    with pytest.raises(InputError, match="no probability"):
        scoring.predict(source)
    return scoring.estimates


@each()
def test_predictions_survive_renaming_saving_and_stripping_the_data(example):
    workspace, source = example.workspace, example.workspace.source
    wanted = answers(example.model.scoring, source)
    for column in dict.fromkeys([workspace.active.spec.outcome, "a", "g", *workspace.active.spec.roles, "w"]):
        workspace = add_step(workspace, Rename(column, f"{column} `2`"))
    opened = reopened(workspace)
    np.testing.assert_array_equal(answers(assessed(opened).model.scoring, source), wanted)
    bare = reopened(without_data(opened)[0])
    if example.model.estimate.intercepts:  # a group's own is left behind with its rows
        wanted = probabilities(example.model.predict(source.frame.drop(columns="site")))
    np.testing.assert_allclose(answers(bare.scoring_model(bare.active), source), wanted, 1e-12)


@each(lambda method: method.python)
def test_python_finds_the_same(example):
    assert_same(run_python(script("python", example.assessment), example.folder), example.assessment)


@each(lambda method: (method.classes or method.scale).sql)
def test_sql_finds_the_same(example):
    assert_query_scores(sqlite, example.assessment, example.workspace.source)


@needs_r
def test_r_finds_the_same(example_of, subtests):
    """One test, so that R starts once."""
    examples = {pair: example_of(*pair) for pair in ACCEPTED if EVERY[pair[0]].r}
    for example in examples.values():
        (example.folder / "analysis.R").write_text(script("r", example.assessment), "utf-8")
    for pair, found in zip(examples, run_r([one.folder for one in examples.values()]), strict=True):
        with subtests.test(str(pair)):
            if found.get("absent") == [True]:
                pytest.skip(found["error"][0])
            assert "error" not in found
            assert_same(found, examples[pair].assessment)


def test_a_method_cannot_declare_what_it_has_no_means_for():
    with pytest.raises(TypeError, match="gradients"):
        replace(EVERY["cloglog"], accepts=EVERY["cloglog"].accepts | {"HC1"})
