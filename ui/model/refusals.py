"""A model that cannot be fitted: the reason, and the remedies that take one click."""

from dataclasses import replace

import streamlit as st

from core.design.terms import term_label
from core.errors import InputError
from core.model.editing import with_usual_inference, without_term
from core.model.methods import RIDGE
from core.model.rules import why_impossible
from core.model.separation import SeparatedError
from core.model.spec import Spec
from core.workspace.workspace import SavedModel

from .. import show
from ..runtime import state
from ..widgets import button
from .editing import edit_spec, spec_of

_MOST_TERMS_OFFERED = 3


def refusal(model: SavedModel, error: InputError) -> None:
    show.error(f"This model cannot be fitted. {error}")
    with st.container(horizontal=True):
        if isinstance(error, SeparatedError):
            _copies(model, error)
        elif why_impossible(model.spec):
            _resets(model)


def _copies(model: SavedModel, error: SeparatedError) -> None:
    copies = {
        f"New model without {show.code(term_label(term))}": without_term(model.spec, term)
        for term in error.terms[:_MOST_TERMS_OFFERED]
    }
    if model.spec.event:
        copies["New model by ridge"] = replace(with_usual_inference(model.spec), method=RIDGE.name)
    for label, spec in copies.items():
        button(label, state.change, lambda now, spec=spec: now.add_model(spec), depends_on=spec_of(model))


def _resets(model: SavedModel) -> None:
    spec = model.spec
    resets: dict[str, Spec] = {
        "Use Wald intervals": replace(spec, intervals="wald"),
        "Use the usual errors and intervals": with_usual_inference(spec),
        "Remove the prevalence": replace(spec, prevalence=None),
    }
    for label, reset in resets.items():
        if why_impossible(reset) != why_impossible(spec):
            button(label, edit_spec, model, lambda _, reset=reset: reset, depends_on=spec_of(model))
            return
