"""Puts a report together from the sections that the user chose."""

from collections.abc import Collection, Iterator
from copy import copy
from datetime import date
from typing import NamedTuple

from ...errors import Notice, quoted
from ...evaluate.classes import class_scores
from ...explain.class_sheets import class_accuracy_verdict
from ...explain.names import described
from ...explain.verdicts import model_verdict
from ...jobs import Progress, stage, unwatched
from . import model_summary, performance
from .document import Answer, Block, Chapter, Report
from .methods import joined
from .screening import screened
from .study import Study


class Section(NamedTuple):
    title: str
    write: model_summary.Writer
    of_model: bool = False  # it depends only on the study's `model_basis`


SECTIONS = {
    "write-up": Section("Methods and results", model_summary.write_up),
    "data": Section("The data", model_summary.data, of_model=True),
    "estimates": Section("Estimates", model_summary.estimates, of_model=True),
    "effects": Section("Effects", model_summary.more_effects, of_model=True),
    "checks": Section("Checks", model_summary.checks, of_model=True),
    "performance": Section("Performance", performance.performance),
    "calibration": Section("Calibration", performance.calibration),
    "cutoff": Section("Cutoff", performance.cutoff),
    "comparison": Section("Comparison", performance.comparison),
    "what-if": Section("What if", performance.what_if),
}


def offered_sections(model_count: int) -> list[str]:
    return [key for key in SECTIONS if key != "comparison" or model_count > 1]


def _usual_title(study: Study) -> str:
    return f"Predicting {described(study.model.table, study.model.spec.outcome)}"


def build_report(
    study: Study, sections: Collection[str] | None = None, title: str = "", progress: Progress = unwatched
) -> Report:
    """A section that the study has already written is not written again."""
    wanted = offered_sections(len(study.assessments)) if sections is None else sections
    keys = [key for key in SECTIONS if key in wanted]
    study = copy(study)  # a cancelled job may still be using the original's progress
    chapters = []
    for at, key in enumerate(keys):
        study.progress = stage(progress, at, len(keys))
        study.progress(0)
        name, write, of_model = SECTIONS[key]
        written = study.model_chapters if of_model else study.chapters
        if key not in written:
            blocks = model_summary.attempted(write, study, "This section")
            written[key] = Chapter(name, list(screened(blocks, study)))
        chapters.append(written[key])
    today = date.today()
    return Report(
        " ".join(title.split()) or _usual_title(study),
        f"{study.workspace.source.name} · {today.day} {today:%B %Y}",
        list(screened(_opening(study), study)),
        chapters,
    )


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
