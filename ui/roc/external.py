"""The tab that scores the frozen models on a second file."""

from dataclasses import replace

import streamlit as st

from core.errors import counted, quoted
from core.explain.evaluation_sheets import auc_sheet
from core.explain.verdicts import ranking_verdict
from core.table.table import Table
from core.workspace import Workspace

from .. import results, show, state, uploads
from ..memory import forget_derived_from
from .judged import Judged

_BOX = "Second file"


def view(workspace: Workspace, judged: Judged) -> None:
    if workspace.external is None:
        show.answer(
            "The hardest test is data from another time or place. Upload a second file with the same "
            "columns, outcome included, and the models are scored on it just as they are."
        )
        _take_file(workspace)
        return
    scored = "external" in judged.row_sets
    if scored:
        show.answer(ranking_verdict(judged.leader, judged.scores[judged.leader]))
    with st.container(horizontal=True, vertical_alignment="center"):
        also = " It also appears as “External” in Curves, Calibration and All measures." if scored else ""
        show.note(f"{quoted(workspace.external.name)} has {counted(len(workspace.external), 'row')}.{also}")
        st.button("Remove the file", on_click=_remove_file, args=(workspace.external,), size="small")
    show.notices(judged.external_notices)
    if scored:
        show.sheet(auc_sheet(judged.scores, results.colours(workspace)))


def _take_file(workspace: Workspace) -> None:
    uploads.uploader(_BOX, help=show.help_for("external"))
    file = uploads.held(_BOX)
    second = uploads.when_read(file, workspace.source, uploads.HeldFile.table) if file else None
    if second is not None:
        uploads.hold(_BOX, None)
        state.change(lambda now: replace(now, external=second))
        st.rerun()


def _remove_file(second: Table) -> None:
    state.change(lambda now: replace(now, external=None))
    forget_derived_from(second)
