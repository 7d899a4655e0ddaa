"""The samples, one click or one link each."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote

import streamlit as st

from core.samples import SAMPLES, hosted_tables

from .. import show
from ..runtime import pending, state
from ..widgets import button

if TYPE_CHECKING:
    from core.workspace.workspace import Workspace


def sample_cards() -> None:
    hosted = [
        (
            name,
            show.code(name),
            f"In a link: {show.code(f'?sample={quote(name)}')}",
            "Provided by whoever runs this app.",
        )
        for name in hosted_tables()
    ]
    own = [(name, sample.title, sample.credit, sample.summary) for name, sample in SAMPLES.items()]
    with st.grid(min_column_width=230):
        for name, title, credit, summary in (*hosted, *own):
            with st.container(border=True, height="stretch", gap="xsmall"):
                button(f"**{title}**", _open, name, width="stretch", key=f"sample {name}", help=credit)
                st.caption(summary)


def follow_sample_link() -> None:
    """`?sample=NAME` and its options are used once and leave the URL, so a refresh does not start over."""
    if st.query_params.get("sample"):
        name = st.query_params.pop("sample")
        _open(name, **{key: st.query_params.pop(key, None) for key in ("seed", "models", "outcome", "event")})


def _open(name: str, **options: str | None) -> None:
    def read() -> Workspace:
        from core.learn.homework import LinkOptions, open_linked

        return open_linked(name, LinkOptions(**options))

    pending.opening(read, _take_up, "Opening the sample")


def _take_up(sample: Workspace) -> None:
    from ..learn.choosing import OWN, choose

    state.open_workspace(sample, sample=True)
    if st.session_state["page"] == "learn":
        choose("data", OWN)
