"""The checks on a model: a verdict for each, and the pictures and tables behind them."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from ..charts.diagnosis import check_figures
from ..charts.style import model_colour
from ..design.terms import term_name
from ..diagnose.check import Check
from ..diagnose.collinearity import Collinearity
from ..diagnose.diagnosis import Diagnosis, diagnose
from ..diagnose.events import Events
from ..diagnose.influence import Influence
from ..diagnose.interactions import Interactions
from ..diagnose.linearity import Linearity
from ..diagnose.matched import SetInfluence
from ..diagnose.missing import Missing
from ..diagnose.residuals import Residuals
from ..errors import quoted
from ..explain.diagnose.diagnosis import STATUS_NAMES, Verdict, diagnosis_basis, diagnosis_verdict, findings
from ..explain.diagnose.diagnosis_sheets import MOST_LISTED, check_sheet
from ..explain.sheet import Cell, Heading, Sheet
from . import without_rows
from .blocks import Aggregate, Answer, Block, Bullets, Chart, Detail, Slot
from .section import Record, Section
from .subject import Subject

# Every key is always there: null where its check does not apply.
_KEYS = (
    "events_per_coefficient",
    "vif",
    "linearity",
    "interactions",
    "max_leverage",
    "max_cook",
    "max_abs_standardized_residual",
    "rows",
    "sets",
    "binned_residuals",
    "missing",
)


def _blocks(subject: Subject, diagnosis: Diagnosis) -> Iterator[Block]:
    if not subject.with_rows:
        worded = {key: without_rows.check_in_words(check) for key, check in diagnosis.checks.items()}
        diagnosis = replace(diagnosis, checks=worded)
    verdict, basis = diagnosis_verdict(diagnosis), diagnosis_basis(diagnosis)
    if subject.medium == "page":  # there each line opens to its picture and its remedies
        yield Answer(verdict, f"{quoted(subject.name)}: {subject.model.spec.brief_formula}. {basis}")
        yield Slot("checks")
        return
    lines = findings(diagnosis)
    if subject.medium == "text":  # a table of sentences is too wide for a terminal
        yield Answer(f"Diagnostics. {verdict} {basis}")
        yield Bullets(
            [f"[{STATUS_NAMES[line.check.status]}] {line.title}: {line.sentence}" for line in lines]
        )
    else:
        yield Answer(verdict)
        yield Aggregate(_verdict_sheet(subject.name, lines, basis))
    for line in lines:
        yield from _evidence(subject, diagnosis, line)


def _verdict_sheet(name: str, lines: list[Verdict], basis: str) -> Sheet:
    headings = [Heading("Check"), Heading("Verdict", is_text=True), Heading("Finding", is_text=True)]
    rows = [
        [
            Cell(line.title),
            Cell(STATUS_NAMES[line.check.status], strong=line.check.status == "warning"),
            Cell(line.sentence),
        ]
        for line in lines
    ]
    return Sheet(f"Checks on {quoted(name)}", headings, rows, basis)


def _evidence(subject: Subject, diagnosis: Diagnosis, line: Verdict) -> Iterator[Block]:
    check = line.check if subject.with_rows else without_rows.check_to_draw(line.check, subject.disclosure)
    if check is None:
        return
    shown = isinstance(check, Influence) or check.status == "warning"
    if isinstance(check, Linearity):  # only the first picture is shown, and each takes time to make
        check = replace(check, shapes=check.shapes[:1])
    drawn = shown and subject.medium != "text"
    if drawn and (figures := check_figures(check, diagnosis.model, model_colour(subject.colour))):
        caption, figure = next(iter(figures.items()))
        yield Aggregate(Chart.of(lambda: figure, line.title, f"{line.title}: {caption}.", line.guide))
    if sheet := check_sheet(line.check, diagnosis.model):
        yield Aggregate(sheet if shown else Detail(sheet))


def _record(_: Subject, diagnosis: Diagnosis) -> Record:
    data: dict[str, object] = dict.fromkeys(_KEYS)
    data["checks"] = [
        {
            "name": line.key,
            "status": line.check.status,
            "message": line.sentence,
            "remedies": [remedy.label for remedy in line.check.remedies],
        }
        for line in findings(diagnosis)
    ]
    for check in diagnosis.checks.values():
        data |= _figures(check)
    return {"diagnostics": data}


def _figures(check: Check) -> dict[str, object]:
    match check:
        case Events():
            return {"events_per_coefficient": check.per_coefficient}
        case Collinearity():
            return {"vif": check.terms.drop(columns="label")}
        case Linearity():
            tests = [
                {"term": one.alternative.name, "outcome": one.outcome, **asdict(one.score_test)}
                for one in check.bends
            ]
            return {"linearity": tests}
        case Interactions():
            tests = [
                {"term": term_name(one.term), "outcome": one.outcome, **asdict(one.score_test)}
                for one in check.pairs
            ]
            return {"interactions": tests}
        case Influence():
            rows = check.rows.head(MOST_LISTED)
            return {
                "max_leverage": check.max_leverage,
                "max_cook": check.max_cook,
                "max_abs_standardized_residual": check.max_abs_residual,
                "rows": rows.assign(row=rows.row_id + 1).drop(columns="row_id"),
            }
        case SetInfluence():
            return {"sets": check.sets}
        case Residuals():
            tests = [
                {"outcome": one.outcome, **asdict(one.score_test), "bins": one.bins} for one in check.fits
            ]
            return {"binned_residuals": tests}
        case Missing():
            test = asdict(check.score_test) if check.score_test else {}
            return {"missing": {"lost": check.lost, "by_column": check.by_column, **test}}
    return {}


DIAGNOSTICS = Section(
    name="diagnostics",
    title="Checks",
    order=400,
    pages=("diagnose",),
    chapter="checks",
    of_model=True,
    inputs=lambda subject: (subject.main,),
    compute=diagnose,
    doing="Checking the model",
    blocks=_blocks,
    record=_record,
)
