"""The way back to earlier work."""

import streamlit as st

from core.errors import counted

from .. import show, state


def recent_work() -> None:
    if not state.earlier():
        return
    show.heading("Earlier work")
    for at, workspace in enumerate(state.earlier()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Reopen", key=f"reopen {at}", on_click=state.open_workspace, args=(workspace,), size="small"
            )
            st.text(f"{workspace.table.name}, with {counted(len(workspace.all_models), 'model')}")
