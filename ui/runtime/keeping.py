"""Ties a session to its browser's saved work, and says when saving fails."""

from functools import cache, partial
from pathlib import Path

import streamlit as st

from core.errors import Notice
from core.workspace.storage.autosave import Autosave, forget_store
from core.workspace.storage.handover import claim
from core.workspace.storage.store import new_id, saving_is_on, store_for, versions_in

from .. import show
from ..widgets import button
from . import pending, state

_COOKIE = "logitlab_has_work"
_LINK = "browser link"


def follow_launcher_link() -> None:
    """`?open=CODE` brings the work that `logitlab FILE` opened. It can name nothing else."""
    if code := st.query_params.get("open"):
        state.attempt(lambda: state.open_workspace(claim(code)))
        del st.query_params["open"]


def resume() -> None:
    """Brings back the browser's work, once the browser has said who it is."""
    if (autosave := state.autosave()) and autosave.forgotten:
        _clear_session()
    if "bookmark" in st.session_state:
        bookmark, store = st.session_state.pop("bookmark"), state.store()
        idle = state.current() is None and not pending.under_way()
        if idle and store and (bookmark or versions_in(store)):
            work = partial(Autosave.resuming, store, bookmark)
            pending.opening(work, _take_up, "Opening your work", unasked=True)


def meet_browser() -> None:
    """Stops the page only while work is known to be on its way."""
    if saving_is_on():
        _link()
        if state.current() is None and not has_met_browser() and st.context.cookies.get(_COOKIE) == "1":
            st.stop()


def has_met_browser() -> bool:
    """Whether this session has learnt which store, if any, is its browser's."""
    return "store" in st.session_state


def finish_and_forget() -> None:
    """Deletes this browser's saved work, and empties the session."""
    if store := state.store():
        forget_store(store)
    _clear_session()
    st.session_state.update(forget=new_id(), forgotten=True)


def show_save_failure() -> None:
    autosaves = [one for one in (state.autosave(), *state.unsaved()) if one]
    place = st.empty()
    if failed := next((one for one in autosaves if one.failure), None):
        remedy = "Delete some recent work" if failed.over_quota else "Mend that"
        message = (
            f"Your latest work is not saved, because {failed.failure}. It is still here while this tab stays "
            f"open. {remedy} and try again, or download the project from the Data page."
        )
        with place.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(Notice("not_saved", message, serious=True))
            button("Try again", state.save)
    elif busy := [one for one in autosaves if one.is_saving]:
        with place.container(key="saving"):
            _saving(busy)


@st.fragment(run_every=1)
def _saving(autosaves: list[Autosave]) -> None:
    if not any(one.is_saving for one in autosaves):
        st.rerun()
    show.progress("Saving…", 0)


def _take_up(autosave: Autosave | None) -> None:
    if autosave:
        state.adopt_autosave(autosave)


def _clear_session() -> None:
    kept = {"opened": state.opened() + 1, "page": st.session_state["page"], "jobs shown": []}
    st.session_state.clear()
    st.session_state.update(kept)


def _link() -> None:
    autosave = state.autosave()
    data = {
        "known": has_met_browser(),
        "session": st.session_state.setdefault("session", new_id()),  # a new one must be greeted anew
        "bookmark": autosave.bookmark if autosave and state.store() else None,
        "forget": st.session_state.get("forget"),
        "cookie": _COOKIE,
    }
    with st.container(key="browser-link"):
        st.components.v2.component("keeping", js=_script())(key=_LINK, data=data, on_hello_change=_greeted)


def _greeted() -> None:
    hello = st.session_state[_LINK]["hello"]
    if isinstance(hello, dict) and not has_met_browser():
        st.session_state.update(bookmark=hello.get("bookmark"), store=store_for(hello.get("token")))
        st.session_state.pop("forget", None)
        state.save()


@cache
def _script() -> str:
    return Path(__file__).with_suffix(".js").read_text("utf-8")
