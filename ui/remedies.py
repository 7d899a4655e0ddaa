"""The button of a remedy, wherever it is offered."""

from collections.abc import Hashable, Iterable
from typing import Any

import streamlit as st

from core.diagnose.refusals import remedies_for_refusal
from core.errors import InputError, Notice, quoted
from core.workspace.remedies import ChangeModels, Refit, Remedy
from core.workspace.workspace import SavedModel, Workspace

from . import show
from .rewording import worded
from .runtime import pending, state
from .runtime.background import when_ready
from .runtime.cache import Topic
from .widgets import button, scoped

_REMEDIES: Topic[tuple[Remedy, ...]] = Topic()


def remedy_button(remedy: Remedy, place: Hashable = "", **look: Any) -> None:
    """`place` tells apart two buttons of one remedy."""

    def apply() -> None:
        if isinstance(remedy, Refit) and (now := state.current()) and now.active:
            st.session_state[scoped("remedied")] = now.last_id + 1, remedy.origin or now.active.id
        pending.revise(remedy.apply)

    if isinstance(remedy, Refit):
        look.setdefault("help", "Makes a new model. This one stays as it is.")
    key = f"remedy {hash((remedy, place))}"
    depends_on = _models if isinstance(remedy, Refit | ChangeModels) else None
    button(show.code(worded(remedy.label)), apply, key=key, depends_on=depends_on, wrap=True, **look)


def _models(workspace: Workspace) -> Hashable:
    """A specification in a remedy was worked out from the models as they stood."""
    return workspace.active, workspace.models


def remedy_buttons(remedies: Iterable[Remedy], place: Hashable = "") -> None:
    for at, remedy in enumerate(remedies):
        remedy_button(remedy, place, type="secondary" if at else "primary")


def refusal(workspace: Workspace, saved: SavedModel, error: InputError) -> None:
    """Why a model cannot be fitted, with the remedies that take one click."""
    show.error(f"{quoted(saved.name)} cannot be fitted. {error}")
    inputs = workspace.table, saved, workspace.split
    found = when_ready(
        _REMEDIES.key(*inputs), lambda _: remedies_for_refusal(*inputs, error), "Looking for remedies"
    )
    with st.container(horizontal=True):
        remedy_buttons(found or ())


def latest_remedy(workspace: Workspace, saved: SavedModel) -> None:
    """Says where the model on show came from, when a remedy has just made it."""
    made, source = st.session_state.get(scoped("remedied"), (None, None))
    names = {model.id: model.name for model in workspace.models}
    if made == saved.id and source in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            message = f"{quoted(saved.name)} is a new model. {quoted(names[source])} is as it was."
            show.notice(Notice("remedied", message))
            show.link("compare", "Compare them")
