"""ROC: how well does it rank, and are its probabilities honest?"""

import streamlit as st

from ui import needs, results, show
from ui.roc import calibration, curves, external, measures, resampling
from ui.roc.judged import judge
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("ROC")
models = title_with_models("ROC", workspace)
with st.container():  # progress bars come and go in here, and the tabs keep their place
    judged = judge(workspace, results.assessed_all(workspace, models))
tabs = {
    "Curves": curves.view,
    "Calibration": calibration.view,
    "All measures": measures.all_measures,
    "Subgroups": measures.by_subgroup,
    "External validation": external.view,
    "Cross-validation": resampling.view,
}
show.lazy_tabs("roc tabs", tabs, workspace, judged)
