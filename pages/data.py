"""Data: was my file read correctly, and what am I predicting?"""

import streamlit as st

from core.errors import Notice
from core.evaluate.sealed import NO_DATA
from core.workspace import Workspace
from ui import show, state, without_data
from ui.data import opening, preview, project, reading, recent, roles, samples, splitting, steps
from ui.explore.findings import serious_findings
from ui.shell import enter_page
from ui.widgets import scoped


def keep(workspace: Workspace) -> None:
    project.project_download(workspace)
    recent.whereabouts()


def other_data(workspace: Workspace | None) -> None:
    opening.file_picker()
    if recent.recent_work() or workspace:
        recent.whereabouts()
    show.heading("Or try a sample")
    samples.sample_cards()


enter_page()
workspace = state.current()

if workspace is None:
    st.title("Logistic regression, without code", anchor=False)
    show.answer("Open a table with one row for each case and a column that says what happened.")
    if st.session_state.get("forgotten"):
        show.notice(Notice("forgotten", "Your work has been deleted. Nothing of it is left in Logit Lab."))
    other_data(workspace)
    st.stop()

st.title("Data", anchor=False)
LAST_TABS = {"Save the project": keep, "Open other data": other_data}

if not workspace.has_data:
    show.answer(NO_DATA)
    show.link("predict", "Score new cases on the Predict page")
    tabs = {"Model": without_data.models, "Add the data": without_data.add_data, **LAST_TABS}
    show.lazy_tabs(scoped("data tabs"), tabs, workspace)
    st.stop()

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
        **LAST_TABS,
    },
    workspace,
)
