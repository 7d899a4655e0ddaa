"""Ties a session to its browser's saved work, and says when saving fails."""

from functools import cache, partial
from pathlib import Path

import streamlit as st

from core.errors import Notice
from core.storage.handover import claim
from core.storage.keeper import Keeper, forget_shelf
from core.storage.shelf import new_id, saving_is_on, shelf_for, versions_on

from . import pending, show, state

_COOKIE = "logitlab_has_work"
_LINK = "browser link"


def follow_launcher_link() -> None:
    """`?open=CODE` brings the work that `logitlab FILE` opened. It can name nothing else."""
    if code := st.query_params.get("open"):
        state.attempt(lambda: state.open_workspace(claim(code)))
        del st.query_params["open"]


def resume() -> None:
    """Brings back the browser's work, once the browser has said who it is."""
    if (keeper := state.keeper()) and keeper.forgotten:
        _clear_session()
    if "bookmark" in st.session_state:
        bookmark, shelf = st.session_state.pop("bookmark"), state.shelf()
        idle = state.current() is None and not pending.under_way()
        if idle and shelf and (bookmark or versions_on(shelf)):
            work = partial(Keeper.resuming, shelf, bookmark)
            pending.opening(work, _take_up, "Opening your work", unasked=True)


def meet_browser() -> None:
    """Stops the page only while work is known to be on its way."""
    if saving_is_on():
        _link()
        if state.current() is None and not has_met() and st.context.cookies.get(_COOKIE) == "1":
            st.stop()


def has_met() -> bool:
    return "shelf" in st.session_state


def finish_and_forget() -> None:
    if shelf := state.shelf():
        forget_shelf(shelf)
    _clear_session()
    st.session_state.update(forget=new_id(), forgotten=True)


def saving_trouble() -> None:
    keepers = [one for one in (state.keeper(), *state.unsaved()) if one]
    place = st.empty()
    if failure := next((one.failure for one in keepers if one.failure), ""):
        message = (
            f"Your latest work is not saved, because {failure}. It is still here while this tab stays open. "
            "Mend that and try again, or download the project from the Data page."
        )
        with place.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.notice(Notice("not_saved", message, serious=True))
            st.button("Try again", on_click=state.save)
    elif busy := [one for one in keepers if one.is_saving]:
        with place.container():
            _saving(busy)


@st.fragment(run_every=1)
def _saving(keepers: list[Keeper]) -> None:
    if not any(one.is_saving for one in keepers):
        st.rerun()
    show.progress("Saving…", 0)


def _take_up(keeper: Keeper | None) -> None:
    if keeper:
        state.take_up(keeper)


def _clear_session() -> None:
    kept = {"opened": state.opened() + 1, "page": st.session_state["page"], "jobs shown": []}
    st.session_state.clear()
    st.session_state.update(kept)


def _link() -> None:
    keeper = state.keeper()
    data = {
        "known": has_met(),
        "session": st.session_state.setdefault("session", new_id()),  # a new one must be greeted anew
        "bookmark": keeper.bookmark if keeper and state.shelf() else None,
        "forget": st.session_state.get("forget"),
        "cookie": _COOKIE,
    }
    with st.container(key="browser-link"):
        st.components.v2.component("keeping", js=_script())(key=_LINK, data=data, on_hello_change=_greeted)


def _greeted() -> None:
    hello = st.session_state[_LINK]["hello"]
    if isinstance(hello, dict) and not has_met():
        st.session_state.update(bookmark=hello.get("bookmark"), shelf=shelf_for(hello.get("token")))
        st.session_state.pop("forget", None)
        state.save()


@cache
def _script() -> str:
    return Path(__file__).with_suffix(".js").read_text("utf-8")
