"""After each page: stops the work that it no longer waits for, and keeps the cache within its size."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import StopException

from core.errors import InputError
from core.jobs import ask_for_way
from core.workspace.allowances import CACHE_VARIABLE, MEGABYTE, allowance

from . import inbox, state
from .cache import Key, entries, forget, in_use, is_running, result_of, with_derived
from .privacy import visit_is_local

_VISITORS_CACHE = 500 * MEGABYTE
_OWNERS_SHARE = 0.25  # of this computer's memory


@contextmanager
def page_run() -> Iterator[None]:
    """A run that a newer one cuts short says nothing of what the page needs, so nothing follows it."""
    in_use().clear()
    ask_for_way()
    try:
        yield
    except (StopException, InputError):
        inbox.uninterrupted(_tidy)
        raise
    inbox.uninterrupted(_tidy)


def _tidy() -> None:
    for key, entry in list(entries().items()):
        if key.topic.lasts == "page" and key not in in_use() and is_running(entry):
            forget(key)
    if entries():
        _make_room()


def _make_room() -> None:
    """The least recently used go first. What the page shows stays, whatever its size."""
    from .sizes import Blocks, blocks_of, total

    memory, workspace = entries(), state.current()
    work = (workspace, workspace.source, workspace.table) if workspace else ()
    # Measured once. What a later job adds to a fit is found through that job's key.
    known: dict[Key[Any], Blocks] = st.session_state.get("sizes", {})
    sizes = st.session_state["sizes"] = {
        key: known.get(key) or blocks_of((key.inputs, result_of(entry)), beside=work)
        for key, entry in memory.items()
        if not is_running(entry)
    }
    most = _most_bytes()
    if total(sizes.values(), {}) <= most:
        return
    data = blocks_of(work)
    needed = in_use() | {key for key, entry in memory.items() if is_running(entry)}
    for key in list(memory):
        if total(sizes.values(), without=data) <= most:
            return
        if key in memory and needed.isdisjoint(unwanted := with_derived(key)):
            forget(key)
            for gone in unwanted:
                sizes.pop(gone, None)


def _most_bytes() -> int:
    import psutil

    usual = int(psutil.virtual_memory().total * _OWNERS_SHARE) if visit_is_local() else _VISITORS_CACHE
    return allowance(CACHE_VARIABLE) or usual
