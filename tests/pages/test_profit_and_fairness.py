"""The controls around fairness and profit that need no browser."""

from dataclasses import replace

from core.evaluate.decision import Decision
from core.samples import open_sample
from core.table.table import Table
from core.workspace.report_choices import ReportChoices
from tests.pages.evaluating import workspace_of
from tests.pages.session import Session
from tests.support import simulated


def test_the_sidebar_has_a_cutoff_only_where_there_is_a_probability():
    for sample, shown in (("birthweight", True), ("infertility", False)):
        sidebar = Session(open_sample(sample), "cutoff").app.sidebar.get("html")
        assert any("Cutoff" in element.proto.body for element in sidebar) == shown


def test_a_second_file_without_the_column_is_not_offered():
    second = Table.from_frame(simulated(1).drop(columns="g"), "later.csv")
    session = Session(workspace_of(simulated(0), "y ~ a", external=second), "roc")
    session.app.session_state["roc tabs"] = "Subgroups"
    assert "“later.csv” has no column “g”" in session.run().text
    assert "By subgroup, cross-validated rows" in session.text


def test_the_report_keeps_its_reference_and_a_lost_value_column_breaks_no_page():
    workspace = workspace_of(simulated(0), "y ~ a", report=ReportChoices("prediction", subgroup="g"))
    session = Session(replace(workspace, decision=Decision(case_value="gone")), "cutoff").go("report")
    session.widget("selectbox", "Compared with").set_value("q")
    assert session.run().workspace.report.versus == "q"
