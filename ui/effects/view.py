"""The Effects tab: what a predictor does, in the units that the user chooses."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.errors import InputError
from core.infer.by_group import RoundingOf
from core.infer.predictor import Predictor, predictors_of
from core.model.fitted import Model
from core.predict.disclosure import Disclosure
from core.sections.crude import CRUDE
from core.sections.marginal_effects import MARGINAL_EFFECTS
from core.sections.pairwise import PAIRWISE
from core.sections.probabilities import MARGINS, RISKS
from core.sections.ratios import RATIOS
from core.sections.section import Section
from core.sections.subject import Subject
from core.sections.terms import TERMS
from core.workspace.workspace import SavedModel

from .. import sections, show
from ..runtime.cache import Topic, cached
from .choosing import PICKER_WIDTH, probability_values, ratio_values, remembered

_PREDICTORS: Topic[tuple[dict[str, Predictor], RoundingOf]] = Topic()
_UNITS = {
    "probability": "Probability",
    "difference": "Percentage points",
    "ratio": "Risk ratio",
    "odds": "Odds ratio",
}


def effects(saved: SavedModel, subject: Subject) -> None:
    model = subject.model
    if not model.spec.terms:
        show.answer("This model has no predictors yet. Add one to see its effect.")
        return
    predictors, rounding = cached(
        _PREDICTORS.key(subject.main), lambda: (predictors_of(model), Disclosure(model, model.table).rounding)
    )
    choices = subject.workspace.contrasts.suiting(predictors)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        predictor, units = _predictor(predictors), _units(model)
        by = _second(predictor, predictors) if predictor and units != "odds" else None
        others = [by] if by else predictor.modifiers if predictor and units == "odds" else []
        if predictor and (predictor.is_factor or not all(one.levels for one in (predictor, *others))):
            with st.popover("Values"):
                if units == "odds":
                    ratio_values(saved, predictor, choices)
                else:
                    probability_values(saved, predictor, by, choices, rounding)
    subject = subject.selecting(
        contrasts=choices,
        predictor=predictor.name if predictor else "",
        by=((by.name,) if by else ()) if predictor else None,
        measure=units if units in ("ratio", "difference") else "",
    )
    _draw(_section(model, predictor, units), subject)
    if predictor and units == "odds" and len(predictor.levels) > 2:
        _folded(PAIRWISE, subject)
    _folded(TERMS, subject)


def _predictor(predictors: Mapping[str, Predictor]) -> Predictor | None:
    """None for all of them. At first it is the one whose coefficients are hardest to read."""
    first = min(predictors.values(), key=lambda one: (not one.modifiers, not one.curved))
    return predictors.get(
        remembered(
            "Effect of", "effect of", [*predictors, ""], first.name, "All predictors", first.model.naming
        )
    )


def _units(model: Model) -> str:
    if not model.method.has_probability:
        return "odds"
    names = _UNITS | ({} if model.method.has_odds_ratios else {"odds": "The model's own"})
    return st.selectbox(
        "Units",
        list(names),
        format_func=names.__getitem__,
        key="units",
        width=PICKER_WIDTH,
        persist_state="session",
    )


def _second(predictor: Predictor, predictors: Mapping[str, Predictor]) -> Predictor | None:
    if not (others := [name for name in predictors if name != predictor.name]):
        return None
    first = next((other.name for other in predictor.modifiers), "")
    # A new interaction changes the key, so that it is shown unasked.
    return predictors.get(
        remembered(
            "Split by",
            f"split {predictor.name} {first}",
            ["", *others],
            first,
            "Nothing",
            predictor.model.naming,
        )
    )


def _section(model: Model, predictor: Predictor | None, units: str) -> Section[Any]:
    if units == "probability":
        return MARGINS
    if units == "odds":
        return RATIOS if predictor or model.why_no_errors or model.method.why_not("crude") else CRUDE
    return MARGINAL_EFFECTS if units == "difference" and not predictor else RISKS


def _folded(section: Section[Any], subject: Subject) -> None:
    """Worked out only once it is opened."""
    fold = st.expander(section.title, key=f"fold of {section.name}", on_change="rerun")
    if fold.open:
        with fold:
            _draw(section, subject)


def _draw(section: Section[Any], subject: Subject) -> None:
    try:
        sections.draw(section, subject)
    except InputError as refusal:
        show.error(str(refusal))
