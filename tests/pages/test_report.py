from dataclasses import replace
from io import BytesIO

from core.samples import open_sample
from core.workspace.report_choices import ReportChoices
from core.workspace.storage.project import open_project, project_bytes
from core.workspace.workspace import Workspace
from tests.export.reports import with_model
from tests.pages.session import Session
from tests.support import table


def preview(session):
    return session.app.get("iframe")[0].proto.srcdoc


def in_full(workspace):
    return replace(workspace, report=ReportChoices("full"))


def test_the_choices_are_saved_but_never_that_of_rows():
    session = Session(open_sample("birthweight"), "report")
    assert "What the model found" in preview(session) and "Compared with" not in preview(session)
    session.widget("radio", "Purpose").set_value("association")
    session.run().widget("selectbox", "Table 1 by").set_value("smoke")
    session.run().widget("text_input", "Title").set_value("Smoking")
    session.run().widget("toggle", "individual rows").set_value(True)
    assert "shows individual rows" in preview(session.run())

    reopened = Session(open_project(BytesIO(project_bytes(session.workspace)), "work.logitlab"), "report")
    assert reopened.workspace.report == ReportChoices("association", title="Smoking", exposure="smoke")
    assert "characteristics by smoking" in preview(reopened) and "shows individual rows" not in preview(
        reopened
    )


def test_choices_outlive_what_they_name():
    choices = ReportChoices(
        "association", (("association", ("table-1", "gone")),), compared=(99,), exposure="gone"
    )
    page = preview(Session(replace(open_sample("birthweight"), report=choices), "report"))
    assert "characteristics by birth weight" in page and "STROBE" not in page


def test_the_preview_follows_the_choices():
    session = Session(in_full(open_sample("mortgage")), "report")
    assert "Models side by side" in preview(session)
    assert "Misclassified rows" not in preview(session)

    session.widget("multiselect", "Compare with").set_value([])
    session.run().widget("toggle", "individual rows").set_value(True)
    session.widget("text_input", "Title").set_value("Loans <i>")
    assert "Models side by side" not in preview(session.run())
    assert "Misclassified rows" in preview(session)
    assert "<h1>Loans &lt;i&gt;</h1>" in preview(session)


def test_a_new_cutoff_reaches_the_preview():
    session = Session(in_full(open_sample("mortgage")), "report")
    session.app.session_state["workspace"] = replace(session.workspace, cutoff=0.35)
    assert "at a cutoff of 0.35" in preview(session.run())
    assert "at a cutoff of 0.5" not in preview(session)


def test_a_model_that_cannot_be_fitted_is_named():
    workspace = with_model(Workspace(table("mortgage")), "y ~ x1", "Empty", subset=["x1>1000"])
    assert "“Empty” cannot be fitted" in Session(workspace, "report").text
    assert "“Empty” cannot be fitted" in preview(Session(in_full(with_model(workspace, "y ~ x2")), "report"))


def test_without_a_model_the_page_says_where_to_get_one():
    assert "no model to hand over" in Session(Workspace(table("mortgage")), "report").text
