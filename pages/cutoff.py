"""Cutoff: where do I draw the line, and what does that cost?"""

import streamlit as st

from core.sections.classes import CLASS_CONFUSION
from ui import needs, results, sections
from ui.cutoff import views
from ui.cutoff.explorer import explorer
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("Cutoff")
models = needs.probabilities(workspace, title_with_models("Cutoff", workspace), "This model has no cutoff")
assessments = results.assessed_all(workspace, models)
lead = next(model for model in models if model.name in assessments)
if not assessments[lead.name].model.method.single_score:
    with st.container():  # a progress bar comes and goes in here
        folded = results.validated(lead.name, assessments[lead.name])
    sections.draw(CLASS_CONFUSION, sections.subject_of(workspace, {lead.name: folded}))
    st.stop()
scores = results.overlaid(assessments)
explorer(workspace, lead.name, assessments[lead.name], scores)
views.tabs(sections.subject_of(workspace, {name: assessments[name] for name in scores}, scores), lead)
