"""The way back to earlier work, where it is kept, and deleting it."""

import time
from functools import partial

import streamlit as st

from core.errors import counted
from core.workspace.storage.autosave import Autosave
from core.workspace.storage.store import (
    Summary,
    Version,
    remove_version,
    saving_is_on,
    versions_on,
    work_folder,
)

from .. import show
from ..runtime import keeping, pending, state

_SHOWN = 5


def recent_work() -> bool:
    """Whether there is any."""
    rows = _earlier()
    if rows:
        show.heading("Recent work")
        with st.container(gap="xsmall"):
            for row in rows[:_SHOWN]:
                row()
        if older := rows[_SHOWN:]:
            with st.expander(f"Older work ({len(older)})"):
                for row in older:
                    row()
    return bool(rows)


def whereabouts() -> None:
    """Where the work is kept, and the way to leave nothing behind."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.note(_kept_where())
        with st.popover("Finish and forget", icon=":material/delete_sweep:"):
            show.answer("Delete the work in hand, and all the recent work of this browser?")
            show.note("This cannot be undone. Your own files and anything you downloaded are not touched.")
            st.button(
                "Delete all my work",
                type="primary",
                on_click=state.attempt,
                args=(keeping.finish_and_forget,),
            )


def _kept_where() -> str:
    if state.store():
        place = f"in {work_folder()} on the computer that runs Logit Lab"
        return f"Your work is saved as you go, for this browser only, {place}."
    cause = "This browser lets Logit Lab store nothing" if saving_is_on() else "Saving is turned off here"
    return (
        f"{cause}, so your work ends when this tab is closed or refreshed. Download the project to keep it."
    )


def _earlier() -> list[partial[None]]:
    store, unsaved = state.store(), state.unsaved()
    held = {one.version.path for one in (state.autosave(), *unsaved) if one and one.version}
    saved = [v for v in versions_on(store) if v.path not in held and not v.summary.untouched] if store else []
    return [*(partial(_unsaved_row, one) for one in unsaved), *(partial(_saved_row, one) for one in saved)]


def _unsaved_row(autosave: Autosave) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Reopen", f"reopen {autosave.bookmark}", on_click=state.take_up, args=(autosave,), size="small"
        )
        _describe(Summary.of(autosave.workspace, False, {}), "not saved")


def _saved_row(version: Version) -> None:
    reopen = partial(
        pending.opening, partial(Autosave.reopening, version), state.take_up, "Opening your work"
    )
    key = version.path.stem
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button("Reopen", f"reopen {key}", on_click=reopen, size="small")
        _describe(version.summary, _ago(time.time() - version.summary.saved))
        with st.popover("Delete", type="tertiary", key=f"ask to delete {key}"):
            delete = partial(remove_version, version)
            st.button("Delete it for good", f"delete {key}", on_click=state.attempt, args=(delete,))


def _describe(summary: Summary, when: str) -> None:
    with st.container(gap=None):
        st.text(summary.name)
        show.note(f"{summary.describe()} · {when}")


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(seconds // length, unit)} ago"
    return "just now"
