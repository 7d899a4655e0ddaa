"""The offer to take back a deletion. It stays until the user leaves the page or turns it down."""

import streamlit as st

from . import state


def offer() -> None:
    deletions, now, page = state.deletions(), state.current(), st.session_state["page"]
    if st.session_state.get("deleting on", page) != page:
        deletions.clear()
    st.session_state["deleting on"] = page
    while deletions and not (now and deletions[-1].applies_to(now)):
        deletions.pop()
    place = st.empty()
    if deletions:
        with place.container(horizontal=True, vertical_alignment="center", wrap=False, key="undo"):
            st.text(deletions[-1].describe())
            st.button("Undo", icon=":material/undo:", type="primary", size="small", on_click=_undo)
            st.button("Dismiss", type="tertiary", size="small", on_click=deletions.clear)


def _undo() -> None:
    deletions, now = state.deletions(), state.current()
    if deletions and now and deletions[-1].applies_to(now):
        state.change(deletions.pop().undone)
        st.session_state["deletions"] = deletions  # an empty stand-in model that went is no deletion
