"""Which files are being read. The empty Data page asks, so this knows nothing of tables."""

from typing import Literal

import streamlit as st

from ..widgets import scoped

# Other data; the same file read another way; a corrected version of it.
Purpose = Literal["open", "reread", "correct"]


def attempt_key(purpose: Purpose) -> str:
    """Where the session holds a file while it is being read."""
    return scoped(f"attempt to {purpose}")


def under_way(purpose: Purpose) -> bool:
    return attempt_key(purpose) in st.session_state
