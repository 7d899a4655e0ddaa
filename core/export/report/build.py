"""Puts a report together from the sections that the user chose."""

from collections.abc import Callable, Collection, Iterator
from copy import copy
from datetime import date
from typing import Any, NamedTuple

from ...errors import InputError, Notice, quoted
from ...evaluate.classes import class_scores
from ...explain.class_sheets import class_accuracy_verdict
from ...explain.names import described
from ...explain.verdicts import model_verdict
from ...jobs import Progress, stage, unwatched
from ...sections.blocks import Aggregate, Answer, Block, Subheading
from ...sections.section import Section, all_sections
from .document import Chapter, Printed, Report
from .flow import flow_sheet
from .methods import joined, methods_paragraphs
from .results import results_paragraphs
from .screening import screened
from .study import Study


class Outline(NamedTuple):
    """A chapter, before it is written."""

    title: str
    sections: tuple[Section[Any], ...] = ()
    opening: Callable[[Study], list[Block]] = lambda study: []  # what only a report has

    @property
    def of_model(self) -> bool:
        """Whether it depends only on the study's `model_basis`."""
        return bool(self.sections) and all(section.of_model for section in self.sections)


def _write_up(study: Study) -> list[Block]:
    return [
        Subheading("Methods"),
        *methods_paragraphs(study),
        Subheading("Results"),
        *results_paragraphs(study),
    ]


# Any other chapter takes the title of its first section.
_OWN = {
    "write-up": Outline("Methods and results", opening=_write_up),
    "data": Outline("The data", opening=lambda study: [Aggregate(flow_sheet(study.flow))]),
}
_TITLES = {"effects": "Effects", "performance": "Performance", "cutoff": "Cutoff", "comparison": "Comparison"}


def outlines() -> dict[str, Outline]:
    """By the names that `--section` takes, each where its first section falls."""
    found = dict(_OWN)
    for section in all_sections().values():
        if name := section.chapter:
            outline = found.get(name, Outline(_TITLES.get(name, section.title)))
            found[name] = outline._replace(sections=(*outline.sections, section))
    return found


def offered_sections(model_count: int) -> list[str]:
    return [key for key in outlines() if key != "comparison" or model_count > 1]


def _usual_title(study: Study) -> str:
    return f"Predicting {described(study.model.table, study.model.spec.outcome)}"


def build_report(
    study: Study, sections: Collection[str] | None = None, title: str = "", progress: Progress = unwatched
) -> Report:
    """A section that the study has already written is not written again."""
    wanted = offered_sections(len(study.assessments)) if sections is None else sections
    chosen = {key: outline for key, outline in outlines().items() if key in wanted}
    study = copy(study)  # a cancelled job may still be using the original's progress
    chapters = []
    for at, (key, outline) in enumerate(chosen.items()):
        written = study.model_chapters if outline.of_model else study.chapters
        if key not in written:
            written[key] = Chapter(outline.title, _chapter(outline, study, stage(progress, at, len(chosen))))
        chapters.append(written[key])
    today = date.today()
    return Report(
        " ".join(title.split()) or _usual_title(study),
        f"{study.workspace.source.name} · {today.day} {today:%B %Y}",
        list(screened(_opening(study), study)),
        chapters,
    )


def _chapter(outline: Outline, study: Study, progress: Progress) -> list[Printed]:
    """A section that is refused leaves its reason. Where all are, the first reason speaks for them."""
    study.progress = progress
    progress(0)
    try:
        printed = list(screened(outline.opening(study), study))
    except InputError as refusal:
        return _absent("This section is left out.", refusal, study)
    sections, refusals = [one for one in outline.sections if one.offered(study)], []
    for at, section in enumerate(sections):
        study.progress = stage(progress, at, len(sections))
        try:
            printed += list(screened(section.blocks(study, section.result(study)), study))
        except InputError as refusal:
            refusals.append(refusal)
            printed += _absent(section.absence, refusal, study)
    if refusals and len(refusals) == len(sections) == len(printed):
        return _absent("This section is left out.", refusals[0], study)
    return printed


def _absent(lack: str, refusal: InputError, study: Study) -> list[Printed]:
    return list(screened([Notice("absent", f"{lack} {refusal}")], study))


def _opening(study: Study) -> Iterator[Block]:
    """Whatever sections are chosen, a reader learns the model and all that was found wrong with it."""
    model = study.model
    classes = "" if model.method.single_score else class_accuracy_verdict(class_scores(study.main))
    yield Answer(joined([model_verdict(study.main, study.workspace.cutoff), classes]))
    yield f"{quoted(study.name)} ({model.method.label}): {model.spec.formula}"
    yield from dict.fromkeys([*study.main.notices, *study.notices])
    if study.with_rows:
        yield Notice(
            "holds_rows", "This report shows individual rows of the data. Share it as you would them."
        )
