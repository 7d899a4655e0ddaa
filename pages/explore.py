"""Explore: how does each variable relate to the outcome?"""

import streamlit as st

from core.errors import counted
from ui import needs, show
from ui.data.steps import waiting_models
from ui.explore import findings, views
from ui.shell import enter_page
from ui.widgets import scoped

enter_page()
workspace = needs.data("Explore")
st.title("Explore", anchor=False)

with st.container():
    waiting_models(workspace)
    found = findings.found_in(workspace)
    if found:
        with st.expander(
            f"{counted(len(found), 'thing')} to check", expanded=True, icon=":material/fact_check:"
        ):
            findings.with_remedies(found)
    elif found is not None:
        show.note(
            "The checks for IDs, giveaways, odd codes, repeated rows and a rare event found nothing to mend."
        )

tabs = {
    "By outcome": views.by_outcome,
    "Summary": views.summary,
    "Correlations": views.correlated,
    "Missing cells": views.missing,
    "Baseline table": views.baseline,
}
if workspace.outcome is None:
    tabs = {"Summary": views.summary} | tabs
show.lazy_tabs(scoped("explore tabs"), tabs, workspace)
