"""Workspaces for the pages that evaluate a model."""

from core.model.specifying import specify
from core.table.table import Table
from core.workspace.workspace import Workspace


def workspace_of(frame, *formulas, options=None, **fields):
    table = Table.from_frame(frame)
    workspace = Workspace(table, outcome="y", event="1", **fields)
    for formula in formulas:
        workspace = workspace.add_model(specify(table, formula, **options or {})[0])
    return workspace


def opened(session, tab):
    session.app.session_state["roc tabs"] = tab
    return session.run()
