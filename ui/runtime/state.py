"""The session's workspace. Pages read it here and change it only through `change`, which saves it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from core.errors import InputError
from core.workspace.storage.autosave import Autosave

from .cache import forget_all_but
from .visits import watcher

if TYPE_CHECKING:
    from core.workspace.undo import Deletion
    from core.workspace.workspace import Workspace

Change = Callable[["Workspace"], "Workspace"]

# How long a click waits for the disk, in seconds. Only a new large table takes longer.
_SAVING_PATIENCE = 0.3
_MOST_UNDOS = 20


def current() -> Workspace | None:
    """The workspace; None until data is opened."""
    workspace: Workspace | None = st.session_state.get("workspace")
    return workspace


def autosave() -> Autosave | None:
    """What saves the work in hand."""
    found: Autosave | None = st.session_state.get("autosave")
    return found


def store() -> Path | None:
    """Where this browser's work is saved; None where nothing is."""
    found: Path | None = st.session_state.get("store")
    return found


def unsaved() -> list[Autosave]:
    """Earlier work that only memory holds, the latest first."""
    earlier = [one for one in st.session_state.get("earlier", ()) if not one.is_saved]
    st.session_state["earlier"] = earlier
    return earlier


def opened() -> int:
    """Counts the workspaces opened, so that widget keys can start afresh with each."""
    return int(st.session_state.get("opened", 0))


def open_workspace(workspace: Workspace, *, sample: bool = False) -> None:
    """The work in hand is set aside, never lost. A `sample` is kept only once the user changes it."""
    adopt_autosave(Autosave(workspace, sample))


def adopt_autosave(new: Autosave) -> None:
    """Makes its workspace the session's. Earlier work that is not yet saved is kept until it is."""
    old = autosave() or (Autosave(workspace) if (workspace := current()) else None)
    earlier = [one for one in (old, *unsaved()) if one and one is not new and not one.untouched]
    new.is_watched = watcher()
    st.session_state.update(
        workspace=new.workspace, autosave=new, earlier=earlier, opened=opened() + 1, deletions=[]
    )
    if old and old is not new:
        old.leave()
        forget_all_but(new.workspace.source)
    save()


def save() -> None:
    """Whatever is not on disk yet, earlier work included."""
    for one in filter(None, (autosave(), *unsaved())):
        if not one.forgotten:
            one.store = store()
            one.save(_SAVING_PATIENCE)


def change(edit: Change) -> None:
    """For widget callbacks. A refused edit leaves the workspace as it was and says why."""
    from core.workspace.undo import Deletion

    def apply() -> None:
        before = st.session_state["workspace"]
        after = edit(before)
        if deletion := Deletion.between(before, after):
            st.session_state["deletions"] = [*deletions(), deletion][-_MOST_UNDOS:]
        if after != before:
            if in_hand := autosave():
                in_hand.workspace = after
            st.session_state["workspace"] = after
            save()

    attempt(apply)


def deletions() -> list[Deletion]:
    """What can be undone, the latest last."""
    found: list[Deletion] = st.session_state.setdefault("deletions", [])
    return found


def attempt(action: Callable[[], object], *, unasked: bool = False) -> None:
    """For widget callbacks, which cannot draw: a refusal waits for the top of the page."""
    if not unasked:
        st.session_state.pop("refusal", None)
    try:
        action()
    except InputError as error:
        st.session_state["refusal"] = st.session_state.get("page"), str(error)
        count_refusal()


def count_refusal() -> None:
    """A click that was waiting for the refused edit is then dropped."""
    st.session_state["refusals"] = refusals() + 1


def refusals() -> int:
    """How many edits this session has refused."""
    return int(st.session_state.get("refusals", 0))


def refusal() -> str:
    """It outlasts reruns that the user did not ask for, until their next edit or page."""
    page, message = st.session_state.get("refusal", (None, ""))
    if page == st.session_state["page"]:
        return str(message)
    st.session_state.pop("refusal", None)
    return ""
