from unittest.mock import Mock

from core.samples import open_sample
from core.table.profile import profile_columns
from tests.pages.session import Session


def pasted(cells, workspace=None):
    session = Session(workspace)
    if workspace is not None:
        session.app.session_state["data tabs 0"] = "Open other data"
        session.run()
    session.app.text_area[0].set_value(cells)
    return click(session, "Read these cells", "Open other data")


def click(session, label, tab):
    session.widget("button", label).click()
    return run_in(session, tab)


def run_in(session, tab):
    for opened in (0, 1):
        session.app.session_state[f"data tabs {opened}"] = tab
    return session.run()


def test_a_question_waits_for_its_answer():
    session = pasted("x\ty\n1\tyes\n2\tno\nabout 3\tyes\n4\tno")
    assert "Row 4 of “x” holds “about 3”" in session.text
    click(session, "Read it as 3", "Preview")
    assert session.workspace.source.column("x").tolist() == [1, 2, 3, 4]


def test_a_new_table_is_looked_over_once(monkeypatch):
    """A second look could outlast the page's patience once the attempt had ended, and lose the file."""
    looked_over = Mock(wraps=profile_columns)
    monkeypatch.setattr("ui.results.profile_columns", looked_over)
    session = pasted("x\ty\n1\tyes\n2\tno\n3\tyes")
    looked_over.assert_called_once_with(session.workspace.source)


def test_a_failed_read_leaves_the_work_alone():
    workspace = open_sample("mortgage")
    session = pasted("x\ty", workspace)
    assert "no rows of data" in session.text
    assert session.workspace is workspace


def test_a_decision_can_be_changed():
    session = run_in(pasted("x\ty\n1\tyes\n2\tno\n3\tYES\nTotal\t"), "How it was read")
    assert session.workspace.source.column("y").tolist() == ["yes", "no", "yes"]
    session.widget("multiselect", "Merge levels").set_value([])
    run_in(session, "How it was read")
    assert session.workspace.source.column("y").tolist() == ["yes", "no", "YES"]
    session.widget("selectbox", "Header row").set_value("Row 2")
    run_in(session, "How it was read")
    assert session.workspace.source.columns == ["1", "yes"]
