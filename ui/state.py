"""The session's workspace. Pages read it here and change it only through `change`."""

from collections.abc import Callable

import streamlit as st

from core.errors import InputError
from core.workspace import Workspace

Edit = Callable[[Workspace], Workspace]


def current() -> Workspace | None:
    workspace: Workspace | None = st.session_state.get("workspace")
    return workspace


def earlier() -> list[Workspace]:
    """Workspaces that others have replaced, the latest first."""
    shelf: list[Workspace] = st.session_state.setdefault("earlier", [])
    return shelf


def opened() -> int:
    """Counts the workspaces opened, so that widget keys can start afresh with each."""
    return int(st.session_state.get("opened", 0))


def open_workspace(workspace: Workspace) -> None:
    """The work in hand goes onto the shelf, never away."""
    shelf = [kept for kept in (current(), *earlier()) if kept is not None and kept is not workspace]
    st.session_state.update(workspace=workspace, earlier=shelf, opened=opened() + 1)


def change(edit: Edit) -> None:
    """For widget callbacks. A refused edit leaves the workspace as it was and says why."""

    def apply() -> None:
        st.session_state["workspace"] = edit(st.session_state["workspace"])

    attempt(apply)


def attempt(action: Callable[[], object]) -> None:
    """For widget callbacks, which cannot draw: a refusal waits for the top of the page."""
    try:
        action()
    except InputError as error:
        st.session_state["refusal"] = str(error)


def take_refusal() -> str:
    return str(st.session_state.pop("refusal", ""))
