"""Scoring an uploaded file, or the table's own rows that have no outcome."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import cast

import pandas as pd
import streamlit as st

from core.errors import Notice, counted, named, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.decision import MOST_TOP, Decision
from core.explain.evaluate.predictions import file_sentence, scored_file, whole_file
from core.explain.numbers import cutoff_text
from core.jobs import Progress
from core.model.scoring_model import ScoringModel
from core.predict.groups import group_notices
from core.predict.prediction import first_suited_model, prediction_notices, score_rows
from core.predict.reasons import Direction, with_reasons
from core.predict.stored_model import StoredModel
from core.predict.training_summary import TrainingSummary
from core.prepare.replay import source_columns
from core.table.lookups import keys_in_place_of
from core.table.reading import NewRows
from core.workspace.corrections import corrected_rows
from core.workspace.workspace import Workspace

from .. import mapping, results, show, uploads
from ..downloads import download_all
from ..rows import MOST_ROWS, first_rows
from ..runtime import state
from ..runtime.background import required, when_ready
from ..runtime.cache import Topic
from ..widgets import bound, scoped
from . import drift

_BOX = "File to score"

_UNLABELLED: Topic[NewRows] = Topic()
_SCORED: Topic[tuple[pd.DataFrame, list[Notice]]] = Topic()


# By a model's name. A project without data has no assessment, but has stored what is needed of one.
Trainings = Mapping[str, Assessment | StoredModel]

_REASONS = {
    "none": "No reasons",
    "strongest": "Three strongest reasons",
    "raising": "Reasons that raise the probability",
    "lowering": "Reasons that lower the probability",
}


def upload_view(trainings: Trainings, workspace: Workspace, models: Mapping[str, ScoringModel]) -> None:
    name, model = next(iter(models.items()))
    file, needed = uploads.held(_BOX), source_columns(model.steps, model.inputs)
    with st.container():  # the box keeps its place when this goes
        if file is None:
            columns = f" It needs {named(needed, most=12)}, as in the original file." if needed else ""
            for keys, joined in keys_in_place_of(workspace.source, needed):
                columns += f" Given {named(keys)}, it looks up {named(joined)}."
            show.answer(f"Upload a file, and {quoted(name)} will score every row.{columns}")
    uploads.uploader(_BOX, label_visibility="collapsed")
    if file is None:
        show.download("Empty template", lambda: pd.DataFrame(columns=list(needed)), "New cases")
    elif rows := uploads.when_read(file, workspace.source, uploads.HeldFile.new_rows):
        if not (set(needed) <= set(rows.frame) or mapping.is_matched(file, workspace.source, needed)):
            return
        name, passed_over = first_suited_model(models, rows)
        show.notices(passed_over)
        _scores(workspace, name, models[name], trainings[name], rows, file.name)


def unlabelled(workspace: Workspace) -> NewRows:
    """The table's own rows that have no outcome."""
    return required(
        _UNLABELLED.key(workspace.table, workspace.outcome),
        lambda _: NewRows.of(corrected_rows(workspace, workspace.cases_to_score.index)),
        "Looking for rows without an outcome",
    )


def unlabelled_view(trainings: Trainings, workspace: Workspace, models: Mapping[str, ScoringModel]) -> None:
    name, model = next(iter(models.items()))
    _scores(workspace, name, model, trainings[name], unlabelled(workspace), workspace.source.name)


def _scores(
    workspace: Workspace,
    name: str,
    model: ScoringModel,
    training: Assessment | StoredModel,
    rows: NewRows,
    file: str,
) -> None:
    cutoff, top = workspace.cutoff, workspace.decision.flagged_top
    reasons = st.session_state.get(scoped("reasons"), "none") if model.method.single_score else "none"
    key = _SCORED.latest(rows, model, cutoff, top, reasons)

    def work(progress: Progress) -> tuple[pd.DataFrame, list[Notice]]:
        scored = score_rows(model, rows, cutoff, top)
        if reasons != "none":
            progress(0.5)
            summary = (
                training.training if isinstance(training, StoredModel) else TrainingSummary.of(training.model)
            )
            scored = with_reasons(model, summary, rows, scored, cast(Direction, reasons))
        progress(0.9)
        return scored, [*prediction_notices(model, scored), *group_notices(model, scored)]

    with st.container():  # the progress bar gives way to the answer
        found = when_ready(key, work, f"Scoring {counted(len(rows.frame), 'row')}")
        if found:
            show.answer(f"{file}: {file_sentence(name, model, found[0], cutoff)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if model.method.single_score:
            _flagging(workspace)
            _reasons(reasons)
        if not found:
            return
        scored, notices = found
        whole, cells = partial(whole_file, rows, scored), rows.written.size + scored.size
        download_all(
            "Download the scores", whole, f"{PurePath(file).stem} scored", cells, key, type="primary"
        )
    show.notices([*rows.table.notices, *notices])
    with st.container():  # the rows keep their place while this is worked out
        drift.view(model, rows, training, results.colours(workspace)[name])
    shown = scored_file(rows.written.head(MOST_ROWS), scored.head(MOST_ROWS))
    ours = shown.columns[len(rows.written.columns) :]
    telling = [column for column in ours if (shown[column].notna() & (shown[column] != "")).any()]
    first_rows(shown[[*telling, *rows.written.columns]], len(scored), "Scored rows", telling)


def _reasons(chosen: str) -> None:
    name = scoped("reasons")
    bound(
        st.selectbox,
        "Reasons for each probability",
        chosen,
        lambda way: st.session_state.update({name: way}),
        key="reasons for",
        options=list(_REASONS),
        format_func=_REASONS.__getitem__,
        label_visibility="collapsed",
        width=270,
    )


def _flagging(workspace: Workspace) -> None:
    def decide(edit: Callable[[Decision], Decision]) -> None:
        state.change(lambda now: replace(now, decision=edit(now.decision)))

    ranked = workspace.decision.flagged_top is not None
    labels = {"cutoff": f"Rows from the cutoff, {cutoff_text(workspace.cutoff)}", "top": "Only the top rows"}
    bound(
        st.segmented_control,
        "Predict the event for",
        "top" if ranked else "cutoff",
        lambda way: decide(lambda now: now.flagging_top(way == "top")),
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
            lambda top: decide(lambda now: replace(now, top=top)),
            key="top",
            min_value=1,
            max_value=MOST_TOP,
            label_visibility="collapsed",
            width=140,
        )
