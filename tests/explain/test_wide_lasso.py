"""What a lasso leaves out is counted, and not listed, once there is much of it."""

import re

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.compare.comparison import compare
from core.design.terms import Variable
from core.explain.compare.comparison_sheets import journal_sheet
from core.explain.model.baseline import without_zeros
from core.explain.model.effects import effects
from core.explain.model.model_sheets import coefficient_sheet
from core.explain.sheet import Sheet
from core.export.report.build import build_report
from core.export.report.document import Picture
from core.export.report.study import Study
from core.export.report.styles import APA, FULL
from core.model.spec import Spec
from core.predict.contributions import Breakdown
from core.predict.training_summary import TrainingSummary
from core.sections.blocks import Detail
from core.sections.ranking import RANKING
from core.sections.subject import Subject
from core.table.table import Table
from core.web.what_if import _idle_columns
from core.workspace.scorecards import why_not_made
from core.workspace.workspace import Workspace
from tests.export.reports import blocks, prose


@pytest.fixture(scope="module")
def frame():
    """Only g0 pulls harder than a penalty of 0.3."""
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 40))).add_prefix("g")
    return noise.assign(y=(noise.g0 > 0).astype(int))


def lasso(frame, formula="y ~ ."):
    return fit(frame, formula, method="lasso", penalty=0.3)


def idle(*models):
    return _idle_columns(Breakdown.of(one.scoring, TrainingSummary.of(one)) for one in models)


def test_the_page_lists_what_is_kept_and_its_download_has_all(frame):
    model = lasso(frame)
    sheet = without_zeros(coefficient_sheet(model), model)
    assert [row[0].text for row in sheet.rows if not row[0].folded] == ["Intercept", "g0"]
    assert len(sheet.to_frame()) == 41
    _, rest = effects(model)
    assert rest.sentence == "The penalty leaves 39 coefficients out of the model."
    assert model.spec.brief_formula.endswith("g28 + g29 + 10 more terms")


def test_a_few_zeros_are_listed(frame):
    model = lasso(frame, "y ~ g0 + g1")
    assert not any(row[0].folded for row in without_zeros(coefficient_sheet(model), model).rows)
    assert not idle(model)


def test_what_another_model_uses_stays(frame):
    models = {"wide": lasso(frame), "plain": fit(frame, "y ~ g5")}
    sheet = journal_sheet(compare({name: one.assessment for name, one in models.items()}), {})
    assert [row[0].text for row in sheet.rows] == ["g0", "g5", "Intercept"]
    assert set(frame) - idle(*models.values()) == {"y", "g0", "g5"}


def test_a_column_that_another_is_computed_from_keeps_its_control(frame):
    assert set(frame) - idle(lasso(frame, "y ~ . - g0 + I(g0 + g1 / 10)")) == {"y", "g0", "g1"}


def test_a_report_ranks_only_what_is_kept(frame):
    model = lasso(frame)
    workspace = Workspace(model.table, outcome="y", event="1").add_model(model.spec, "Lasso")
    subject = Subject(workspace, {"Lasso": model.assessment}, with_rows=True, medium="report")
    _, sheet = RANKING.blocks(subject, RANKING.result(subject))
    assert [row[0].text for row in sheet.block.rows] == ["g0"]
    assert sheet.block.note.endswith("The penalty leaves out 39 more.")


@pytest.mark.parametrize("style", [FULL, APA], ids=lambda style: style.name)
def test_a_report_describes_only_what_is_kept(frame, style):
    model = lasso(frame, "y ~ . + g1:g2")
    workspace = Workspace(model.table, outcome="y", event="1").add_model(model.spec, "Lasso")
    chapters = ["data", "estimates", "effects"] if style is FULL else None
    report = build_report(Study(workspace, {"Lasso": model.assessment}), chapters, style=style)
    tables = " ".join(sheet.to_text() for sheet in blocks(report, Sheet))
    assert set(re.findall(r"g\d+", tables)) == {"g0"}
    assert not any("g1" in picture.caption for picture in blocks(report, Picture))
    assert "had no weight" not in prose(report)
    assert "The penalty leaves out 39 of the 40 predictors" in prose(report)
    assert [len(one.sheet.rows) for one in blocks(report, Detail)] == [42] * (style is FULL)


def test_hundreds_of_predictors_make_no_scorecard(frame):
    spec = Spec("y", "1", tuple((Variable(f"g{at}"),) for at in range(201)), "lasso")
    assert "at most 200 predictors" in why_not_made(Workspace(Table(frame)), spec)
