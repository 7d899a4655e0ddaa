"""The box that takes a file. It is on the empty Data page, so it knows nothing of tables."""

from collections.abc import Callable
from typing import Literal

import streamlit as st
from streamlit.typing import UploadedFile

from ..runtime import inbox
from ..widgets import scoped

# Other data; the same file read another way; a corrected version of it.
Purpose = Literal["open", "reread", "correct"]


def attempt_key(purpose: Purpose) -> str:
    """Where the session holds a file while it is being read."""
    return scoped(f"attempt to {purpose}")


def under_way(purpose: Purpose) -> bool:
    return attempt_key(purpose) in st.session_state


def upload_box(label: str, purpose: Purpose, hint: str, on_file: Callable[[bytes, str], None]) -> None:
    # A new key empties the box, so that the same file can be given again.
    key = scoped(f"upload to {purpose} {st.session_state.get('uploads begun', 0)}")

    def begin(file: UploadedFile | None) -> None:
        if file:
            st.session_state["uploads begun"] = st.session_state.get("uploads begun", 0) + 1
            on_file(file.getvalue(), file.name)

    st.file_uploader(label, key=key, on_change=inbox.callback(key, begin), help=hint)
