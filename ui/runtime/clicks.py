"""The server's side of clicks.js, which keeps a click from overtaking what was typed before it."""

from functools import cache
from pathlib import Path

import streamlit as st

from . import inbox, state

_KEY = "click order"


def answer_browser() -> None:
    """After the edits are made: an answer says that all which came before its question has taken effect."""
    data = {
        "answered": st.session_state.get("answered"),
        "revision": inbox.revision().number,
        "refusals": state.refusals(),
    }
    with st.container(key="click-order"):
        st.components.v2.component("clicks", js=_script())(
            key=_KEY, data=data, on_question_change=inbox.callback(_KEY, _asked)
        )


def _asked(message: dict[str, object]) -> None:
    st.session_state["answered"] = message.get("question")


@cache
def _script() -> str:
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("clicks.js", "focus.js"))
