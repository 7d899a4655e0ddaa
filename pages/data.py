"""Data: was my file read correctly, and what am I predicting?"""

import streamlit as st

from core.workspace import Workspace
from ui import show, state
from ui.data import opening, preview, reading, recent, roles, samples, splitting, steps
from ui.explore.findings import serious_findings
from ui.shell import enter_page
from ui.widgets import scoped


def other_data(workspace: Workspace | None) -> None:
    opening.file_picker()
    recent.recent_work()
    show.heading("Or try a sample")
    samples.sample_cards()


enter_page()
workspace = state.current()

if workspace is None:
    st.title("Logistic regression, without code", anchor=False)
    show.answer("Open a table with one row for each case and a column that says what happened.")
    other_data(workspace)
    st.stop()

st.title("Data", anchor=False)
show.answer(roles.outcome_sentence(workspace))
with st.container():
    show.notices(workspace.table.notices)
    reading.recent_losses()
    steps.shelved_models(workspace)
    if workspace.outcome:
        serious_findings(workspace)

with st.container(border=True):
    outcome, event, split = st.columns(3)
    with outcome:
        roles.outcome_picker(workspace)
    with event:
        roles.event_picker(workspace)
    with split:
        splitting.split_picker(workspace)
    steps.outcome_maker(workspace)
    splitting.split_details(workspace)
    roles.first_model_buttons(workspace)

show.lazy_tabs(
    scoped("data tabs"),
    {
        "Preview": preview.rows,
        "Columns": preview.columns,
        "Prepare": steps.view,
        "How it was read": reading.view,
        "Open other data": other_data,
    },
    workspace,
)
