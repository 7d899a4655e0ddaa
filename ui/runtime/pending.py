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
from core.jobs import Job, Progress

from ..widgets import scoped
from . import background, inbox, libraries, state
from .cache import Key, Topic, forget, forget_derived_from

if TYPE_CHECKING:
    from core.workspace.revision import Edit
    from core.workspace.workspace import Workspace

Result = TypeVar("Result")

_CHANGE: Topic[Any] = Topic(lasts="session")


@dataclass(frozen=True, eq=False)
class _Pending:
    doing: str
    work: Callable[[Any], Any]  # in another thread
    then: Callable[[Any], None]
    edits: bool  # whether `work` is of the workspace as it stands
    edit: Edit | None = None  # what asked for it

    def run(self, edited: Workspace | None, progress: Progress) -> Any:
        return self.work(edited)

    def finish(self, job: Job[Any]) -> None:
        self.then(job.result())


def opening(
    work: Callable[[], Result], then: Callable[[Result], None], doing: str, *, unasked: bool = False
) -> None:
    """Takes the place of whatever is pending. `work` and `then` may import the table libraries."""
    begun = {scoped("pending"): [_Pending(doing, lambda _: work(), then, edits=False)]}
    state.attempt(lambda: st.session_state.update(begun), unasked=unasked)


def changing(work: Callable[[Workspace], Result], then: Callable[[Result], None], doing: str) -> None:
    """Waits its turn behind other changes, and is dropped if they leave its edit stale."""

    def begin() -> None:
        queue, edit = _queue(), inbox.in_hand()
        if queue and not queue[0].edits:
            raise InputError(f"{queue[0].doing} has not finished. Wait for it, or cancel it, and try again.")
        if not (edit and any(edit.repeats(other.edit) for other in queue)):
            queue.append(_Pending(doing, work, then, edits=True, edit=edit))

    state.attempt(begin)


def under_way() -> bool:
    """Whether a slow change is running or queued."""
    return bool(_queue())


def _queue() -> list[_Pending]:
    found: list[_Pending] = st.session_state.setdefault(scoped("pending"), [])
    return found


def revise(edit: state.Change) -> None:
    """As `state.change`, for an edit that may change the steps."""
    changing(edit, replace_workspace, "Changing the table")


def replace_workspace(after: Workspace) -> None:
    """Also lets go of what was computed from a table that is no more."""
    before = st.session_state["workspace"].table
    state.change(lambda _: after)
    if before is not after.table and before is not after.source:
        forget_derived_from(before)


def follow() -> None:
    """Before a page is drawn: makes the changes that are ready, and shows the progress of the next."""
    place = st.empty()
    while queue := _queue():
        pending = queue[0]
        if pending.edit and pending.edit.is_stale(state.opened(), state.current()):
            del queue[0]
            continue
        # Only now that the click is on record: any rerun during this second cuts the script short.
        libraries.load_app()
        edited = state.current() if pending.edits else None  # an edit made meanwhile starts it again
        key = _CHANGE.latest(None, pending, edited)
        job = background.job_for(key, partial(pending.run, edited), background.PATIENCE)
        if not (job.cancelled or job.finished()):
            with place.container():
                background.progress_bar(job, pending.doing, "cancel pending")
            return
        inbox.uninterrupted(partial(_end, queue, job, key))


def _end(queue: list[_Pending], job: Job[Any], key: Key[Any]) -> None:
    if job.cancelled:
        queue.clear()
    else:
        state.attempt(partial(queue.pop(0).finish, job), unasked=True)
    forget(key)
