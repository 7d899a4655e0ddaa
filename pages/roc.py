"""ROC: how well does it rank, and are its probabilities honest?"""

import streamlit as st

from ui import classes, needs, results, show
from ui.roc import calibration, curves, external, measures, resampling
from ui.roc.scores import judge
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("ROC")
models = title_with_models("ROC", workspace)
with st.container():  # progress bars come and go in here, and the tabs keep their place
    fitted = results.assessed_all(workspace, models)
    if not next(iter(fitted.values())).model.method.single_score:
        classes.ranking({name: one for name, one in fitted.items() if not one.model.method.single_score})
        if workspace.split is None:
            with st.expander("Cross-validation settings", key="fold settings", width=360):
                resampling.fold_settings(workspace)
        st.stop()
    scored = judge(workspace, fitted)
tabs = {
    "Curves": curves.view,
    "Calibration": calibration.view,
    "All measures": measures.all_measures,
    "Subgroups": measures.by_subgroup,
    "External validation": external.view,
    "Cross-validation": resampling.view,
}
show.lazy_tabs("roc tabs", tabs, workspace, scored)
