"""The tab that scores the frozen models on a second file."""

from dataclasses import replace

import streamlit as st

from core.errors import counted, quoted
from core.explain.evaluation_sheets import auc_sheet
from core.explain.verdicts import ranking_verdict
from core.table.reading import Question, ReadOptions, read_bytes
from core.workspace import Workspace

from .. import results, show, state
from ..widgets import scoped
from .judged import Judged


def view(workspace: Workspace, judged: Judged) -> None:
    if workspace.external is None:
        show.answer(
            "The hardest test is data from another time or place. Upload a second file with the same "
            "columns, outcome included, and the models are scored on it just as they are."
        )
        _uploader()
        return
    scored = "external" in judged.row_sets
    if scored:
        show.answer(ranking_verdict(judged.leader, judged.scores[judged.leader]))
    with st.container(horizontal=True, vertical_alignment="center"):
        also = " It also appears as “External” in Curves, Calibration and All measures." if scored else ""
        show.note(f"{quoted(workspace.external.name)} has {counted(len(workspace.external), 'row')}.{also}")
        st.button(
            "Remove the file",
            on_click=state.change,
            args=(lambda now: replace(now, external=None),),
            size="small",
        )
    show.notices(judged.external_notices)
    if scored:
        show.sheet(auc_sheet(judged.scores, results.colours(workspace)))


def _uploader() -> None:
    key, asked = scoped("second file"), scoped("second file question")

    def read(options: ReadOptions | None = None) -> None:
        st.session_state.pop(asked, None)
        state.change(lambda now: with_upload(now, options))

    def with_upload(now: Workspace, options: ReadOptions | None) -> Workspace:
        if not (file := st.session_state[key]):
            return now
        try:
            return replace(now, external=read_bytes(file.getvalue(), file.name, options, like=now.source))
        except Question as question:
            st.session_state[asked] = question.with_traceback(None)
            return now

    file = st.file_uploader("Second file", key=key, on_change=read, help=show.help_for("external"))
    if file and (question := st.session_state.get(asked)):
        show.answer(question.asks)
        with st.container(horizontal=True):
            for at, choice in enumerate(question.choices):
                st.button(show.code(choice.label), f"{asked} {at}", on_click=read, args=(choice.options,))
