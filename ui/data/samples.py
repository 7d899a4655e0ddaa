"""The samples, one click or one link each."""

from functools import partial

import streamlit as st

from core.samples import SAMPLES, hosted_tables

from .. import libraries, pending, show, state


def sample_cards() -> None:
    hosted = [(name, show.code(name), None, "Provided by whoever runs this app.") for name in hosted_tables()]
    own = [(name, sample.title, sample.credit, sample.summary) for name, sample in SAMPLES.items()]
    with st.grid(min_column_width=230):
        for name, title, credit, summary in (*hosted, *own):
            with st.container(border=True, height="stretch", gap="xsmall"):
                st.button(f"**{title}**", f"sample {name}", credit, _open, (name,), width="stretch")
                st.caption(summary)


def follow_sample_link() -> None:
    """`?sample=NAME` and its options are used once and leave the URL, so a refresh does not start over."""
    if st.query_params.get("sample"):
        name = st.query_params.pop("sample")
        _open(name, st.query_params.pop("seed", None), st.query_params.pop("models", None))
        if st.session_state["page"] == "learn":
            from ..learn.choosing import OWN, choose

            choose("data", OWN)


def _open(name: str, seed: str | None = None, models: str | None = None) -> None:
    libraries.load_app()
    from core.learn.homework import open_linked

    read = partial(open_linked, name, seed, models)
    pending.opening(read, partial(state.open_workspace, sample=True), "Opening the sample")
