"""The offer to take back a deletion. It stays until the user leaves the page or turns it down."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from .runtime import pending, state
from .widgets import button

if TYPE_CHECKING:
    from core.workspace.undo import Deletion
    from core.workspace.workspace import Workspace


def offer() -> None:
    deletions, now, page = state.deletions(), state.current(), st.session_state["page"]
    if st.session_state.get("deleting on", page) != page:
        deletions.clear()
    st.session_state["deleting on"] = page
    while deletions and not (now and deletions[-1].applies_to(now)):
        deletions.pop()
    place = st.empty()
    if deletions:
        with place.container(horizontal=True, vertical_alignment="center", wrap=False, key="undo"):
            st.text(deletions[-1].describe())
            button(
                "Undo",
                _undo,
                icon=":material/undo:",
                type="primary",
                size="small",
                key=f"undo {len(deletions)}",
            )
            button("Dismiss", deletions.clear, type="tertiary", size="small")


def _undo() -> None:
    deletions, now = state.deletions(), state.current()
    if deletions and now and deletions[-1].applies_to(now):
        pending.changing(deletions[-1].undone, partial(_undone, deletions[-1]), "Undoing")


def _undone(deletion: Deletion, restored: Workspace) -> None:
    others = [one for one in state.deletions() if one is not deletion]
    pending.replace_workspace(restored)
    st.session_state["deletions"] = others  # an empty stand-in model that went is no deletion
