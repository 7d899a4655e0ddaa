"""What pages compute from the workspace, each thing once a session."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import InputError, Notice, named, quoted
from core.evaluate.assessment import ROW_SETS, Assessment, assess, cross_validated
from core.evaluate.classes import class_scores
from core.evaluate.scores import Scores, on_shared_rows
from core.explain.data.study_design import design_exceptions
from core.explain.prevalence import prevalence_exceptions
from core.jobs import Progress
from core.sections.subject import ByModel
from core.table.profile import ColumnProfile, profile_columns
from core.table.table import Table
from core.workspace.workspace import SavedModel, Workspace

from . import show
from .runtime.background import required, when_ready
from .runtime.cache import Key, Topic, cancel_work_on, forget

# Fits hold their design matrix, so only a few are kept beyond those of the models in hand.
_SPARE_FITS = 3
# Below this size of design matrix, folds take less time than drawing the page twice would.
_QUICK_CELLS = 100_000
# Up to this many rows, a page that shows more than the AUC can work that out as it draws.
_QUICK_ROWS = 10_000

_PROFILES: Topic[dict[str, ColumnProfile]] = Topic()
_FIT: Topic[Assessment] = Topic()
_VALIDATED: Topic[Assessment] = Topic()
_SHARED: Topic[dict[Scores, Scores]] = Topic()


def profiles_when_ready(table: Table) -> dict[str, ColumnProfile] | None:
    return when_ready(
        _PROFILES.key(table), lambda _: profile_columns(table), "Looking over the columns", quick_on=table
    )


def profiles(table: Table) -> dict[str, ColumnProfile]:
    """On a large table this can stop the page behind a progress bar, so a callback must not ask first."""
    found = profiles_when_ready(table)
    if found is None:
        st.stop()
    return found


def _fit_key(workspace: Workspace, model: SavedModel) -> Key[Assessment]:
    return _FIT.key(workspace.table, model.spec, workspace.split)


def assessed(workspace: Workspace, model: SavedModel) -> Assessment:
    """The fitted model. Raises InputError when it cannot be fitted."""
    found = assessed_when_ready(workspace, model)
    if found is None:
        st.stop()
    return found


def assessed_when_ready(workspace: Workspace, model: SavedModel) -> Assessment | None:
    in_hand = {_fit_key(workspace, other) for other in workspace.models}
    left_behind = [key for key in _FIT.held() if key not in in_hand]
    for key in left_behind[:-_SPARE_FITS]:
        forget(key)
    for key in left_behind[-_SPARE_FITS:]:
        cancel_work_on(key)
    table, split = workspace.table, workspace.split
    return when_ready(
        _fit_key(workspace, model),
        lambda progress: with_figures(assess(table, model.spec, split, progress)),
        f"Fitting {quoted(model.name)}",
    )


def with_figures(assessment: Assessment) -> Assessment:
    """Works out what every page shows, while there is still a progress bar to show for it."""
    _ = assessment.model.measures, assessment.notices
    for one in assessment.scores.values():
        _ = one.overall if len(one.cases) > _QUICK_ROWS else one.auc
    if not assessment.model.method.single_score:
        _ = [one.figures for one in class_scores(assessment).values()]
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
    if exceptions := prevalence_exceptions(workspace, (model for model in models if model.name in fitted)):
        show.note(exceptions)
    if exceptions := design_exceptions(workspace, (model for model in models if model.name in fitted)):
        show.note(exceptions)
    return fitted


def validated(name: str, assessment: Assessment, *, despite_test: bool = False) -> Assessment:
    """A workspace model, cross-validated once that is ready; until then as it is, with a progress bar."""
    if assessment.held_out and not despite_test:
        return assessment
    validation = replace(st.session_state["workspace"].validation, draws=0)
    for other in _VALIDATED.held():
        if validation not in other.inputs:
            forget(other)

    def work(progress: Progress) -> Assessment:
        return with_figures(cross_validated(assessment, validation, progress, despite_test=True))

    model = assessment.model
    quick = model.problem.working.size * validation.repeats < _QUICK_CELLS
    quick = quick and not (model.spec.search or model.method.shrinks or model.is_pooled)
    key = _VALIDATED.key(assessment, validation)
    return when_ready(key, work, f"Cross-validating {quoted(name)}", wait=quick) or assessment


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
    fitted = single_scored(assessments)
    with st.sidebar:
        folded = validated_all(fitted)
        if any(one.validation_notices for one in folded.values()):
            show.link("roc", "Notes on the folds")
    return on_common_rows({name: one.scores for name, one in folded.items()}, fitted, aside=True)


def on_common_rows(
    scores: ByModel, fitted: Mapping[str, Assessment], *, aside: bool = False
) -> dict[str, dict[str, Scores]]:
    """`shared_scores`, with a note where any model loses rows by it."""
    found = shared_scores(scores, fitted, aside=aside)
    if any(one.shared for sets in found.values() for one in sets.values()):
        show.note("These models use different rows, so all are scored here on the rows they share.")
    return found


def shared_scores(
    scores: ByModel, fitted: Mapping[str, Assessment], *, aside: bool = False
) -> dict[str, dict[str, Scores]]:
    """By model name, the row sets that all the models have, on the rows that all of them can score.

    The page waits for the training and test rows. Other sets join when they are ready, and `aside`
    puts their progress in the sidebar.
    """
    if len(scores) == 1:
        return {name: dict(sets) for name, sets in scores.items()}
    found: dict[str, dict[str, Scores]] = {name: {} for name in scores}
    for rows in ROW_SETS:
        if not all(rows in sets for sets in scores.values()):
            continue
        own = tuple(sets[rows] for sets in scores.values())
        # Sets, since the models' order follows the active one.
        key = _SHARED.latest(rows, frozenset(own), frozenset(fitted.values()))
        work, doing = partial(_shared, own), "Finding the rows that the models share"
        if rows in ("train", "test"):
            shared = required(key, work, doing)
        else:
            with st.sidebar if aside else nullcontext():
                shared = when_ready(key, work, doing) or {}
        if shared:
            for name, one in zip(scores, own, strict=True):
                found[name][rows] = shared[one]
    return found


def _shared(own: Sequence[Scores], progress: Progress) -> dict[Scores, Scores]:
    shared = on_shared_rows(own)
    for done, one in enumerate(shared):
        progress(done / len(shared))
        _ = one.overall  # sorted here, off the page's thread
    return dict(zip(own, shared, strict=True))


def colours(workspace: Workspace) -> dict[str, int]:
    return {model.name: model.colour for model in workspace.models}
