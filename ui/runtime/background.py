"""Work that may take over a second: it runs as a job, shows progress and can be cancelled."""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

import streamlit as st

from core.jobs import Job, Progress

from .. import show
from ..widgets import button
from . import libraries
from .cache import Key, cached, entries, forget

Result = TypeVar("Result")

# How long a page waits for all of its new jobs together before it shows progress instead, in seconds.
PATIENCE = 1.0
_POLL_SECONDS = 0.5
_GLANCE_SECONDS = 0.03


def when_ready(
    key: Key, work: Callable[[Progress], Result], doing: str, *, wait: bool = True
) -> Result | None:
    """The result, or None with a progress bar in its place; the page reruns when it is done.

    `work` runs in another thread, so it must not call Streamlit. `doing` is as in "Fitting the model".
    """
    shown = st.session_state["jobs shown"]  # in this run of the page
    if not shown:
        st.session_state["patience ends"] = monotonic() + PATIENCE

    def with_libraries(progress: Progress) -> Result:
        libraries.load()
        return work(progress)

    def started() -> Job[Result]:
        return cached(key, lambda: Job(with_libraries))

    def start_again() -> None:
        forget(key)
        started()

    is_new, job = key not in entries(), started()
    if is_new and wait:
        finished(job, within=max(st.session_state["patience ends"] - monotonic(), PATIENCE / 10))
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


def finished(job: Job[Result], within: float) -> bool:
    """Waits for the job, but not so as to keep the user's next click waiting."""
    ends = monotonic() + within
    while not job.finished(within=min(max(ends - monotonic(), 0), _GLANCE_SECONDS)):
        if monotonic() >= ends:
            return False
        entries()  # any use of the session lets Streamlit start the newer run
    return True


def required(key: Key, work: Callable[[Progress], Result], doing: str) -> Result:
    """As `when_ready`, for a result without which the rest of the page cannot be drawn."""
    result = when_ready(key, work, doing)
    if result is None:
        st.stop()
    return result


def asked_for(key: Key, label: str) -> bool:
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
        show.progress(f"{doing}…", job.share_done)
        # No edit of the work, and a fragment's run does not reach the inbox.
        st.button("Cancel", key=widget, on_click=job.cancel, size="small")  # noqa: TID251
