"""Whether a tab is still open, and giving back its memory once it is not.

Streamlit has no public way to do either, so the app must go on where its private parts have changed.
"""

import ctypes
import gc
import logging
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import streamlit as st
from streamlit import runtime

from core.jobs import Job

from .cache import Key, entries

_SWEEP_SECONDS = 10


class _Visit:
    """Lives exactly as long as its session."""

    def __init__(self) -> None:
        self.memory, self.is_watched, self.was_away = entries(), watcher(), False


_VISITS: weakref.WeakSet[_Visit] = weakref.WeakSet()
_REGISTRY = Lock()


@contextmanager
def _if_possible() -> Iterator[None]:
    try:
        yield
    except (ImportError, AttributeError, TypeError) as error:
        _warn_once(str(error))


@cache
def _warn_once(cause: str) -> None:
    logging.getLogger(__name__).warning("Closed tabs keep their memory longer with this Streamlit: %s", cause)


def watcher() -> Callable[[], bool]:
    """Says, in any thread, whether this session's tab is connected. In doubt it is, which loses no work."""
    with _if_possible():
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        context = get_script_run_ctx()
        if not (context and runtime.exists()):
            return lambda: False
        is_active, session = runtime.get_instance().is_active_session, context.session_id
        return lambda: bool(is_active(session))
    return lambda: True


def register() -> None:
    """Arranges, once a session, for its jobs and memory to be released when its tab has gone."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = visit = _Visit()
        weakref.finalize(visit, _cancel_jobs, visit.memory)
        with _REGISTRY:
            _VISITS.add(visit)
    with _if_possible():
        if runtime.exists() and type(server := runtime.get_instance()) is runtime.Runtime:
            _start_sweeping(server)


def stop_unwatched_jobs() -> None:
    """Those of tabs that were away at the last call too, so that a moment's lost connection costs nothing."""
    with _REGISTRY:
        visits = list(_VISITS)
    for visit in visits:
        away = not visit.is_watched()
        if away and visit.was_away:
            for key, entry in list(dict.items(visit.memory)):  # in one step, should the page be running
                if isinstance(entry, Job) and key.topic.lasts != "session":
                    entry.abandon()
        visit.was_away = away


def _cancel_jobs(memory: Mapping[Key[Any], Any]) -> None:
    for entry in list(memory.values()):
        if isinstance(entry, Job):
            entry.cancel()


@cache
def _start_sweeping(server: Any) -> None:
    """Streamlit drops the session of a closed tab only when the next tab closes."""
    closed, loop = server._session_mgr._session_storage._cache, server._get_async_objs().eventloop

    def expire() -> None:
        if gone := [info.session for key, info in closed._data.items() if key not in closed]:
            closed.expire()
            for session in gone:
                session.shutdown()
                # Streamlit's loop holds on to the last session that it served, so empty that too.
                session._session_state = type(session.session_state)()
                session._fragment_storage.clear()
            loop.call_later(1, _release)

    def sweep() -> None:
        loop.call_later(_SWEEP_SECONDS, sweep)
        with _if_possible():
            stop_unwatched_jobs()
            expire()

    loop.call_soon_threadsafe(sweep)


def _release() -> None:
    """On the main thread: from any other, Arrow keeps what that one allocated."""
    import pyarrow as pa

    gc.collect()  # ends the visit, and only that lets go of its results
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps what many threads have freed, until it is asked
