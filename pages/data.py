"""Data: was my file read correctly, how were its rows collected, and what am I predicting?"""

import streamlit as st

from core.workspace.workspace import NO_DATA, Workspace
from ui import needs, results, show, without_data
from ui.data import design, opening, preview, project, reading, recent, roles, splitting, steps, variables
from ui.explore.findings import serious_findings
from ui.shell import enter_page
from ui.widgets import scoped


def keep(workspace: Workspace) -> None:
    project.project_download(workspace)
    recent.whereabouts()


enter_page()
workspace = needs.data("Data")
st.title("Data", anchor=False)
LAST_TABS = {"Save the project": keep, "Open other data": lambda _: opening.choices()}

if not workspace.has_data:
    show.answer(NO_DATA)
    show.link("predict", "Score new cases on the Predict page")
    tabs = {"Model": without_data.models, "Add the data": without_data.add_data, **LAST_TABS}
    show.lazy_tabs(scoped("data tabs"), tabs, workspace)
    st.stop()

if results.profiles_when_ready(workspace.table) is None:
    show.lazy_tabs(scoped("waiting tabs"), LAST_TABS, workspace)
    st.stop()

show.answer(roles.outcome_sentence(workspace))
with st.container():
    show.notices(workspace.table.notices)
    reading.recent_losses()
    steps.waiting_models(workspace)
    if workspace.outcome:
        serious_findings(workspace)

with st.container(border=True):
    outcome, event, collected, split = st.columns(4)
    with outcome:
        roles.outcome_picker(workspace)
    with event:
        roles.event_picker(workspace)
    with collected:
        design.design_picker(workspace)
    with split:
        splitting.split_picker(workspace)
    steps.outcome_maker(workspace)
    design.design_details(workspace)
    splitting.split_details(workspace)
    roles.first_model_buttons(workspace)

show.lazy_tabs(
    scoped("data tabs"),
    {
        "Preview": preview.rows,
        "Columns": variables.view,
        "Prepare": steps.view,
        "How it was read": reading.view,
        **LAST_TABS,
    },
    workspace,
)
