"""What the Cutoff and ROC pages show for a model of three or more classes."""

import streamlit as st

from core.charts.classes import class_roc_plot, confusion_plot
from core.errors import quoted
from core.evaluate.assessment import ROW_SETS, Assessment
from core.evaluate.classes import class_scores
from core.explain import class_sheets

from . import results, show


def confusion(name: str, assessment: Assessment) -> None:
    """In place of the Cutoff page."""
    with st.container():  # a progress bar comes and goes in here
        assessment = results.validated(name, assessment)
    model, scores = assessment.model, class_scores(assessment)
    show.answer(class_sheets.class_accuracy_verdict(scores))
    show.note(
        f"There is no cutoff to choose: {quoted(name)} gives each row a probability for each of "
        f"{len(model.cases.classes)} classes, and predicts the likeliest. To weigh one kind of mistake "
        "against another, make a yes/no outcome on the Data page. Only the active model is shown here."
    )
    show.notices(assessment.validation_notices)
    for place, (rows, one) in zip(st.columns(len(scores), gap="medium"), scores.items(), strict=True):
        table = class_sheets.confusion_sheet(one, rows)
        with place:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                show.heading(table.title)
                show.download("CSV", table.to_frame, table.title, type="tertiary")
            show.chart(confusion_plot(one, model.spec.outcome), table.title)
            show.note(table.note)
    show.sheet(class_sheets.class_summary_sheet(scores))


def ranking(assessments: dict[str, Assessment]) -> None:
    """In place of the ROC page: each model's classes against the rest."""
    with st.container():  # a progress bar comes and goes in here
        assessments = results.validated_all(assessments)
    first = next(iter(assessments))
    show.answer(class_sheets.class_ranking_verdict(first, class_scores(assessments[first])))
    show.note(
        "Calibration, subgroups and external validation need one probability a row, so they are not shown."
    )
    for name, assessment in assessments.items():
        scores = class_scores(assessment)
        rows = class_sheets.fairest_rows(scores)
        left, right = st.columns(2, gap="medium")
        with left:
            show.heading(f"{name}: each class against the rest")
            show.chart(class_roc_plot(scores, rows), f"ROC curves of {name}")
            dotted = "" if rows == "train" else " Dotted: training rows."
            show.note(f"{ROW_SETS[rows]} rows, with each AUC in brackets.{dotted}")
            show.notices(assessment.validation_notices)
        with right:
            show.sheet(class_sheets.class_summary_sheet(scores), key=name)
