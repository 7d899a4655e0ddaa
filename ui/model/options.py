"""How a model is fitted."""

from dataclasses import replace

import streamlit as st

from core.model.methods import METHODS
from core.workspace import SavedModel

from .editing import spec_widget


def method_picker(model: SavedModel) -> None:
    spec_widget(
        st.selectbox,
        "Method",
        model,
        model.spec.method,
        lambda spec, name: replace(spec, method=name),
        options=["logit", "linear", "firth"],
        format_func=lambda name: METHODS[name].label,
    )
