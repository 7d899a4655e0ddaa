"""Takes each edit from its widget to the workspace: once, in order and whole.

Streamlit calls callbacks in no useful order, and abandons one at any use of the session's state if the
browser has sent something newer. So a callback only posts its edit, and the shell makes the edits.
"""

from collections.abc import Callable, Hashable
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx

from core.workspace.revision import Dependency, Edit, Inbox, Revision

from . import state


def revision() -> Revision:
    """What this run of the script is showing."""
    return Revision(state.opened(), st.session_state.get("shown", 0))


def found_by(depends_on: Dependency | None) -> Hashable:
    """What `depends_on` gives in the present workspace, to compare when the edit is made."""
    workspace = state.current()
    return depends_on(workspace) if depends_on and workspace else None


def callback(
    key: str, act: Callable[[Any], object], *, is_click: bool = False, depends_on: Dependency | None = None
) -> Callable[[], None]:
    """For the widget with this `key`. `act` gets the widget's value before the next page is drawn."""
    inbox, edit = _inbox(), Edit(key, revision(), lambda: None, is_click, depends_on, found_by(depends_on))

    def post() -> None:
        values = st.session_state.to_dict()  # the one way to read it that cannot be cut short
        if key in values:
            inbox.put(replace(edit, act=partial(act, values[key])))

    return post


def make_edits() -> None:
    """Before anything is drawn."""
    if _inbox():
        uninterrupted(_make_edits)
    st.session_state["shown"] = revision().number + 1
    if page := st.session_state.pop("go to", None):
        st.switch_page(f"pages/{page}.py")


def go_to(page: str) -> None:
    """For an edit that ends on another page."""
    st.session_state["go to"] = page


def in_hand() -> Edit | None:
    """The edit that is being made, for work that it leaves for later."""
    found: Edit | None = st.session_state.get("edit in hand")
    return found


def uninterrupted(work: Callable[[], object]) -> None:
    """Streamlit interrupts only the script's own thread. `work` may use the session, but not draw."""
    failures: list[BaseException] = []

    def run() -> None:
        try:
            work()
        except BaseException as failure:  # raised again below
            failures.append(failure)

    thread = add_script_run_ctx(Thread(target=copy_context().run, args=(run,)))
    thread.start()
    thread.join()
    if failures:
        raise failures[0]


def _inbox() -> Inbox:
    found: Inbox = st.session_state.setdefault("inbox", Inbox())
    return found


def _make_edits() -> None:
    for edit in _inbox().take():
        if not edit.is_stale(state.opened(), state.current()):
            st.session_state["edit in hand"] = edit
            try:
                edit.act()
            finally:
                st.session_state.pop("edit in hand", None)
