"""For grouped rows, the choice between clustered errors and random intercepts."""

import streamlit as st

from core.design.groups import GroupTerm
from core.explain.model.group_variation import QUESTIONS
from core.model.editing import with_groups
from core.model.methods import LOGIT
from core.model.methods.mixed import MIXED
from core.workspace.workspace import SavedModel, Workspace

from .editing import spec_widget


def grouping_picker(workspace: Workspace, model: SavedModel) -> None:
    spec, column = model.spec, model.spec.sample_design.group_column
    if (
        column is None
        or workspace.design.kind in ("matched", "survey")
        or spec.method not in (LOGIT.name, MIXED.name)
    ):
        return
    clustered, random = QUESTIONS
    spec_widget(
        st.radio,
        "Allow for the groups by",
        model,
        random if spec.groups else clustered,
        lambda now, way: with_groups(now, GroupTerm("random_intercept", column) if way == random else None),
        options=list(QUESTIONS),
        captions=list(QUESTIONS.values()),
    )
