"""What opens the Model page: the finding, its picture and four figures."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import Notice
from core.evaluate.assessment import ROW_SETS, Assessment, pooling_notices
from core.evaluate.classes import class_scores
from core.explain.data.study_design import design_exceptions
from core.explain.model.finding import next_step
from core.explain.numbers import fixed, number, percent, proportion
from core.explain.prevalence import prevalence_exceptions
from core.explain.sheet import Cell, Format, named_cell
from core.infer.finding import ModelFinding
from core.model.fitted import Model
from core.prepare.stacked import Unstack
from core.sections.blocks import Answer
from core.sections.curve import S_CURVE, has_one_curve
from core.sections.finding import FINDING
from core.sections.probabilities import INTERACTION, interacting_pairs
from core.sections.ranking import RANKING
from core.sections.section import Section
from core.sections.subject import Subject
from core.workspace.imputing import imputation_remedy
from core.workspace.remedies import AddSteps, UseGroups

from .. import results, rewording, sections, show
from ..remedies import remedy_button

Tile = tuple[Cell, Cell]

# Without its sentence, where the finding has said the same.
_INTERACTION_PICTURE = replace(
    INTERACTION,
    blocks=lambda subject, found: (
        b for b in INTERACTION.blocks(subject, found) if not isinstance(b, Answer)
    ),
)


def finding(subject: Subject) -> ModelFinding | None:
    """None until it is worked out. What is wrong with the fit shows at once."""
    workspace, assessment = subject.workspace, subject.main
    with st.container(gap=None, key="finding"):
        (found,) = sections.result_when_ready(FINDING, subject) or (None,)
        if found and sections.draw(FINDING, subject, result=found):
            page, why = next_step(found)
            if page:
                show.link(page, why)
            elif not subject.model.spec.terms:
                show.note("Next: choose one or more predictors.")
    for notice in dict.fromkeys(assessment.notices):
        if notice not in assessment.validation_notices:
            show.notice(rewording.worded(notice))
        if notice.code == "repeated_ids":
            remedy_button(UseGroups.of(notice.columns[0]))
        if notice.code == "rows_dropped" and set(notice.columns) & set(subject.model.spec.predictors):
            for remedy in imputation_remedy(workspace.table, subject.model.spec):
                remedy_button(remedy)
        if notice.code == "stacked_imputations":
            remedy_button(AddSteps("Pool the imputations", (Unstack(notice.columns[0]),)))
    if exception := prevalence_exceptions(workspace, filter(None, [workspace.active])):
        show.note(exception)
    if exception := design_exceptions(workspace, filter(None, [workspace.active])):
        show.note(exception)
    return found


def pictures(subject: Subject, found: ModelFinding) -> None:
    """That of the finding comes first."""
    model = subject.model
    drawn: list[Section[Any]] = [S_CURVE if has_one_curve(subject) else RANKING]
    if INTERACTION.offered(subject):
        told = bool(found.step and found.step.modifier) and len(interacting_pairs(model)) == 1
        drawn = [_INTERACTION_PICTURE, *drawn] if told else [*drawn, INTERACTION]
    sections.draw_each(drawn if model.spec.terms else (), subject)


def figures(subject: Subject) -> list[Notice]:
    """Returns the housekeeping about the folds, which can wait until it is asked for."""
    assessment, top = subject.main, st.container()  # the progress bar goes below it
    if not assessment.model.method.has_probability:
        show.tiles([*_set_tiles(assessment.model), *_fit_tiles(assessment.model, "within the sets")])
        return []
    if not assessment.model.method.given:  # which has learnt nothing that folds could test
        assessment = results.validated(subject.name, assessment)
    notices = list(assessment.validation_notices)
    if assessment.model.method.single_score:
        area, found = (
            "auc",
            {rows: one.brief_figures(subject.cutoff) for rows, one in assessment.scores.items()},
        )
    else:
        area, found = "mean_auc", {rows: one.figures for rows, one in class_scores(assessment).items()}
        if "cross_validated" in found:
            notices += pooling_notices(found["cross_validated"][area])
    with top:
        show.tiles(_tiles(assessment, found, area))
        rewording.notices(notice for notice in notices if notice.serious)
    return [notice for notice in notices if not notice.serious]


def _tiles(assessment: Assessment, found: Mapping[str, Mapping[str, float]], area: str) -> list[Tile]:
    own = "training" if assessment.split else "all rows" if assessment.model.method.given else "fitted rows"
    whom = ", new groups" * bool(assessment.model.estimate.intercepts)
    return [
        _beside(found, area, proportion, own, whom),
        _beside(found, "accuracy", percent, own, whom),
        *_fit_tiles(assessment.model, own),
    ]


def _set_tiles(model: Model) -> list[Tile]:
    used, every = (model.measures.get(key) for key in ("informative_sets", "sets"))
    return (
        [(named_cell("sets"), Cell(f"{every:,.0f}", below=f"{used:,.0f} with both outcomes"))]
        if every
        else []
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
    r2 = [key for key in ("r2", "r2_mcfadden", "r2_marginal", "r2_tjur") if key in measures][:1]
    return tiles + [(named_cell(key), Cell(proportion(measures[key]), below=own)) for key in r2]


def _beside(found: Mapping[str, Mapping[str, float]], key: str, format_: Format, own: str, whom: str) -> Tile:
    """The large figure is of rows that the fit did not see, where there is one."""
    names = {rows: own if rows == "train" else ROW_SETS[rows].lower() for rows in found}
    unseen = (rows for rows in ("test", "cross_validated") if rows in found)
    large = next((rows for rows in unseen if not math.isnan(found[rows][key])), "train")
    others = (f"{names[rows]} {format_(one[key])}" for rows, one in found.items() if rows != large)
    return named_cell(key), Cell(format_(found[large][key]), below="\n".join([names[large] + whom, *others]))
