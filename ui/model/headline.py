"""The answer at the top of the Model page: a sentence and four figures."""

from collections.abc import Mapping

import streamlit as st

from core.evaluate.assessment import ROW_SETS, Assessment, pooling_notices
from core.evaluate.classes import class_scores
from core.explain.class_sheets import class_accuracy_verdict
from core.explain.numbers import fixed, number, percent, proportion
from core.explain.prevalence import prevalence_exceptions
from core.explain.sheet import Cell, Format, named_cell
from core.explain.verdicts import model_verdict
from core.model.fitted import Model
from core.workspace.remedies import UseGroups
from core.workspace.workspace import Workspace

from .. import results, show
from ..remedies import remedy_button

Tile = tuple[Cell, Cell]


def headline(workspace: Workspace, assessment: Assessment) -> None:
    top = st.container()  # the progress bar goes below it
    if not assessment.model.method.given:  # which has learnt nothing that folds could test
        assessment = results.validated(workspace.active.name if workspace.active else "", assessment)
    with top:
        _findings(assessment, workspace.cutoff)
        if exception := prevalence_exceptions(workspace, filter(None, [workspace.active])):
            show.note(exception)


def _findings(assessment: Assessment, cutoff: float) -> None:
    verdict, notices = model_verdict(assessment, cutoff), list(assessment.notices)
    if assessment.model.method.single_score:
        area, figures = "auc", {rows: one.figures(cutoff) for rows, one in assessment.scores.items()}
    else:
        scores = class_scores(assessment)
        area, figures = "mean_auc", {rows: one.figures for rows, one in scores.items()}
        verdict = f"{verdict} {class_accuracy_verdict(scores)}".strip()
        if "cross_validated" in figures:
            notices += pooling_notices(figures["cross_validated"][area])
    show.answer(verdict)
    for notice in dict.fromkeys(notices):
        show.notice(notice)
        if notice.code == "repeated_ids":
            remedy_button(UseGroups.of(notice.columns[0]))
    own = "all rows" if assessment.model.method.given and assessment.split is None else "training"
    show.tiles(
        [
            *_fit_tiles(assessment.model, own),
            _beside(figures, "accuracy", percent, own),
            _beside(figures, area, proportion, own),
        ]
    )


def _fit_tiles(model: Model, own: str) -> list[Tile]:
    measures = model.measures
    fitted = f"{model.method.label}, {model.n:,} rows"
    if not model.why_no_likelihood:
        tiles = [(named_cell("aic"), Cell(fixed(model.aic), below=fitted))]
    elif "penalty" in measures:
        tiles = [(named_cell("penalty"), Cell(number(measures["penalty"], 3), below=fitted))]
    else:
        tiles = [(named_cell("n"), Cell(f"{model.n:,}", below=model.method.label))]
    r2 = [key for key in ("r2", "r2_mcfadden", "r2_tjur") if key in measures][:1]
    return tiles + [(named_cell(key), Cell(proportion(measures[key]), below=own)) for key in r2]


def _beside(figures: Mapping[str, Mapping[str, float]], key: str, format_: Format, own: str) -> Tile:
    """The training figure, which never stands alone where there is another."""
    others = (
        f"{ROW_SETS[rows].lower()} {format_(found[key])}"
        for rows, found in figures.items()
        if rows != "train"
    )
    return named_cell(key), Cell(format_(figures["train"][key]), below="\n".join([own, *others]))
