"""The Effects tab: odds ratios, crude beside adjusted, marginal effects and term tests, one at a time."""

import streamlit as st

from core.infer.predictor import Predictor, predictors_of
from core.sections.crude import CRUDE
from core.sections.ratios import RATIOS
from core.sections.subject import Subject
from core.workspace.workspace import SavedModel

from .. import sections, show
from ..runtime.cache import Topic, cached
from .choosing import chosen_predictor

_PREDICTORS: Topic[dict[str, Predictor]] = Topic()


def effects(saved: SavedModel, subject: Subject) -> None:
    if not subject.model.spec.terms:
        show.answer("This model has no predictors yet. Add one to see its effect.")
        return
    kinds = {one.title: one for one in sections.on_page("model", subject) if one.tab == RATIOS.tab}
    title = st.segmented_control(
        "Kind of effect",
        list(kinds),
        default=next(iter(kinds)),
        required=True,
        key="kind of effect",
        label_visibility="collapsed",
        persist_state="session",
    )
    predictors = cached(_PREDICTORS.key(subject.main), lambda: predictors_of(subject.model))
    choices = subject.workspace.contrasts.suiting(predictors)
    subject = subject.selecting(contrasts=choices)
    if kinds[title] is RATIOS:
        subject = subject.selecting(predictor=chosen_predictor(saved, predictors, choices).name)
    elif kinds[title] is CRUDE:
        with st.expander("Units and baselines"):
            chosen_predictor(saved, predictors, choices)
    sections.draw(kinds[title], subject)
