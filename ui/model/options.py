"""How a model is fitted: its method, and its errors and intervals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer

from core.errors import InputError
from core.model import editing
from core.model.fitted import Model
from core.model.methods import METHODS, method_named
from core.model.spec import Errors, Intervals, Spec
from core.table.outcome import natural_order, outcome_levels
from core.table.subset import Subset
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..runtime.cache import Topic, cached
from .editing import spec_widget

_ERRORS: dict[Errors, str] = {
    "model": "Ordinary",
    "HC0": "Robust, HC0",
    "HC1": "Robust, HC1",
    "HC3": "Robust, HC3",
}
_INTERVALS: dict[Intervals, str] = {"wald": "Wald", "profile": "Profile likelihood"}

_AUTOMATIC = "automatic"  # stands for the method that took the place of the one chosen

Section = Callable[[Workspace, SavedModel], None]

_CLASSES: Topic[list[str]] = Topic()


def fold(label: str, in_use: bool = False) -> ExpanderContainer:
    """For what most models never need. A tick shows that this one does."""
    icon = ":material/check_circle:" if in_use else None
    key = f"fold {label}"
    # A new icon makes a new expander, which must open as the old one stood.
    st.session_state[key] = st.session_state.get(key, False)
    return st.expander(label, key=key, icon=icon, on_change="rerun")


def folded(label: str, in_use: bool, section: Section, workspace: Workspace, model: SavedModel) -> None:
    """The section runs only while its fold is open."""
    if (place := fold(label, in_use)).open:
        with place:
            section(workspace, model)


def _levels(workspace: Workspace, spec: Spec, subset: Subset | None = None) -> list[str]:
    """Empty where the outcome is no set of classes."""
    try:
        return cached(
            _CLASSES.key(workspace.table, spec.outcome, subset),
            lambda: outcome_levels(workspace.table, spec.outcome, subset),
        )
    except InputError:
        return []


def method_picker(workspace: Workspace, model: SavedModel, fitted: Model | None) -> None:
    spec, every = model.spec, _levels(workspace, model.spec)
    levels = _levels(workspace, spec, spec.subset) or every
    several, method = len(levels) > 2 and not spec.has_trials, method_named(spec.method)
    labels = {
        name: one.label
        for name, one in METHODS.items()
        if one is method or (one.single_score != several and (workspace.group_column or not one.group_kind))
    }
    if fitted and fitted.method is not method:
        labels[_AUTOMATIC] = f"{fitted.method.label} (automatic)"
    spec_widget(
        st.selectbox,
        "Method",
        model,
        _AUTOMATIC if _AUTOMATIC in labels else spec.method,
        lambda now, name: editing.with_method(now, name, levels, workspace.event) if name in METHODS else now,
        options=list(labels),
        format_func=labels.get,
        help=show.help_for("method"),
    )
    if _AUTOMATIC in labels:
        show.note(f"{method.label} has no finite estimates on these rows.")
    elif spec.method != Spec.method and method.group_kind != "random_intercept":  # its own picker tells
        show.note(method.summary)
    if method.single_score and len(levels) == 2 < len(every) and not spec.has_trials:
        _event_picker(model, levels)
    if method.shrinks:
        _penalty_box(model)
    elif several and method.ordered:
        _order_picker(model, levels)
    elif several and not method.single_score:
        _base_picker(model, levels)


def _event_picker(model: SavedModel, levels: list[str]) -> None:
    """The subset leaves two of several values, so the Data page has no event to give."""
    spec_widget(
        column_box,
        "Event",
        model,
        model.spec.event if model.spec.event in levels else None,
        lambda spec, event: replace(spec, event=event or spec.event),
        options=levels,
    )


def _penalty_box(model: SavedModel) -> None:
    spec_widget(
        partial(st.number_input, value=None),
        "Penalty",
        model,
        model.spec.penalty,
        lambda spec, penalty: replace(spec, penalty=penalty),
        step=0.01,
        format="%g",
        placeholder="By cross-validation",
        help=show.help_for("penalty"),
    )


def _order_picker(model: SavedModel, levels: list[str]) -> None:
    spec_widget(
        st.multiselect,
        "Order, lowest first",
        model,
        [level for level in model.spec.levels if level in levels or not model.spec.subset],
        lambda spec, order: replace(spec, levels=tuple(order)),
        options=list(dict.fromkeys([*(natural_order(levels) or levels), *model.spec.levels])),
        placeholder="Click the values in order",
        select_all=False,
        wrap=True,
        help=show.help_for("class_order"),
    )


def _base_picker(model: SavedModel, levels: list[str]) -> None:
    order = natural_order(levels) or levels
    current = [level for level in model.spec.levels if level in levels] or levels
    spec_widget(
        st.selectbox,
        "Base class",
        model,
        current[0] if sorted(current) == sorted(levels) else None,
        lambda spec, base: replace(spec, levels=tuple(sorted(order, key=lambda level: level != base))),
        options=order,
        help="Every other class is compared with this one. The predictions are the same whichever it is.",
    )


def inference_pickers(workspace: Workspace, model: SavedModel, fitted: Model | None) -> None:
    spec, method = model.spec, fitted.method if fitted else method_named(model.spec.method)
    accepts = method_named(spec.method).accepts
    ordinary = "Textbook" if method.least_squares else _ERRORS["model"]
    if spec.sample_design.complications:
        ordinary = "Robust, by design"
    kinds = [kind for kind in _ERRORS if kind in ("model", spec.errors, *accepts)]
    if len(kinds) > 1 and not spec.strata:
        spec_widget(
            st.selectbox,
            "Standard errors",
            model,
            spec.errors,
            lambda now, errors: replace(now, errors=errors),
            key=f"Standard errors, or {ordinary}",  # a box keeps its old label until it is replaced
            options=kinds,
            format_func=(_ERRORS | {"model": ordinary}).get,
            help=show.help_for("robust_errors"),
        )
    if fitted and spec.robust and not fitted.robust:
        show.note(fitted.why_no_errors or f"Not in use, since the fit is {fitted.method.label}.")
    elif spec.errors != "model" and spec.sample_design.group_column is not None:
        show.note("Clustered errors take their place.")
    if method.has_errors and "wald" not in method.accepts:
        if workspace.group_column is None:
            show.note(method.sentence("always has profile intervals"))
    elif (
        "profile" in accepts and not spec.sample_design.has_sampling_weights
    ) or spec.intervals == "profile":
        spec_widget(
            st.selectbox,
            "Intervals",
            model,
            spec.intervals,
            lambda now, intervals: replace(now, intervals=intervals),
            options=list(_INTERVALS),
            format_func=_INTERVALS.get,
            help=show.help_for("profile_interval"),
        )
    spec_widget(
        st.number_input,
        "Confidence level, %",
        model,
        round(100 * spec.confidence, 8),
        lambda now, level: replace(now, confidence=round(level / 100, 10)),
        min_value=50.0,
        max_value=99.99,
        step=1.0,
        format="%g",
        help=show.help_for("confidence"),
    )


def column_box(label: str, **options: Any) -> None:
    """A select box that can be cleared."""
    st.selectbox(label, index=None, **options)


def has_own_inference(spec: Spec) -> bool:
    """The sample design is the data set's, and no option of this model."""
    return (spec.errors, spec.intervals, spec.confidence) != (
        editing.usual_errors(spec),
        "wald",
        Spec.confidence,
    )
