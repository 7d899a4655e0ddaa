"""Work that may take over a second: it runs as a job, shows progress and can be cancelled."""

from __future__ import annotations

from collections.abc import Callable
from threading import Semaphore
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from core.jobs import Job, Progress, unwatched

from .. import show
from ..widgets import button
from . import libraries
from .cache import Key, cached, entries, forget

if TYPE_CHECKING:
    from core.table.table import Table

Result = TypeVar("Result")

# How long a page waits for all of its new jobs together before it shows progress instead, in seconds.
PATIENCE = 1.0
_MOST_CELLS_AT_ONCE = 1_000_000
_POLL_SECONDS = 0.5
_GLANCE_SECONDS = 0.03
# How many of a visitor's jobs run at once. Drawing and files have their own, so as not to wait for a fit.
_PLACES = {"analyses": 3, "others": 2}


def when_ready(
    key: Key[Result],
    work: Callable[[Progress], Result],
    doing: str,
    *,
    wait: bool = True,
    quick_on: Table | None = None,
) -> Result | None:
    """The result, or None with a progress bar in its place; the page reruns when it is done.

    `work` runs in another thread, so it must not call Streamlit. `doing` is as in "Fitting the model".
    Work that is `quick_on` a table fits nothing: if the table is small it is done at once, without
    waiting for the libraries that a job first loads.
    """
    if quick_on is not None and quick_on.frame.size <= _MOST_CELLS_AT_ONCE:
        return cached(key, lambda: work(unwatched))
    shown = st.session_state["jobs shown"]  # in this run of the page
    if not shown:
        st.session_state["patience ends"] = monotonic() + PATIENCE

    def with_libraries(progress: Progress) -> Result:
        libraries.load()
        return work(progress)

    kind = "analyses" if quick_on is None and key.topic.lasts == "page" else "others"
    places = st.session_state.setdefault(f"places for {kind}", Semaphore(_PLACES[kind]))

    def start_again() -> None:
        forget(key)
        job_for(key, with_libraries, 0, places)

    patience = max(st.session_state["patience ends"] - monotonic(), PATIENCE / 10)
    job = job_for(key, with_libraries, patience if wait else 0, places)
    widget = f"job {id(job)} {shown.count(job)}"
    shown.append(job)
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
            show.note(f"{doing} was cancelled.")
            button("Start again", start_again, key=widget, size="small")
        return None
    if job.finished():
        return job.result()
    progress_bar(job, doing, widget)
    return None


def job_for(
    key: Key[Result], work: Callable[[Progress], Result], patience: float, places: Semaphore | None = None
) -> Job[Result]:
    """The one place where a job starts. A new one is given `patience` seconds to finish."""
    if key in entries() and entries()[key].abandoned:
        forget(key)
    is_new = key not in entries()
    job = cached(cast("Key[Job[Result]]", key), lambda: Job(work, places))
    if is_new and patience:
        finished(job, within=patience)
    return job


def finished(job: Job[Result], within: float) -> bool:
    """Waits for the job, but not so as to keep the user's next click waiting."""
    ends = monotonic() + within
    while not job.finished(within=min(max(ends - monotonic(), 0), _GLANCE_SECONDS)):
        if monotonic() >= ends:
            return False
        entries()  # any use of the session lets Streamlit start the newer run
    return True


def required(key: Key[Result], work: Callable[[Progress], Result], doing: str) -> Result:
    """As `when_ready`, for a result without which the rest of the page cannot be drawn."""
    result = when_ready(key, work, doing)
    if result is None:
        st.stop()
    return result


def asked_for(key: Key[Any], label: str) -> bool:
    """For a job that waits for a click. Its button stands in for it until then."""
    if st.session_state.get("asked for") == hash(key):
        del st.session_state["asked for"]
        return True
    if key in entries():
        return True
    button(label, lambda: st.session_state.update({"asked for": hash(key)}), size="small")
    return False


@st.fragment(run_every=_POLL_SECONDS)
def progress_bar(job: Job[Result], doing: str, widget: str) -> None:
    if job.finished() or job.cancelled:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.progress(f"{doing} is waiting its turn…" if job.queued else f"{doing}…", job.share_done)
        # No edit of the work, and a fragment's run does not reach the inbox.
        st.button("Cancel", key=widget, on_click=job.cancel, size="small")  # noqa: TID251
