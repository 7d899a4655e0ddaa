"""The tab that scores the frozen models on a second file."""

from dataclasses import replace

import streamlit as st

from core.errors import counted, quoted
from core.evaluate.assessment import ROW_SETS, SECOND_FILE
from core.evaluate.external import columns_needed, outcome_in_file
from core.evaluate.scores import Scores
from core.model.spec import Spec
from core.prepare.replay import source_columns
from core.sections.external import EXTERNAL
from core.table.table import Table
from core.workspace.workspace import Workspace

from .. import mapping, results, sections, show, uploads
from ..runtime import state
from ..runtime.cache import forget_derived_from
from ..widgets import bound, button
from . import updating
from .scores import ModelScores

_BOX = "Second file"


def view(workspace: Workspace, scored: ModelScores) -> None:
    if workspace.external is None:
        show.answer(
            "The hardest test is data from another time or place. Upload a second file with the same "
            "variables, outcome included, and the models are scored on it just as they are."
        )
        _take_file(workspace, scored)
        return
    everywhere = next((rows for rows in SECOND_FILE if rows in scored.row_sets), "")
    shown = scored.scores if everywhere else _of_suited_models(scored)
    fitted = {name: scored.fitted[name] for name in shown} or scored.fitted
    subject = sections.subject_of(workspace, fitted, shown, scored.external_notices)
    second = workspace.external
    controls = {
        "file": lambda: _file_controls(workspace, second, scored, everywhere),
        "update": lambda: updating.recalibration(workspace, scored),
    }
    sections.draw(EXTERNAL, subject, controls)


def _file_controls(workspace: Workspace, second: Table, scored: ModelScores, rows: str) -> None:
    """`rows` is its row set, where all the models have it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        also = (
            f" It also appears as “{ROW_SETS[rows]}” in Curves, Calibration and All measures." if rows else ""
        )
        show.note(f"{quoted(second.name)} has {counted(len(second), 'row')}.{also}")
        button("Remove the file", _remove_file, second, size="small")
    if any(one.model.spec.prevalence is not None for one in scored.fitted.values()):
        bound(
            st.checkbox,
            "This file was sampled by outcome too",
            workspace.external_sampled,
            lambda sampled: state.change(lambda now: replace(now, external_sampled=sampled)),
            key="external sampled",
            help=show.help_for("external_sampled"),
        )


def _of_suited_models(scored: ModelScores) -> dict[str, dict[str, Scores]]:
    """A file that lacks one model's column still tests the others."""
    if len(scored.external) in (0, len(scored.scores)):
        return {}
    own = {name: {scores.row_set: scores} for name, scores in scored.external.items()}
    shared = results.on_common_rows(own, {name: scored.fitted[name] for name in own})
    return {name: scored.scores[name] | sets for name, sets in shared.items() if sets}


def _take_file(workspace: Workspace, scored: ModelScores) -> None:
    uploads.uploader(_BOX, help=show.help_for("external"))
    file, models = uploads.held(_BOX), [one.model for one in scored.fitted.values()]
    needed = [name for model in models for name in columns_needed(model)]
    outcome, useful = outcome_in_file(models[0]), _useful_columns(workspace, models[0].spec)
    if file is None or not mapping.is_matched(file, workspace.source, needed, outcome, useful):
        return
    second = uploads.when_read(file, workspace.source, uploads.HeldFile.table)
    if second is not None:
        uploads.hold(_BOX, None)
        state.change(lambda now: replace(now, external=second))
        st.rerun()


def _useful_columns(workspace: Workspace, spec: Spec) -> list[str]:
    """Weights, groups and values first. Any other may divide the rows into subgroups."""
    steps, split = workspace.table.steps, workspace.split.columns if workspace.split else ()
    chosen = [*spec.roles, workspace.decision.case_value, workspace.report.subgroup]
    unused = source_columns(steps, filter(None, [*split, workspace.validation.fold_column]))
    names = (*source_columns(steps, filter(None, chosen)), *workspace.source.columns)
    return [name for name in names if name in workspace.source.frame and name not in unused]


def _remove_file(second: Table) -> None:
    state.change(lambda now: replace(now, external=None, external_sampled=False))
    forget_derived_from(second)
