"""Before a download, a page names a rare level and offers to pool it."""

import pytest

from core.table.reading import read_table
from tests.export.reports import with_model
from tests.pages.session import Session
from tests.support import ROOT

WARNING = "“mayor” has fewer than 5 "


def private(formula="hiv ~ income + job"):
    return with_model(read_table(ROOT / "tests" / "data" / "faults" / "private.csv"), formula)


def saving_without_data(workspace):
    session = Session(workspace)
    session.app.session_state["data tabs 0"] = "Save the project"
    session.app.session_state["project contents 0"] = "Without the data"
    return session.run()


@pytest.mark.parametrize("opened", [lambda workspace: Session(workspace, "report"), saving_without_data])
def test_pooling_is_one_click(opened):
    session = opened(private())
    assert WARNING in session.text
    session.widget("button", "Pool").click()
    session.app.session_state["data tabs 0"] = "Save the project"
    assert "fewer than 5" not in session.run().text
    assert session.workspace.active.spec.predictors == ("income", "job_pooled")


def test_a_project_says_which_exact_values_it_needs():
    assert "the knots of ns(income, 3)" in saving_without_data(private("hiv ~ ns(income, 3)")).text
    assert "one person's own" not in saving_without_data(private("hiv ~ income")).text
