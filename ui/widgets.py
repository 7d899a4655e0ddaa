"""Buttons and boxes that edit the workspace. Pages use these, so that every click counts once."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import signature
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from core.charts.style import model_colour
from core.workspace.revision import Dependency

from .runtime import inbox, state

if TYPE_CHECKING:
    from core.workspace.workspace import SavedModel, Workspace

Value = TypeVar("Value")


def scoped(key: str) -> str:
    """A session key that starts afresh with each workspace."""
    return f"{key} {state.opened()}"


def button(
    label: str,
    on_click: Callable[..., object] | None,
    *arguments: Any,
    key: str = "",
    depends_on: Dependency | None = None,
    **look: Any,
) -> None:
    """Calls `on_click(*arguments)` once for a click, after any text that was typed before it.

    `key` names what the button acts on, never its place in a list. `on_click` should work from the
    workspace as it then is; where it cannot, the click does nothing once `depends_on` has changed.
    """
    key = key or f"button {label}"
    if depends_on:
        key = f"{key} {hash(inbox.found_by(depends_on))}"
    clicked = on_click and inbox.callback(
        key, lambda _: on_click(*arguments), is_click=True, depends_on=depends_on
    )
    st.button(label, key=key, on_click=clicked, **look)  # noqa: TID251


@dataclass
class _Shown:
    """What the browser's copy of a widget holds."""

    value: Any
    generation: int = 0
    spent: bool = False
    texts: list[str] = field(default_factory=list)  # of the chosen options


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Value,
    on_edit: Callable[[Value], object],
    *,
    key: str,
    depends_on: Dependency | None = None,
    **options: Any,
) -> Value:
    """Draws `widget` showing `value`, and hands `on_edit` whatever the user changes it to.

    The workspace stays the one truth: an edit made elsewhere shows here, and a refused one snaps back.
    The browser sends every widget's value with every rerun, so a value that the server overwrote would
    come back as an edit. Hence none is overwritten: a widget that must show another is replaced.

    Returns `value`, in the order in which the user sees it if it is a list.
    """
    # Each page has its own widget, which would not be told a value that another page's key holds.
    name = scoped(f"{key} on {st.session_state['page']}")
    shown = st.session_state.setdefault(f"{name} shows", _Shown(value))
    # The browser knows a chosen option by its text. When that changes, it would come back as another.
    texts = _chosen_texts(value, options)
    reworded = shown.texts and Counter(texts) != Counter(shown.texts)
    if shown.spent or reworded or not _same(shown.value, value):
        shown.value, shown.generation, shown.spent = value, shown.generation + 1, False
    shown.texts = texts
    generation, start = shown.generation, _starting_at(widget, shown.value, options)
    key = f"{name} {generation}"

    def edited(new: Value) -> None:
        if _has_old_words(new, options):
            shown.spent = shown.spent or shown.generation == generation
        elif shown.generation == generation and new != shown.value and (start or new != value):
            shown.value, shown.spent, shown.texts = new, not start, []
            on_edit(new)

    if not start:
        # On every run: one that a rerun cuts short never reaches the browser.
        st.session_state[key] = value
    widget(label, key=key, on_change=inbox.callback(key, edited, depends_on=depends_on), **start, **options)
    return cast("Value", shown.value)


def _chosen(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _chosen_texts(value: object, options: dict[str, Any]) -> list[str]:
    words = options.get("format_func")
    return [words(one) for one in _chosen(value) if one in options["options"]] if words else []


def _has_old_words(value: object, options: dict[str, Any]) -> bool:
    """Streamlit hands over the text of an option that it no longer has, as if that were its value."""
    if not options.get("format_func") or options.get("accept_new_options"):
        return False
    return any(isinstance(one, str) and one not in options["options"] for one in _chosen(value))


def _same(shown: object, value: object) -> bool:
    if isinstance(shown, list) and isinstance(value, list):
        return Counter(shown) == Counter(value)
    if isinstance(shown, float) and isinstance(value, float):
        return math.isclose(shown, value, rel_tol=1e-12)  # a percentage, after its trip through a share
    return shown == value


def _starting_at(widget: Callable[..., Any], value: object, options: dict[str, Any]) -> dict[str, object]:
    """The argument that makes `value` the widget's default; none for a box that the user may clear.

    Such a box is one whose default is None, so it has to be told its value, and serves for one edit.
    """
    taken = signature(widget).parameters
    name = next((name for name in ("default", "index", "value") if name in taken), None)
    if name is None or name in options or name in getattr(widget, "keywords", ()):
        return {}
    if name == "default" and isinstance(value, list):
        return {name: [one for one in value if one in options["options"]]}
    if name == "value":
        return {name: value} if _within(value, options) else {}
    offered = list(options["options"])
    if value is None or value not in offered:
        return {}
    return {name: offered.index(value) if name == "index" else value}


def _within(value: Any, options: dict[str, Any]) -> bool:
    """Streamlit raises on a default beyond the limits, or of another type of number."""
    low, high, step = (options.get(name) for name in ("min_value", "max_value", "step"))
    if any(
        isinstance(one, float) != isinstance(value, float) for one in (low, high, step) if one is not None
    ):
        return False
    return (low is None or low <= value) and (high is None or value <= high)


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
    shown = bound(
        st.container(key="models").multiselect,
        "Models",
        [model.name for model in chosen],
        choose,
        key="models",
        options=list(names),
        label_visibility="collapsed",
        placeholder="Choose models",
    )
    colours = {model.name: model_colour(model.colour) for model in chosen}
    chips = (
        f".st-key-models [data-tag]:nth-of-type({at}) {{ --chip: {colours[name]}; }}"
        for at, name in enumerate(shown, 1)
    )
    st.html(f"<style>{''.join(chips)}</style>")
    if not chosen and workspace.active:
        return [workspace.active]
    return sorted(chosen, key=lambda model: active_first and model is not workspace.active)


def title_with_models(title: str, workspace: Workspace, *, active_first: bool = True) -> list[SavedModel]:
    left, right = st.columns([1, 3], vertical_alignment="center")
    left.title(title, anchor=False)
    with right:
        return chosen_models(workspace, active_first=active_first)
