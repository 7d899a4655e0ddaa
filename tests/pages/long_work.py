"""For the tests of pages that wait for a job."""

from core.model.specifying import specify
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.diagnose.support import planted

EVENTUALLY = 30  # seconds


def two_models(**fields):
    frame = planted(lambda frame: 0.5 * frame.b**2)
    frame.loc[::19, "a"] = None
    frame["y"] = frame.y.mask(frame.index == 1)
    table = Table.from_frame(frame)
    workspace = Workspace(table, outcome="y", event="1", split=RandomSplit(), **fields)
    return workspace.add_model(specify(table, "y ~ b")[0]).add_model(specify(table, "y ~ a + b + g")[0])


def on(session, page, tab=None):
    """AppTest forgets which tab is open."""
    if tab:
        session.app.session_state[f"{page} tabs"] = tab
    return session.run() if session.app.session_state["page"] == page else session.go(page)


def click(session, label, page, tab=None):
    session.widget("button", label).click()
    return on(session, page, tab)


def edit(session, change):
    session.app.session_state["workspace"] = change(session.workspace)


def labels(session):
    return [button.label for button in session.app.button]
