"""The box that takes a file. It is on the empty Data page, so it knows nothing of tables."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from .runtime import inbox
from .widgets import scoped


def upload_box(label: str, on_file: Callable[[bytes, str], None], **look: Any) -> None:
    """`on_file` gets the file's bytes and name."""
    # A new key empties the box, so that the same file can be given again.
    key = scoped(f"upload {label} {st.session_state.get('uploads begun', 0)}")

    def begin(file: UploadedFile | None) -> None:
        if file:
            st.session_state["uploads begun"] = st.session_state.get("uploads begun", 0) + 1
            on_file(file.getvalue(), file.name)

    st.file_uploader(label, key=key, on_change=inbox.callback(key, begin), **look)
