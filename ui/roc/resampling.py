"""The tab that sets how models are cross-validated, and corrects for optimism."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.evaluate.updating import USUAL_DRAWS
from core.evaluate.validation import MOST_DRAWS, MOST_FOLDS, MOST_REPEATS, Validation
from core.sections.resampling import CROSS_VALIDATION, OPTIMISM
from core.workspace.workspace import Workspace

from .. import results, sections, show
from ..remedies import latest_remedy
from ..runtime import state
from ..widgets import bound
from . import updating
from .scores import ModelScores, pick_model


def view(workspace: Workspace, scored: ModelScores) -> None:
    answer = st.container()
    settings, findings = st.columns([3, 7], gap="medium")
    with settings, st.container(border=True):
        fold_settings(workspace)
        _bootstrap_settings(workspace.validation)
    with findings:
        _cross_validation(workspace, scored, answer)
        _bootstrap(workspace, scored)


def _edit(field: str, **others: Any) -> Callable[[Any], None]:
    """`others` are the settings that a value of `field` rules out."""

    def apply(value: Any) -> None:
        changes = {field: value} | (others if value else {})
        state.change(lambda now: replace(now, validation=replace(now.validation, **changes)))

    return apply


def _number(validation: Validation, field: str, label: str, limits: tuple[int, int], **options: Any) -> None:
    value, (least, most) = getattr(validation, field), limits
    bound(
        st.number_input,
        label,
        value,
        _edit(field),
        key=f"validation {field}",
        min_value=least,
        max_value=most,
        **options,
    )


def _column(workspace: Workspace, field: str, label: str, help_key: str, **others: Any) -> None:
    value = getattr(workspace.validation, field)
    columns = [name for name in workspace.table.columns if name != workspace.outcome]
    bound(
        st.selectbox,
        label,
        value,
        _edit(field, **others),
        key=f"validation {field}",
        options=list(dict.fromkeys([*columns, *filter(None, [value])])),
        index=None,
        placeholder="No column",
        help=show.help_for(help_key),
    )


def fold_settings(workspace: Workspace) -> None:
    validation = workspace.validation
    fixed = validation.fold_column is not None
    with st.container(horizontal=True, wrap=False):
        _number(validation, "folds", "Folds", (2, MOST_FOLDS), disabled=fixed, help=show.help_for("folds"))
        _number(
            validation, "repeats", "Repeats", (1, MOST_REPEATS), disabled=fixed, help=show.help_for("repeats")
        )
    if validation.group_column not in (
        None,
        workspace.group_column,
    ):  # saved with other groups than the rows'
        _column(
            workspace, "group_column", "Keep together rows with the same", "fold_groups", fold_column=None
        )
    _column(workspace, "fold_column", "Take the folds from", "fold_column", group_column=None, repeats=1)
    _number(validation, "seed", "Seed", (0, 2**32 - 1), help=show.help_for("fold_seed"))


def _bootstrap_settings(validation: Validation) -> None:
    bound(
        st.toggle,
        "Correct for optimism",
        bool(validation.draws),
        lambda on: _edit("draws")(USUAL_DRAWS if on else 0),
        key="validation bootstrap",
        help=show.help_for("optimism"),
    )
    if validation.draws:
        _number(validation, "draws", "Bootstrap draws", (1, MOST_DRAWS), step=100)


def _cross_validation(workspace: Workspace, scored: ModelScores, answer: DeltaGenerator) -> None:
    has_test = bool(scored.fitted[scored.leader].held_out)
    validated, scores = scored.validated, scored.scores
    if has_test:
        validated = results.validated_all(scored.fitted, despite_test=True)
        scores = results.shared_scores({name: one.scores for name, one in validated.items()}, scored.fitted)
    sections.draw(CROSS_VALIDATION, sections.subject_of(workspace, validated, scores), answer=answer)


def _bootstrap(workspace: Workspace, scored: ModelScores) -> None:
    """With whatever other sections share the tab."""
    subject = scored.subject(workspace, pick_model(scored) if workspace.validation.draws else "")
    if not OPTIMISM.offered(subject):
        sections.stop(OPTIMISM)
    shown = (one for one in sections.on_page("roc", subject) if one.tab == OPTIMISM.tab)
    drawn = [one for one in shown if sections.draw(one, subject)]
    if subject.model.spec.updates and workspace.active:
        latest_remedy(workspace, workspace.active)
    elif OPTIMISM in drawn and (found := sections.result_when_ready(OPTIMISM, subject)):
        updating.shrinkage(workspace, subject.name, subject.main, *found)
