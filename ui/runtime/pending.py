"""A change to the work that may take over a second, such as a step on a large table, or opening one.

Nothing changes until it is done, so every page stays usable meanwhile and cancelling loses nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from core.errors import InputError
from core.jobs import Job

from ..widgets import scoped
from . import background, libraries, state
from .cache import cached, entries, forget, forget_derived_from
from .latest import keep_only

if TYPE_CHECKING:
    from core.workspace.workspace import Workspace

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class _Pending:
    doing: str
    work: Callable[[Any], Any]  # in another thread
    then: Callable[[Any], None]
    edits: bool  # whether `work` is of the workspace as it stands

    def job(self, edited: Workspace | None) -> Job[Any]:
        return Job(lambda _: self.work(edited))

    def finish(self, job: Job[Any]) -> None:
        self.then(job.result())


def opening(
    work: Callable[[], Result], then: Callable[[Result], None], doing: str, *, unasked: bool = False
) -> None:
    """Takes the place of whatever is pending. `work` and `then` may import the table libraries."""
    begun = {scoped("pending"): _Pending(doing, lambda _: work(), then, edits=False)}
    state.attempt(lambda: st.session_state.update(begun), unasked=unasked)


def changing(work: Callable[[Workspace], Result], then: Callable[[Result], None], doing: str) -> None:
    """Refused while another is pending, since it was chosen without seeing what that one does."""

    def begin() -> None:
        if other := st.session_state.get(scoped("pending")):
            raise InputError(f"{other.doing} has not finished. Wait for it, or cancel it, and try again.")
        st.session_state[scoped("pending")] = _Pending(doing, work, then, edits=True)

    state.attempt(begin)


def under_way() -> bool:
    return scoped("pending") in st.session_state


def revise(edit: state.Edit) -> None:
    """As `state.change`, for an edit that may change the steps."""
    changing(edit, replace_workspace, "Changing the table")


def replace_workspace(after: Workspace) -> None:
    """Also lets go of what was computed from a table that is no more."""
    before = st.session_state["workspace"].table
    state.change(lambda _: after)
    if before is not after.table and before is not after.source:
        forget_derived_from(before)


def follow() -> None:
    """Before a page is drawn: makes the change if it is ready, and else shows its progress."""
    place = st.empty()
    while pending := st.session_state.get(name := scoped("pending")):
        # Only now that the click is on record: any rerun during this second cuts the script short.
        libraries.load_app()
        edited = state.current() if pending.edits else None  # an edit made meanwhile starts it again
        keep_only(key := ("pending", "change", pending, edited))
        patience = 0 if key in entries() else background.PATIENCE
        job = cached(key, partial(pending.job, edited))
        if not (job.cancelled or job.finished(within=patience)):
            with place.container():
                background.progress_bar(job, pending.doing, "cancel pending")
            return
        del st.session_state[name]
        if not job.cancelled:
            state.attempt(partial(pending.finish, job), unasked=True)
        forget(key)
