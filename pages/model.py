"""Model: what does this model say?"""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.model.methods import method_named
from core.model.specifying import starting_spec
from ui import needs, results, show
from ui.model import managing, options, published, rows, terms, views
from ui.model.headline import headline
from ui.remedies import refusal
from ui.runtime import state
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
    as_fitted = st.container()  # filled after the fit, so that these show what it used

with findings:
    terms.formula_box(saved)
    try:
        assessment = results.assessed_when_ready(workspace, saved)
    except InputError as error:
        assessment = None
        refusal(workspace, saved, error)

with as_fitted:
    spec, fitted = saved.spec, assessment.model if assessment else None
    terms.category_pickers(workspace, saved, fitted)
    options.method_picker(workspace, saved, fitted)
    published.coefficient_boxes(workspace, saved)
    inference_pickers = partial(options.inference_pickers, fitted=fitted)
    with st.container(gap="xsmall"):
        for label, offered, in_use, section in (
            ("Transforms and curves", True, terms.has_shapes(saved), terms.shape_pickers),
            (
                "Weights and trials",
                bool(rows.weight_kinds(spec)),
                spec.weighting is not None,
                rows.weight_pickers,
            ),
            (
                "Subset of rows",
                "subset" in method_named(spec.method).accepts,
                bool(spec.subset),
                rows.subset_pickers,
            ),
            ("Errors and intervals", True, options.has_own_inference(spec), inference_pickers),
        ):
            if in_use or offered:
                options.folded(label, in_use, section, workspace, saved)

if assessment is None:
    st.stop()

with findings:
    with st.container():  # progress bars come and go in here, and the tabs keep their place
        headline(workspace, assessment)
    views.tabs(workspace, saved, assessment)
