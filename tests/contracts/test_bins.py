"""What must hold for `woe()` terms with every method, option and section, unless it is refused."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core import read_table
from core.design.terms import Variable
from core.errors import InputError
from core.evaluate.assessment import assess
from core.evaluate.refitting import Resample, rescored
from core.export.code import script
from core.export.report.build import build_report
from core.export.report.styles import STYLES
from core.jobs import unwatched
from core.model.methods import METHODS
from core.model.options import OF_ERRORS
from core.model.rules import why_impossible
from core.prepare.binned import Bins
from core.prepare.columns import Rename
from core.sections.section import all_sections
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.contracts.examples import ACCEPTED, Example, searched, spec_of, study
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_same, run_python, run_r
from tests.export.reports import as_word, study_of
from tests.support import needs_r
from tests.workspace.support import assessed, reopened

TERMS = tuple((Variable(name, "woe"),) for name in "abg")
ANSWERS = "^(probability|points|risk_score)$"


def binned(name, option):
    return replace(spec_of(name, option), terms=TERMS, bins=(Bins("g"),), risk_points=6)


# Every method alone, and the usual one with every option but the kinds of error, which change no score.
PAIRS = [(name, option) for name, option in ACCEPTED if name in METHODS and (name == "logit" or not option)]
PAIRS = [(name, option) for name, option in PAIRS if option not in OF_ERRORS]
TAKEN = [pair for pair in PAIRS if not why_impossible(binned(*pair))]
each = pytest.mark.parametrize("pair", TAKEN, ids=str)


@pytest.fixture(scope="module")
def example_of(tmp_path_factory):
    @cache
    def make(pair):
        frame, spec = study(), binned(*pair)
        frame.loc[::6, "b"] = frame.loc[3::9, "g"] = None
        frame.to_csv(path := tmp_path_factory.mktemp("bins") / "study.csv", index=False)
        workspace = Workspace(read_table(path), outcome=spec.outcome).add_model(spec)
        return Example(path.parent, workspace.with_prevalence(spec, spec.prevalence))

    return make


def answers(scoring, source):
    return scoring.predict(source).filter(regex=ANSWERS)


def test_the_rest_are_refused_with_a_reason():
    refused = {pair: why_impossible(binned(*pair)) for pair in PAIRS if pair not in TAKEN}
    assert {option or name for name, option in refused} == {
        *("multinomial", "ordinal", "conditional", "mixed", "published", "imputation")
    }
    for pair, why in refused.items():
        assert why.startswith("woe()")
        with pytest.raises(InputError, match="woe"):
            assess(Table.from_frame(study()), binned(*pair))


@each
def test_a_fold_learns_its_bins_from_its_own_rows(example_of, pair):
    example = example_of(pair)
    model, frame = example.model, example.workspace.table.frame
    rows, learns = model.cases.rows, model.cases.rows % 5 > 0
    resample = Resample(model.cases.individuals * learns, np.flatnonzero(~learns))
    (fold,) = rescored(model, [resample], 1, unwatched)
    plain = assess(Table.from_frame(frame.iloc[np.unique(rows[learns])]), model.spec).model
    assert plain.design.codings != model.design.codings and not fold.issues
    wanted = plain.predict(frame.iloc[rows[~learns]])["probability"]
    np.testing.assert_allclose(fold.probability, wanted, 1e-6)


@each
def test_points_survive_renaming_saving_and_stripping_the_data(example_of, pair):
    workspace = example_of(pair).workspace
    wanted = answers(example_of(pair).model.scoring, source := workspace.source)
    assert wanted.notna().all(axis=None)
    for column in "bg":
        workspace = add_step(workspace, Rename(column, f"{column} `2`"))
    opened = reopened(workspace)
    np.testing.assert_array_equal(answers(assessed(opened).model.scoring, source), wanted)
    bare = reopened(without_data(opened)[0])
    np.testing.assert_allclose(answers(bare.scoring_model(bare.active), source), wanted, 1e-10)


@each
def test_python_and_sql_find_the_same(example_of, pair):
    example = example_of(pair)
    model, source = example.model, example.workspace.source
    wanted = model.predict(source).filter(regex=ANSWERS)
    found = sqlite(script("sql", example.assessment), source.frame)
    np.testing.assert_allclose(found[wanted.columns].to_numpy(float), wanted, 0, 1e-6)
    if model.method.python:
        assert_same(run_python(script("python", example.assessment), example.folder), example.assessment)


@needs_r
def test_r_finds_the_same(example_of, subtests):
    examples = [example_of(pair) for pair in TAKEN if pair[1] in (None, "trials", "prevalence")]
    examples = [one for one in examples if one.model.method.name in ("logit", "probit", "linear")]
    for one in examples:
        total = answers(one.model.scoring, one.workspace.source).sum()
        checks = (f"\nstopifnot(abs(sum(data${name}) - {value}) < 1e-3)" for name, value in total.items())
        (one.folder / "analysis.R").write_text(script("r", one.assessment) + "".join(checks), "utf-8")
    for one, found in zip(examples, run_r([one.folder for one in examples]), strict=True):
        with subtests.test(one.model.method.name):
            if found.get("absent") == [True]:
                pytest.skip(found["error"][0])
            assert "error" not in found
            assert_same(found, one.assessment)


def test_each_step_of_a_search_is_charged_for_its_bins_as_a_plain_fit_is(example_of):
    example = example_of(("logit", None))
    spec = replace(example.model.spec, terms=(*TERMS, (Variable("w", "woe"),), (Variable("k", "woe"),)))
    steps = searched(example.refit(spec)).steps
    assert len(steps) > 1
    for step in steps:
        assert step.aic == pytest.approx(example.refit(replace(spec, terms=step.terms)).aic)


@pytest.mark.parametrize("with_rows", [False, True])
def test_every_section_is_written_or_gives_its_reason(example_of, with_rows):
    workspace = example_of(("logit", None)).workspace
    subject = study_of(
        replace(workspace, validation=replace(workspace.validation, folds=2, draws=0)), with_rows
    )
    for section in all_sections().values():
        if (result := section.attempt(subject)) is not None and section.record:
            assert section.record(subject, result)
    for style in STYLES.values():
        report = build_report(subject, style=style)
        assert ("Scorecard" in [one.title for one in report.chapters]) == (style.layout != "one page")
    assert as_word(build_report(subject, ["scorecard"])).inline_shapes
