"""Widgets that show a value of the workspace and edit it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from core.charts.style import model_colour

from .runtime import state

if TYPE_CHECKING:
    from core.workspace.workspace import SavedModel, Workspace

Value = TypeVar("Value")


def scoped(key: str) -> str:
    """A session key that starts afresh with each workspace."""
    return f"{key} {state.opened()}"


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Value,
    on_edit: Callable[[Value], object],
    *,
    key: str,
    **options: Any,
) -> None:
    """Draws `widget` showing `value`, and hands `on_edit` whatever the user changes it to.

    The workspace stays the one truth: an edit made elsewhere shows here, and a refused one snaps back.
    """
    # Each page has its own widget, which would not be told a value that another page's key holds.
    key = scoped(f"{key} on {st.session_state['page']}")
    # On every run: one that a rerun cuts short never reaches the browser, whose empty widget
    # would then come back as an edit.
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: on_edit(st.session_state[key]), **options)


def chosen_models(workspace: Workspace, *, active_first: bool = True) -> list[SavedModel]:
    """The picker of models that pages share. A new model is chosen until the user says otherwise."""
    hidden: set[int] = st.session_state.setdefault(scoped("hidden models"), set())
    names = {model.name: model.id for model in workspace.models}

    def choose(picked: list[str]) -> None:
        hidden.difference_update(names.values())
        hidden.update(model_id for name, model_id in names.items() if name not in picked)

    chosen = [model for model in workspace.models if model.id not in hidden]
    if len(names) == 1:
        return list(workspace.models)
    chips = (
        f".st-key-models [data-tag]:nth-of-type({at}) {{ --chip: {model_colour(model.colour)}; }}"
        for at, model in enumerate(chosen, 1)
    )
    st.html(f"<style>{''.join(chips)}</style>")
    bound(
        st.container(key="models").multiselect,
        "Models",
        [model.name for model in chosen],
        choose,
        key="models",
        options=list(names),
        label_visibility="collapsed",
        placeholder="Choose models",
    )
    if not chosen and workspace.active:
        return [workspace.active]
    return sorted(chosen, key=lambda model: active_first and model is not workspace.active)


def title_with_models(title: str, workspace: Workspace, *, active_first: bool = True) -> list[SavedModel]:
    left, right = st.columns([1, 3], vertical_alignment="center")
    left.title(title, anchor=False)
    with right:
        return chosen_models(workspace, active_first=active_first)
