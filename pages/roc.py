"""ROC: how well does it rank, and are its probabilities honest?"""

from functools import partial

import streamlit as st

from core.sections.classes import CLASS_RANKING
from ui import needs, results, sections
from ui.roc import curves, external, measures, resampling
from ui.roc.scores import model_scores
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("ROC")
models = needs.probabilities(workspace, title_with_models("ROC", workspace), "This model has no ROC curve")
with st.container():  # progress bars come and go in here, and the tabs keep their place
    fitted = results.assessed_all(workspace, models)
    if not next(iter(fitted.values())).model.method.single_score:
        with st.container():  # a progress bar comes and goes in here
            folded = results.validated_all(
                {name: one for name, one in fitted.items() if not one.model.method.single_score}
            )
        sections.draw(CLASS_RANKING, sections.subject_of(workspace, folded))
        if workspace.split is None:
            with st.expander("Cross-validation settings", key="fold settings", width=360):
                resampling.fold_settings(workspace)
        st.stop()
    scored = model_scores(workspace, fitted)
views = {
    "Curves": curves.curves,
    "Calibration": curves.calibration,
    "All measures": measures.all_measures,
    "Subgroups": measures.by_subgroup,
    "External validation": external.view,
    "Cross-validation": resampling.view,
}
sections.tabs(
    "roc",
    scored.subject(workspace),
    {title: partial(view, workspace, scored) for title, view in views.items()},
)
