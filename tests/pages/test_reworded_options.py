"""The browser sends a chosen option as its text, which an edit elsewhere may have changed."""

from dataclasses import replace

from streamlit.proto.WidgetStates_pb2 import WidgetStates

from core.model.specifying import specify
from core.table.table import Table
from core.workspace.labels import ColumnLabels
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import simulated


def modelled():
    workspace = Workspace(Table.from_frame(simulated(1)), outcome="y", event="1")
    return workspace.add_model(specify(workspace.table, "y ~ a + b")[0])


def test_text_that_no_option_has_is_no_edit():
    session = Session(modelled())
    states = WidgetStates()
    states.widgets.add(id=session.widget("selectbox", "Event").id, string_value="1 (3 rows)")
    session.app._run(states)
    assert session.workspace.event == "1"
    assert session.widget("selectbox", "Event").value == "1"


def test_a_list_is_replaced_when_one_of_its_choices_is_reworded():
    session = Session(modelled(), "model")
    before = session.widget("multiselect", "Predictors").id
    session.app.session_state["workspace"] = replace(session.workspace, labels=(ColumnLabels("a", "age"),))
    assert session.go("model").widget("multiselect", "Predictors").id != before
    assert session.workspace.active.formula == "y ~ a + b"


def test_the_outcome_is_offered_with_its_question():
    session = Session(replace(modelled(), labels=(ColumnLabels("y", "Would you return?"),)))
    assert "y: Would you return?" in session.widget("selectbox", "Outcome").options
