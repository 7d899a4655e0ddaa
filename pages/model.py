"""Model: what does this model say?"""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.model.methods import method_named
from core.model.specifying import starting_spec
from ui import needs, results, show
from ui.model import groups, managing, missing, options, published, rows, terms, updated, views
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
    managing.toolbar(saved)

editor, findings = st.columns([3, 7], gap="medium")
if saved.spec.updates:
    updated.page(workspace, saved, editor, findings)
    st.stop()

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
    options.method_picker(workspace, saved, fitted)
    groups.grouping_picker(workspace, saved)
    published.coefficient_boxes(workspace, saved)
    folds = (
        (
            "Categories and reference levels",
            terms.has_categories(workspace, saved),
            False,  # a sample's own reference level is no reason to draw the eye
            partial(terms.category_pickers, fitted=fitted),
        ),
        ("Transforms and curves", True, terms.has_shapes(saved), terms.shape_pickers),
        (
            "Subset of rows",
            "subset" in method_named(spec.method).accepts,
            bool(spec.subset),
            rows.subset_pickers,
        ),
        (
            "Missing values",
            missing.has_gaps(workspace, saved),
            bool(spec.imputation),
            missing.imputation_pickers,
        ),
        (
            "Errors and intervals",
            True,
            options.has_own_inference(spec),
            partial(options.inference_pickers, fitted=fitted),
        ),
    )
    more = options.fold("More options", in_use=any(in_use for _, _, in_use, _ in folds))
    with more, st.container(gap=None, key="more-options"):
        for label, offered, in_use, section in folds:
            if in_use or offered:
                options.folded(label, in_use, section, workspace, saved)

if assessment is None:
    st.stop()

with findings:
    views.results(workspace, saved, assessment)
