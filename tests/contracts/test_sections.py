"""What every section must satisfy, and how far one module reaches."""

import sys
from dataclasses import replace
from typing import get_args

import pytest

import core.sections
from core.explain.sheet import Sheet
from core.export.report.build import offered_sections
from core.samples import open_sample
from core.sections.blocks import Chart, leaves
from core.sections.section import Page, all_sections
from logitlab.cli import run
from tests.export.reports import blocks, report_of, study_of, table_rows
from tests.pages.session import Session
from tests.support import ROOT

TOY = """
from core.explain.sheet import Cell, Heading, Sheet, figure
from core.sections.blocks import Aggregate, Answer
from core.sections.section import Section

COMPUTED = []


def _largest(model, progress):
    COMPUTED.append(model)
    return float(abs(model.estimates).max())


def _blocks(subject, size):
    yield Answer(f"The largest is {{size:.3f}}, at a cutoff of {{subject.cutoff}}.")
    yield Aggregate(Sheet("Sizes", [Heading("Of"), Heading("Size")], [[Cell("Largest"), figure(size)]]))
    yield Sheet("Undeclared", [Heading("Of"), Heading("Size")], [[Cell("A row"), figure(1)]])


TOY = Section(
    name="largest",
    title="Largest",
    order=2000,
    pages={pages},
    chapter="largest",
    why_not=lambda subject: subject.model.why_no_single_score,
    compute=_largest,
    blocks=_blocks,
    record=lambda subject, size: {{"largest": size}},
)
"""
FIT = ["fit", str(ROOT / "data/birthweight.csv"), "--show", "largest", "--formula"]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """One more module in the package, and nothing else."""
    (tmp_path / "toy.py").write_text(TOY.format(pages=get_args(Page)))
    monkeypatch.setattr(core.sections, "__path__", [*core.sections.__path__, str(tmp_path)])
    all_sections.cache_clear()
    all_sections()
    yield sys.modules["core.sections.toy"]
    del sys.modules["core.sections.toy"]
    all_sections.cache_clear()


def largest(workspace):
    return abs(study_of(workspace).model.estimates).max()


def visit(session, page):
    if page not in ("diagnose", "compare"):
        session.app.session_state[f"{page} tabs"] = "Largest"
    return session.go(page).text


@pytest.mark.parametrize("page", get_args(Page))
def test_a_new_section_reaches_each_page(toy, page):
    workspace = replace(open_sample("mortgage"), active_id=1)
    text = visit(Session(workspace, "learn"), page)
    assert f"The largest is {largest(workspace):.3f}" in text and "Undeclared" in text


def test_its_tab_is_lazy_and_a_new_cutoff_redraws_it_without_computing_again(toy):
    session = Session(open_sample("mortgage"), "model")
    assert not toy.COMPUTED
    assert "cutoff of 0.5." in visit(session, "model")
    session.app.session_state["workspace"] = replace(session.workspace, cutoff=0.3)
    assert "at a cutoff of 0.3." in visit(session, "model")
    assert len(toy.COMPUTED) == 1


def test_a_new_section_reaches_the_report_and_is_screened(toy):
    workspace = open_sample("mortgage")
    closed, opened = (report_of(workspace, "largest", with_rows=rows) for rows in (False, True))
    assert "largest" in offered_sections(1) and closed.chapters[0].title == "Largest"
    assert float(table_rows(closed, "Sizes")["Largest"][0]) == pytest.approx(largest(workspace), rel=1e-3)
    assert [sheet.title for sheet in blocks(closed, Sheet)] == ["Sizes"]
    assert [sheet.title for sheet in blocks(opened, Sheet)] == ["Sizes", "Undeclared"]


def test_a_new_section_reaches_the_command_line(toy, logitlab, capsys):
    found = logitlab(*FIT, "low ~ age")
    assert found["largest"] == max(abs(one["estimate"]) for one in found["coefficients"])
    assert run([*FIT, "low ~ age"]) == 0
    assert f"The largest is {found['largest']:.3f}" in capsys.readouterr().out
    assert "each of 3 classes" in logitlab(*FIT, "race ~ age", "--method", "multinomial")


def test_no_result_but_the_mistakes_is_computed_again_for_a_new_cutoff():
    study = study_of(open_sample("diabetes"), with_rows=True)
    moved = replace(study, workspace=replace(study.workspace, cutoff=0.2))
    computed = [one for one in all_sections().values() if one.compute and one.name != "baseline"]
    assert [one.name for one in computed if {one.inputs(study)} != {one.inputs(moved)}] == ["mistakes"]


def test_the_command_line_draws_no_figure(monkeypatch, logitlab):
    monkeypatch.setattr("plotly.graph_objects.Figure.__init__", None)
    shown = [f"--show={name}" for name in ("calibration", "crude", "cutoffs", "diagnostics", "effects")]
    assert "cutoffs" in logitlab(*FIT[:2], "--formula", "low ~ age", "--subgroup", "smoke", *shown)


def test_every_chart_names_each_of_its_figures():
    study = study_of(open_sample("mortgage"), with_rows=True)
    sections = (one for one in all_sections().values() if one.chapter and one.offered(study))
    found = leaves(block for one in sections for block in one.blocks(study, one.result(study)))
    charts = [chart for leaf in found if isinstance(chart := getattr(leaf, "block", leaf), Chart)]
    assert len(charts) > 5 and all(len(chart.names) == len(chart.figures) for chart in charts)
