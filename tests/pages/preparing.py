"""The Prepare tab, driven by its form."""

import numpy as np
import pandas as pd

from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import simulated

FRAME = simulated(1).assign(
    gappy=lambda f: f.a.mask(f.index < 9),
    day=pd.date_range("2024-01-01", periods=200),
    patient_id=np.arange(200) % 40,
)
START = Workspace(Table.from_frame(FRAME), outcome="y", event="1")


def run_in_tab(session, tabs, tab):
    """AppTest forgets the open tab at each run."""
    session.app.session_state[f"{tabs} tabs 0"] = tab
    return session.run()


def filled_in(workspace, form, answers):
    session = run_in_tab(Session(workspace), "data", "Prepare")
    for kind, label, value in [("selectbox", "Step", form), *answers]:
        session.widget(kind, label).set_value(value)
        run_in_tab(session, "data", "Prepare")
    return session
