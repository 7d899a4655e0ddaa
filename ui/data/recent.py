"""The way back to earlier work, where it is kept, and deleting it."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from core.errors import counted
from core.workspace.storage.autosave import Autosave, forget_store, unattended_work
from core.workspace.storage.store import (
    Summary,
    Version,
    remove_version,
    saving_is_on,
    versions_in,
    work_folder,
)

from .. import show
from ..runtime import keeping, pending, state
from ..runtime.privacy import visit_is_local
from ..widgets import button, scoped

_SHOWN = 5


class _Earlier(NamedTuple):
    key: str
    summary: Summary
    description: str
    reopen: Callable[[], None] | None  # None where it is damaged
    delete: Callable[[], None] | None  # None where only memory holds it


def recent_work() -> bool:
    """Whether there is any."""
    rows = _earlier()
    if rows:
        show.heading("Recent work")
        with st.container(gap="xsmall"):
            for row in rows[:_SHOWN]:
                _row(row)
        if older := rows[_SHOWN:]:
            with st.expander(f"Older work ({len(older)})"):
                for row in older:
                    _row(row)
    return bool(rows)


def offer_to_resume() -> None:
    """While the data in hand are just as they opened, and there is earlier work on the same file."""
    place, autosave = st.empty(), state.autosave()
    if autosave is None:
        return
    now = Summary.of(autosave.workspace, False, {})
    declined = scoped(f"declined to resume {now.sheet}")
    if declined in st.session_state or not (now.blank or autosave.untouched):
        return
    same = [
        one for one in _earlier() if one.reopen and one.summary.name == now.name and not one.summary.blank
    ]
    if found := min(same, key=lambda one: one.summary.sheet != now.sheet, default=None):
        with place.container(border=True, horizontal=True, vertical_alignment="center", width="content"):
            st.text(f"You have earlier work on {now.name}: {found.description}.")
            button("Resume it", found.reopen, type="primary", size="small", key=f"resume {found.key}")
            decline = partial(st.session_state.update, {declined: True})
            button("Start afresh", decline, type="tertiary", size="small")


def other_browsers() -> None:
    """Tells the user of this computer that such work exists, and nothing of what it is."""
    if not (keeping.has_met_browser() and visit_is_local() and (found := unattended_work(state.store()))):
        return
    with st.expander("Work left by other browsers or private windows"):
        show.note("It is saved on this computer. It can be deleted here, and opens only where it was made.")
        for store, versions in found.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                show.note(f"{counted(len(versions), 'piece')} of work · {_ago(versions[0].last_used)}")
                _delete_button(store.name, partial(forget_store, store))


def whereabouts() -> None:
    """Where the work is kept, and the way to leave nothing behind."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.note(_kept_where())
        with st.popover("Finish and forget", icon=":material/delete_sweep:"):
            show.answer("Delete the work in hand, and all the recent work of this browser?")
            show.note("This cannot be undone. Your own files and anything you downloaded are not touched.")
            button("Delete all my work", state.attempt, keeping.finish_and_forget, type="primary")


def _kept_where() -> str:
    if state.store():
        place = f"in {work_folder()} on the computer that runs Logit Lab"
        return f"Your work is saved as you go, for this browser only, {place}."
    cause = "This browser lets Logit Lab store nothing" if saving_is_on() else "Saving is turned off here"
    return (
        f"{cause}, so your work ends when this tab is closed or refreshed. Download the project to keep it."
    )


def _earlier() -> list[_Earlier]:
    store, unsaved = state.store(), state.unsaved()
    held = {one.version.path for one in (state.autosave(), *unsaved) if one and one.version}
    saved = [v for v in versions_in(store) if v.path not in held and v.is_listed] if store else []
    return [*map(_unsaved, unsaved), *map(_saved, saved)]


def _unsaved(autosave: Autosave) -> _Earlier:
    summary, reopen = Summary.of(autosave.workspace, False, {}), partial(state.adopt_autosave, autosave)
    return _Earlier(autosave.bookmark, summary, f"{summary.describe()} · not saved", reopen, None)


def _saved(version: Version) -> _Earlier:
    reopen = partial(
        pending.opening, partial(Autosave.reopening, version), state.adopt_autosave, "Opening your work"
    )
    return _Earlier(
        version.path.stem,
        version.summary,
        f"{version.describe()} · {_ago(version.last_used)}",
        None if version.damaged else reopen,
        partial(remove_version, version),
    )


def _row(work: _Earlier) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        button("Reopen", work.reopen, disabled=not work.reopen, size="small", key=f"reopen {work.key}")
        with st.container(gap=None):
            st.text(work.summary.name)
            show.note(work.description)
        if work.delete:
            _delete_button(work.key, work.delete)


def _delete_button(key: str, delete: Callable[[], None]) -> None:
    with st.popover("Delete", type="tertiary", key=f"ask to delete {key}"):
        button("Delete it for good", state.attempt, delete, key=f"delete {key}")


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(seconds // length, unit)} ago"
    return "just now"
