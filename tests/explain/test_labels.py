"""A figure is what its label says."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from core import fit
from core.charts.model import forest_plot
from core.compare.comparison import compare
from core.evaluate.assessment import assess
from core.explain.compare.comparison_sheets import journal_sheet, nested_sheet
from core.explain.model.effects import effects
from core.explain.model.model_sheets import coefficient_sheet
from core.explain.sheet import Sheet
from core.export.report.build import build_report
from core.export.report.study import Study
from core.model.specifying import specify
from core.search.searching import run_search, search_in
from core.table.table import Table
from core.workspace.remedies import LeaveOut
from core.workspace.workspace import Workspace
from tests.support import table

BIRTHS = table("birthweight")


def blocks(data, spec, *sections):
    workspace = Workspace(data, outcome=spec.outcome, event=spec.event).add_model(spec)
    report = build_report(Study(workspace, {"Model 1": assess(data, spec)}), sections)
    return [block for chapter in report.chapters for block in chapter.blocks]


@pytest.mark.parametrize("curve", ["ns(age, 3)", "poly(age, 2)"])
def test_an_effect_that_changes_along_a_curve_has_no_single_number(curve):
    model = fit(BIRTHS, f"low ~ {curve} * smoke + lwt")
    (sentence,) = [effect.sentence for effect in effects(model) if "smoke" in effect.label]
    assert "changes with age" in sentence and "%" not in sentence
    shown = coefficient_sheet(model).to_frame().set_index("Term")["Odds ratio"]
    assert shown["smoke: Yes vs No"] is None and shown["lwt"] > 0
    assert [label[:3] for label in forest_plot(model, 0).layout.yaxis.ticktext] == ["lwt"]


def test_an_effect_inside_an_interaction_says_where_it_holds():
    model = fit(BIRTHS, "low ~ age * smoke + lwt")
    where = {row[0].text: row[0].below for row in coefficient_sheet(model).rows}
    assert where["smoke: Yes vs No"] == "when age is 0" and where["age"] == "when smoke is No"
    assert where["lwt"] == where["age × smoke: Yes vs No"] == ""
    assert "smoke: Yes vs No, when age is 0" in forest_plot(model, 0).layout.yaxis.ticktext


@pytest.mark.parametrize(
    "formula, options", [("y ~ factor(rank)", {}), ("y ~ rank", {"categorical": "rank"})]
)
def test_the_baseline_table_counts_what_the_model_treats_as_levels(formula, options):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"rank": random.integers(1, 5, 200), "y": random.integers(0, 2, 200)})
    data = Table.from_frame(frame)
    heading, *levels = blocks(data, specify(data, formula, **options)[0], "data")[-1].rows
    counts = pd.crosstab(frame["rank"], frame.y)
    assert [row[2].values[0] for row in levels] == counts[1].tolist()
    assert heading[-1].text == "χ²"
    assert heading[-2].values[0] == pytest.approx(chi2_contingency(counts).pvalue)


@pytest.fixture(scope="module")
def searched():
    """Noise, in which the search finds a term with p < 0.05."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(200, 20))).add_prefix("x").assign(y=random.integers(0, 2, 200))
    data = Table.from_frame(frame)
    whole = specify(data, "y ~ .")[0]
    path = run_search(data, whole, search_in(whole, "backward", "aic", ()), assess(data, whole).offered)
    spec = path.spec_at(path.best)
    assert assess(data, spec).model.coefficients.p[1:].min() < 0.05
    return data, spec


def test_a_searched_model_has_no_stars_and_claims_nothing(searched):
    found = blocks(*searched, "write-up", "estimates", "effects")
    sheets = [block for block in found if isinstance(block, Sheet)]
    assert len(sheets) > 3
    assert not any(cell.stars for sheet in sheets for row in sheet.rows for cell in row)
    prose = " ".join(
        getattr(block, "text", block) for block in found if isinstance(getattr(block, "text", block), str)
    )
    assert "p = " not in prose and "p < " not in prose


def test_beside_other_models_only_the_searched_one_lacks_stars(searched):
    data, spec = searched
    models = {"Searched": assess(data, spec), "All": assess(data, specify(data, "y ~ .")[0])}
    rows = [row for row in journal_sheet(compare(models), {}).rows if len(row) > 1]
    assert [any(row[at].stars for row in rows) for at in (1, 2)] == [False, True]
    assert nested_sheet(compare(models), {}).rows[0][5].text == "cannot be judged after a search"


def test_a_remedy_does_not_make_a_model_forget_its_search(searched):
    data, spec = searched
    workspace = Workspace(data, outcome="y", event="1").add_model(spec)
    assert LeaveOut("", spec.predictors[:1]).apply(workspace).active.spec.searched
