"""Links that open a sample, and the host's own samples."""

import streamlit as st

from core.learn.homework import hosted_tables, open_linked

from .. import show, state
from .choosing import OWN, choose


def _open(name: str, seed: str | None = None, models: str | None = None) -> None:
    state.attempt(lambda: state.open_workspace(open_linked(name, seed, models), sample=True))


def follow_sample_link() -> None:
    """`?sample=NAME` and its options are used once and leave the URL, so a refresh does not start over."""
    if st.query_params.get("sample"):
        name = st.query_params.pop("sample")
        _open(name, st.query_params.pop("seed", None), st.query_params.pop("models", None))
        if st.session_state["page"] == "learn":
            choose("data", OWN)


def hosted_cards() -> None:
    """One card a table, inside the grid of samples."""
    for name in hosted_tables():
        with st.container(border=True, height="stretch", gap="xsmall"):
            st.button(f"**{show.code(name)}**", f"hosted {name}", None, _open, (name,), width="stretch")
            st.caption("Provided by whoever runs this app.")
