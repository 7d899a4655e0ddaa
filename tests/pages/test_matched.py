import re
from unittest.mock import patch

import pytest

from core.export.report.build import build_report
from core.export.report.formats import rendered
from core.export.report.styles import STYLES
from core.samples import open_sample
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.formulas import with_formula
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.export.reports import study_of, with_model
from tests.pages.session import Session
from tests.pages.tabs import every_tab
from tests.support import simulated


@pytest.fixture(scope="module")
def workspace():
    return open_sample("infertility")


def test_the_finding_is_in_odds_ratios(workspace):
    text = Session(workspace, "model").text
    assert "Within a matched set, the odds of infertility are 7.285 times as high" in text
    assert "83 with both outcomes" in text
    assert not any(word in text for word in ("Intercept", "AUC", "Accuracy"))


@pytest.mark.parametrize("terms", ["a * g + ns(b, 2) + shared", "1"])
def test_every_tab_works_with_a_split_and_missing_cells(terms):
    frame = simulated(1, 240).assign(set=lambda f: f.index // 5, shared=lambda f: f.set % 3)
    frame.loc[:3, "a"] = frame.loc[10:11, "set"] = None
    workspace = Workspace(Table.from_frame(frame), split=RandomSplit(0.8))
    for formula in ("y ~ b", f"y ~ {terms}"):
        workspace = with_model(workspace, formula, matched="set")
    session = Session(workspace, "learn")
    with patch("ui.show.lazy_tabs", every_tab), patch("streamlit.elements.lib.utils._register_element_id"):
        for page in ("model", "diagnose", "compare", "report"):
            assert not re.search(r"\b(nan|inf)\b|= None|cannot be fitted", session.go(page).text), page


@pytest.mark.parametrize("page", ["cutoff", "roc", "predict"])
def test_a_page_that_needs_a_probability_says_why_there_is_none(workspace, page):
    session = Session(workspace, page)
    assert "gives odds ratios but no probability" in session.text
    assert session.app.main.get("page_link")


def test_a_typed_formula_keeps_the_matching(workspace):
    changed = with_formula(workspace, workspace.active.id, "case ~ induced").active
    assert (changed.formula, changed.spec.method) == ("case ~ induced + strata(stratum)", "conditional")


@pytest.mark.parametrize("with_rows", [False, True])
def test_only_a_report_with_rows_names_a_set(workspace, with_rows):
    frame = workspace.table.frame.assign(stratum=lambda f: "Patient" + f.stratum.astype(str))
    frame.loc[100, "spontaneous"] = 40
    odd = with_model(Table.from_frame(frame), "case ~ spontaneous + strata(stratum)")
    page = rendered(build_report(study_of(odd, with_rows), ["checks"]), "html").decode()
    assert "steers the fit, by" in page
    assert ("Patient" in page) == with_rows


def test_a_project_without_data_says_why_it_cannot_predict(workspace):
    assert "no probability" in Session(without_data(workspace)[0], "predict").text


@pytest.mark.parametrize("page", ["cutoff", "roc", "predict", "compare"])
def test_beside_an_unconditional_model(workspace, page):
    both = with_model(workspace, "case ~ induced", "Probit", method="probit")
    assert ("is not ranked" if page == "compare" else "no probability to show") in Session(both, page).text


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_no_report_claims_a_probability(workspace, style):
    page = rendered(build_report(study_of(workspace), style=style), "html").decode()
    assert "onditional" in page
    for claim in ("The AUC was", "cross-validated in", "probability of 0.5", "scikit-learn", "Intercept"):
        assert claim not in page
