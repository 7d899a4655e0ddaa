"""How well a model of three or more classes does. These take the place of the Cutoff and ROC pages."""

from collections.abc import Iterator
from functools import partial

from ..charts.classes import class_roc_plot, confusion_plot
from ..errors import quoted
from ..evaluate.classes import ClassScores, class_scores
from ..explain.model import class_sheets
from ..explain.names import outcome_words
from ..explain.rows_shown import scored_rows
from ..explain.scored_on import set_rows
from ..explain.verdicts import model_verdict
from .blocks import Aggregate, Answer, Block, Chart, Columns, Download, Subheading
from .section import Record, Section
from .subject import Subject


def _has_classes(subject: Subject) -> bool:
    return not subject.model.method.single_score


def _ranking(subject: Subject, _: None) -> Iterator[Block]:
    on_page = subject.medium == "page"
    for name in subject.assessments if on_page else [subject.name]:
        assessment = subject.assessments[name]
        scores = {
            rows: one for rows, one in class_sheets.labelled_scores(assessment).items() if one.size or on_page
        }
        rows = class_sheets.fairest_rows(scores)
        dotted = "" if rows == "train" else " Dotted: the other sets of rows."
        note = f"Each class against the rest on {set_rows(scores[rows])}, with its AUC.{dotted}"
        shown = scored_rows(subject.assessments, {name: scores})
        chart = Chart.of(partial(class_roc_plot, scores, rows), f"ROC curves of {name}", "", note, shown)
        left: list[Block] = [Aggregate(chart)]
        if name == subject.name:
            yield Answer(class_sheets.class_ranking_verdict(name, scores))
            if on_page:
                yield (
                    "Calibration, subgroups and external validation need one probability a row, so they are "
                    "not shown."
                )
        if on_page:
            left = [Subheading(f"{name}: each class against the rest"), chart, *assessment.validation_notices]
        yield Columns([left, [Aggregate(class_sheets.class_summary_sheet(scores))]])


CLASS_RANKING = Section(
    name="class_ranking",
    title="Each class against the rest",
    order=510,
    chapter="performance",
    offered=_has_classes,
    blocks=_ranking,
)


def _confusion(subject: Subject, _: None) -> Iterator[Block]:
    scores = class_sheets.labelled_scores(subject.main)
    if subject.medium == "report":  # the verdict opens it, and the summary is beside the curves
        yield from (Aggregate(class_sheets.confusion_sheet(one)) for one in scores.values() if one.size)
        return
    verdict = class_sheets.class_accuracy_verdict(scores)
    if subject.medium == "text":
        yield Answer(f"{model_verdict(subject.main, subject.cutoff)} {verdict}".strip())
        yield from map(class_sheets.confusion_sheet, scores.values())
    else:
        yield Answer(verdict)
        yield (
            f"There is no cutoff to choose: {quoted(subject.name)} gives each row a probability for each of "
            f"{len(subject.model.cases.classes)} classes, and predicts the likeliest. To weigh one kind of "
            "mistake against another, make a yes/no outcome on the Data page. Only the active model is shown "
            "here."
        )
        yield from subject.main.validation_notices
        yield Columns([_matrix(subject, rows, one) for rows, one in scores.items()])
    yield class_sheets.class_summary_sheet(scores)


def _matrix(subject: Subject, rows: str, scores: ClassScores) -> list[Block]:
    table = class_sheets.confusion_sheet(scores)
    shown = scored_rows(subject.assessments, {subject.name: {rows: scores}})
    return [
        Download("CSV", table.to_frame, table.title, heading=table.title),
        Chart.of(
            partial(confusion_plot, scores, outcome_words(subject.model)),
            table.title,
            note=table.note,
            rows=shown,
        ),
    ]


def _record(subject: Subject, _: None) -> Record:
    records = {
        rows: {
            **one.figures,
            "confusion": one.confusion,
            "classes": [{"name": level, **found} for level, found in one.by_class.items()],
        }
        for rows, one in class_scores(subject.main).items()
    }
    return {"train": None, "test": None, "cross_validated": None, **records}


CLASS_CONFUSION = Section(
    name="class_confusion",
    title="Confusion matrices",
    order=520,
    chapter="performance",
    unasked=True,
    offered=_has_classes,
    blocks=_confusion,
    record=_record,
)
