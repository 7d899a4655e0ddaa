"""Downloading the work as a project file, and opening one."""

import io
from functools import partial
from pathlib import PurePath

import streamlit as st

from core.errors import InputError, Notice
from core.workspace.storage.project import SUFFIX, is_project, open_project, project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace

from .. import disclosure, results, show
from ..downloads import slow_download
from ..runtime import pending, state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import scoped

_WITH, _WITHOUT = "With the data", "Without the data"
_HOLDS = {
    _WITH: "Everything: every row, the steps, split, models, costs and cutoff. "
    "Whoever opens it gets the same numbers, and can carry on.",
    _WITHOUT: "The fitted models of this outcome, the steps and the cutoff: enough to score new cases. "
    "It holds no rows: only each predictor's levels or rounded range, and the values that your steps name.",
}

_WITHOUT_DATA: Topic[tuple[Workspace, list[Notice]]] = Topic()


def project_download(workspace: Workspace) -> None:
    show.answer("A project file holds your work, to keep or to open in Logit Lab on another computer.")
    choice = _WITHOUT
    if workspace.has_data:
        choice = st.segmented_control(
            "Contents", list(_HOLDS), default=_WITH, required=True, key=scoped("project contents")
        )
    show.note(_HOLDS[choice])
    saved = workspace if choice == _WITH else _stripped(workspace)
    if saved is not None:
        stem = show.file_stem(PurePath(workspace.source.name).stem) + ("" if saved.has_data else "-models")
        slow_download(
            "Download the project",
            partial(project_bytes, saved),
            stem + SUFFIX,
            "application/octet-stream",
            source=(saved.source, saved),
            doing="Packing the project",
            status=st.container(),
            type="primary",
        )


def opened_as_project(data: bytes, name: str) -> bool:
    """For an upload box's callback. False leaves the file to be read as a table."""
    if not is_project(name, data[:64]):
        return False
    pending.opening(
        lambda: open_project(io.BytesIO(data), name, uploaded=True),
        state.open_workspace,
        "Opening the project",
    )
    return True


def _stripped(workspace: Workspace) -> Workspace | None:
    key = _WITHOUT_DATA.latest(workspace.source, workspace)
    try:
        ready = when_ready(key, lambda progress: without_data(workspace, progress), "Fitting the models")
    except InputError as refusal:
        show.error(str(refusal))
        return None
    if ready is None:
        return None
    bare, notices = ready
    show.notices(notices)
    models = (workspace.model(model.id) for model in bare.models if workspace.has_data)
    fitted = {model.id: results.assessed(workspace, model) for model in models}
    return bare if disclosure.is_told(workspace, fitted, exact=True) else None
