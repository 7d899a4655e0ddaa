"""The finding, which opens the Model page, a report and the `fit` command."""

from collections.abc import Iterator

from ..explain.model.finding import certainty, certainty_text, finding_text
from ..infer.finding import ModelFinding, finding_of
from ..jobs import Progress
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from .blocks import Answer, Block
from .section import Record, Section
from .subject import Subject


def _finding(model: Model, disclosure: Disclosure | None, progress: Progress) -> ModelFinding:
    if disclosure is None:
        return finding_of(model, progress=progress)
    return finding_of(model, disclosure.rounding, disclosure.rare_levels, progress)


def _blocks(subject: Subject, found: ModelFinding) -> Iterator[Block]:
    text, sureness = finding_text(found), certainty_text(found)
    if subject.medium == "page":
        yield Answer(text, sureness)
    else:
        yield Answer(f"{text} {sureness}".strip())


def _record(_: Subject, found: ModelFinding) -> Record:
    return {
        "finding": {
            "text": f"{finding_text(found)} {certainty_text(found)}".strip(),
            "predictor": found.step.predictor.name if found.step else None,
            "certainty": certainty(found),
        }
    }


FINDING = Section(
    name="finding",
    title="Finding",
    order=50,
    unasked=True,
    of_model=True,
    inputs=lambda subject: (subject.model, None if subject.with_rows else subject.disclosure),
    compute=_finding,
    doing="Working out what matters most",
    blocks=_blocks,
    record=_record,
)
