"""Scoring an uploaded file, or the table's own rows that have no outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import Notice, counted, named, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.decision import MOST_TOP
from core.evaluate.new_rows import NewRows
from core.evaluate.prediction import prediction_notices, score_rows
from core.explain.numbers import plain
from core.explain.predictions import file_sentence, scored_file
from core.jobs import Progress
from core.prepare.replay import source_columns
from core.table.reading import Question, ReadOptions, read_bytes
from core.table.table import Table
from core.workspace import Workspace

from .. import show, state
from ..background import required
from ..latest import keep_only
from ..memory import forget_derived_from, remembered
from ..rows import MOST_ROWS, first_rows
from ..widgets import bound, scoped


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    data: bytes
    options: ReadOptions | None = None  # the answers to the reader's questions

    def rows(self, like: Table) -> NewRows:
        read = partial(read_bytes, self.data, self.name, like=like)
        return NewRows.from_file(read(self.options), read)


def upload_view(workspace: Workspace, assessments: Mapping[str, Assessment]) -> None:
    name, assessment = next(iter(assessments.items()))
    upload: Upload | None = st.session_state.get(scoped("file to score"))
    needed = source_columns(workspace.table.steps, assessment.model.inputs)
    key = scoped("upload to score")

    def take() -> None:
        file = st.session_state[key]
        _keep(Upload(file.name, file.getvalue()) if file else None)

    if upload is None:
        columns = f" It needs {named(needed, most=12)}, as in the training file." if needed else ""
        show.answer(f"Upload a file, and {quoted(name)} will score every row.{columns}")
    st.file_uploader("File to score", key=key, on_change=take, label_visibility="collapsed")
    if upload is None:
        show.download("Empty template", lambda: pd.DataFrame(columns=list(needed)), "New cases")
        return
    source = workspace.source
    try:
        rows = required(("new rows", upload, source), lambda _: upload.rows(source), "Reading the file")
    except Question as question:
        show.answer(question.asks)
        for choice in question.choices:
            st.button(
                show.code(choice.label), on_click=_keep, args=(replace(upload, options=choice.options),)
            )
        return
    _scores(workspace, name, assessment, rows, upload.name)


def unlabelled(workspace: Workspace) -> pd.Index:
    """The ids of the rows without an outcome."""
    return remembered(
        ("unlabelled", workspace.table, workspace.outcome), lambda: workspace.cases_to_score.index
    )


def unlabelled_view(workspace: Workspace, assessments: Mapping[str, Assessment]) -> None:
    source = workspace.source
    rows = remembered(
        ("rows without an outcome", workspace.table, workspace.outcome),
        lambda: NewRows.of(source.frame.loc[unlabelled(workspace)]),
    )
    _scores(workspace, *next(iter(assessments.items())), rows, source.name)


def _keep(upload: Upload | None) -> None:
    """The uploader forgets its file when the user leaves the tab, so the session holds it."""
    key = scoped("file to score")
    if earlier := st.session_state.get(key):
        forget_derived_from(earlier)
    st.session_state[key] = upload


def _scores(workspace: Workspace, name: str, assessment: Assessment, rows: NewRows, file: str) -> None:
    model, cutoff, top = assessment.model, workspace.cutoff, workspace.decision.flagged_top
    key = ("scored rows", rows, assessment, cutoff, top)
    keep_only(key)

    def work(_: Progress) -> tuple[pd.DataFrame, list[Notice]]:
        scored = score_rows(model, rows, cutoff, top)
        return scored, list(prediction_notices(model, scored))

    answer, choices = st.container(), st.container(horizontal=True, vertical_alignment="center")
    scored, notices = required(key, work, f"Scoring {counted(len(rows.frame), 'row')}")
    with answer:
        show.answer(f"{file}: {file_sentence(name, model, scored, cutoff)}")
    with choices:
        whole = partial(scored_file, rows.written, scored)
        show.download("Download the scores", whole, f"{PurePath(file).stem} scored", type="primary")
        if model.method.single_score:
            _flagging(workspace)
    show.notices([*rows.notices, *notices])
    shown = scored_file(rows.written.head(MOST_ROWS), scored.head(MOST_ROWS))
    ours = shown.columns[len(rows.written.columns) :]
    telling = [column for column in ours if (shown[column] != "").any()]
    first_rows(shown[[*telling, *rows.written.columns]], len(scored), "Scored rows", telling)


def _flagging(workspace: Workspace) -> None:
    def decide(**changes: Any) -> None:
        state.change(lambda now: replace(now, decision=replace(now.decision, **changes)))

    ranked = workspace.decision.flagged_top is not None
    labels = {"cutoff": f"From the cutoff, {plain(workspace.cutoff)}", "top": "Only the top rows"}
    bound(
        st.segmented_control,
        "Rows to flag",
        "top" if ranked else "cutoff",
        lambda way: decide(rule="top" if way == "top" else None),
        key="flagging",
        options=list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
    )
    if ranked:
        bound(
            st.number_input,
            "Cases to act on",
            workspace.decision.top,
            lambda top: decide(top=top),
            key="top",
            min_value=1,
            max_value=MOST_TOP,
            label_visibility="collapsed",
            width=140,
        )
