"""What pages compute from the workspace, each thing once a session."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import InputError, Notice, named, quoted
from core.evaluate.assessment import ROW_SETS, Assessment, assess, cross_validated
from core.evaluate.scores import Scores, on_shared_rows
from core.evaluate.validation import Validation
from core.jobs import Progress
from core.table.profile import Profile, profile_columns
from core.table.table import Table
from core.workspace import SavedModel, Workspace

from . import show
from .background import required, when_ready
from .data.waiting import worked_out
from .memory import Key, entries, forget, remembered

# Fits hold their design matrix, so only a few are kept beyond those of the models in hand.
_SPARE_FITS = 3
# Below this size of design matrix, folds take less time than drawing the page twice would.
_QUICK_CELLS = 100_000


def profiles(table: Table) -> dict[str, Profile]:
    """On a large table this can stop the page behind a progress bar, so a callback must not ask first."""
    found = worked_out(table, (), lambda _: profile_columns(table), "Looking over the columns")
    if found is None:
        st.stop()
    return found


def _fit_key(workspace: Workspace, model: SavedModel) -> Key:
    return "fit", workspace.table, model.spec, workspace.split


def assessed(workspace: Workspace, model: SavedModel) -> Assessment:
    """The fitted model. Raises InputError when it cannot be fitted."""
    in_hand = {_fit_key(workspace, other) for other in workspace.models}
    for key in [key for key in entries() if key[0] == "fit" and key not in in_hand][:-_SPARE_FITS]:
        forget(key)
    table, split = workspace.table, workspace.split
    return required(
        _fit_key(workspace, model),
        lambda progress: _with_figures(assess(table, model.spec, split, progress)),
        f"Fitting {quoted(model.name)}",
    )


def _with_figures(assessment: Assessment) -> Assessment:
    """Works out what every page shows, while there is still a progress bar to show for it."""
    _ = assessment.model.measures, assessment.notices, [one.overall for one in assessment.scores.values()]
    return assessment


def assessed_all(workspace: Workspace, models: Sequence[SavedModel]) -> dict[str, Assessment]:
    """By name. A model that cannot be fitted is named on the page and left out."""
    fitted = {}
    for model in models:
        try:
            fitted[model.name] = assessed(workspace, model)
        except InputError as error:
            show.notice(Notice("not_fitted", f"{quoted(model.name)} is left out. {error}", serious=True))
    if not fitted:
        show.dead_end("None of the chosen models can be fitted.", "model", "Mend them on the Model page")
    return fitted


def validated(name: str, assessment: Assessment, *, despite_test: bool = False) -> Assessment:
    """A workspace model, cross-validated once that is ready; until then as it is, with a progress bar."""
    if assessment.held_out and not despite_test:
        return assessment
    workspace = st.session_state["workspace"]
    validation = replace(workspace.validation, draws=0)
    _forget_other_folds(workspace, validation)

    def work(progress: Progress) -> Assessment:
        found = cross_validated(assessment, validation, progress, despite_test=True)
        _ = found.out_of_fold and found.out_of_fold.overall  # sorted here, off the page's thread
        return found

    model = assessment.model
    quick = model.problem.matrix.size * validation.repeats < _QUICK_CELLS
    quick = quick and not (model.spec.search or model.method.shrinks)
    key = ("validated", assessment, validation, model.spec)
    return when_ready(key, work, f"Cross-validating {quoted(name)}", wait=quick) or assessment


def _forget_other_folds(workspace: Workspace, validation: Validation) -> None:
    """Stops the work on settings and models that the user has left behind."""
    in_hand = {(validation, model.spec) for model in workspace.all_models}
    for key in [key for key in entries() if key[0] == "validated" and key[2:] not in in_hand]:
        forget(key)


def validated_all(
    assessments: Mapping[str, Assessment], *, despite_test: bool = False
) -> dict[str, Assessment]:
    """One model after another, under one progress bar. All have their folds, or none yet."""
    found = {}
    for name, assessment in assessments.items():
        found[name] = validated(name, assessment, despite_test=despite_test)
        if found[name].folding is None and (despite_test or not assessment.held_out):
            return dict(assessments)
    return found


def single_scored(assessments: Mapping[str, Assessment]) -> dict[str, Assessment]:
    """Those that give each row one probability. The others are named on the page."""
    kept = {name: one for name, one in assessments.items() if one.model.method.single_score}
    if not kept:
        raise InputError(next(iter(assessments.values())).model.why_no_single_score)
    if others := [name for name in assessments if name not in kept]:
        show.note(f"Left out, since each gives a probability for every class: {named(others)}.")
    return kept


def overlaid(assessments: Mapping[str, Assessment]) -> dict[str, dict[str, Scores]]:
    """`on_common_rows`, cross-validated when ready. Progress goes in the sidebar, so nothing shifts."""
    assessments = single_scored(assessments)
    with st.sidebar:
        assessments = validated_all(assessments)
        if any(one.validation_notices for one in assessments.values()):
            show.link("roc", "Notes on the folds")
    return on_common_rows(
        {name: one.scores for name, one in assessments.items()}, tuple(assessments.values())
    )


def on_common_rows(scores: Mapping[str, Mapping[str, Scores]], source: Key) -> dict[str, dict[str, Scores]]:
    """By model name, the row sets that all the models have, on the rows that all of them can score.

    `source` holds the assessments behind them, with which the result is forgotten.
    """
    found: dict[str, dict[str, Scores]] = {name: {} for name in scores}
    for rows in ROW_SETS:
        if all(rows in sets for sets in scores.values()):
            own = tuple(sets[rows] for sets in scores.values())
            for name, one in zip(
                scores, remembered(("shared", own, source), partial(on_shared_rows, own)), strict=True
            ):
                found[name][rows] = one
    if any(one is not scores[name][rows] for name, sets in found.items() for rows, one in sets.items()):
        show.note("These models use different rows, so all are scored here on the rows they share.")
    return found


def colours(workspace: Workspace) -> dict[str, int]:
    return {model.name: model.colour for model in workspace.models}
