"""Opening the user's own file."""

import streamlit as st

from core.table.reading import read_bytes
from core.workspace import Workspace

from .. import state
from ..results import profiles
from ..widgets import scoped


def file_picker() -> None:
    key = scoped("upload")

    def open_upload() -> None:
        if file := st.session_state[key]:
            table = read_bytes(file.getvalue(), file.name)
            state.open_workspace(Workspace.guessed(table, profiles(table)))

    st.file_uploader("Upload a file", key=key, on_change=state.attempt, args=(open_upload,))
