"""Cutoff: where do I draw the line, and what does that cost?"""

import streamlit as st

from ui import classes, needs, results, show
from ui.cutoff import views
from ui.cutoff.explorer import explorer
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("Cutoff")
models = title_with_models("Cutoff", workspace)
assessments = results.assessed_all(workspace, models)
lead = next(model for model in models if model.name in assessments)
if not assessments[lead.name].model.method.single_score:
    classes.confusion(lead.name, assessments[lead.name])
    st.stop()
scores = results.overlaid(assessments)
explorer(workspace, lead.name, assessments[lead.name], scores)
tabs = {
    "Gains and lift": views.gains,
    "Decision curve": views.decision_curve,
    "Misclassified rows": views.mistakes,
    "All measures": views.measures,
    "Real prevalence": views.prevalence,
}
show.lazy_tabs("cutoff tabs", tabs, workspace, lead, scores)
