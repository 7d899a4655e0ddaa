"""Model: what does this model say?"""

import streamlit as st

from core.errors import InputError
from core.model.specifying import starting_spec
from ui import needs, results, show, state
from ui.model import managing, options, terms, views
from ui.model.headline import headline
from ui.shell import enter_page

enter_page()
workspace = needs.outcome("Model")
title, toolbar = st.columns([1, 6], vertical_alignment="center")
title.title("Model", anchor=False)

if workspace.active is None:
    try:
        empty = starting_spec(workspace.table, str(workspace.outcome), workspace.event)
    except InputError as error:
        show.dead_end(str(error), "data", "Go to the Data page")
    state.change(lambda now: now.add_model(empty))
    st.rerun()

saved = workspace.active
with toolbar:
    managing.toolbar(workspace, saved)

editor, findings = st.columns([3, 7], gap="medium")
with editor, st.container(border=True):
    managing.name_box(saved)
    terms.predictor_picker(workspace, saved)
    terms.interaction_picker(saved)
    terms.category_pickers(workspace, saved)
    options.method_picker(saved)

with findings:
    terms.formula_box(workspace, saved)
    try:
        assessment = results.assessed(workspace, saved)
    except InputError as error:
        show.error(f"This model cannot be fitted. {error}")
        st.stop()
    headline(workspace, assessment)
    show.lazy_tabs(
        "model tabs",
        {"Estimates": views.estimates, "Curve": views.curve, "Fit": views.fit},
        workspace,
        saved,
        assessment,
    )
