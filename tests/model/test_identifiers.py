import pytest

from core import fit, read_table
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import DATA

VISITS = read_table(DATA / "faults" / "patient_no.csv")


def codes(data, formula, **options):
    return {notice.code for notice in fit(data, formula, **options).notices} & {"id_column", "repeated_ids"}


@pytest.mark.parametrize("name", ["patient_no", "customerid", "mrn"])
def test_an_id_is_named_as_a_predictor_and_offered_as_the_group(name):
    data = Table.from_frame(VISITS.frame.rename(columns={"patient_no": name}))
    assert codes(data, "event ~ .") == {"id_column", "repeated_ids"}
    assert codes(data, "event ~ age") == {"repeated_ids"}
    assert codes(data, "event ~ .", cluster=name) == set()


def test_one_row_for_each_id_is_no_group():
    repeats = VISITS.frame.index[VISITS.frame.duplicated("patient_no")] + 1
    assert codes(VISITS, "event ~ age", exclude_rows=repeats) == set()


@pytest.mark.parametrize("page", ["data", "model"])
def test_one_click_makes_it_the_group(page):
    workspace = Workspace(VISITS, outcome="event", event="1").add_model(fit(VISITS, "event ~ age").spec)
    session = Session(workspace, page)
    session.widget("button", "Cluster by patient_no").click()
    assert session.run().workspace.active.spec.cluster == "patient_no"
    assert "values recur" not in session.text
