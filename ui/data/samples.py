"""The samples, one click each."""

import streamlit as st

from core.samples import SAMPLES, open_sample

from .. import state
from ..learn.homework import hosted_cards


def _open(name: str) -> None:
    state.attempt(lambda: state.open_workspace(open_sample(name), sample=True))


def sample_cards() -> None:
    with st.grid(min_column_width=230):
        hosted_cards()
        for name, sample in SAMPLES.items():
            with st.container(border=True, height="stretch", gap="xsmall"):
                st.button(
                    f"**{sample.title}**",
                    f"sample {name}",
                    sample.credit,
                    _open,
                    (name,),
                    width="stretch",
                )
                st.caption(sample.summary)
