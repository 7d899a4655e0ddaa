"""Work that needs many fits, or many passes over the rows, against fits of our own."""

from collections.abc import Iterator

from core import fit
from core.diagnose.diagnosis import diagnose
from core.evaluate.assessment import assess, cross_validated
from core.export.report.build import build_report
from core.export.report.formats import rendered
from core.export.report.study import Study
from core.model.specifying import specify
from core.table.table import Table
from core.workspace.workspace import Workspace

from . import tables
from .fitting import searched
from .measuring import Row, in_turn, timed, within

_A_FIT = "one fit of ours"


def longer_search() -> Iterator[Row]:
    wide, narrow = tables.numeric(5_000, 100), tables.numeric(5_000, 50)
    contestants = {
        "ours": timed(lambda: searched(wide, "backward")),
        "50 terms": timed(lambda: searched(narrow, "backward")),
    }
    yield within("Backward search among 100 terms, 5,000 rows", in_turn(contestants, 3), "50 terms", 6)


def wide_diagnosis() -> Iterator[Row]:
    frame = tables.numeric(5_000, 300)
    assessment = fit(frame, "y ~ .").assessment
    contestants = {
        "ours": timed(lambda: diagnose(assessment)),
        _A_FIT: timed(lambda: fit(frame, "y ~ .").coefficients),
    }
    yield within("Diagnose, 5,000 × 300", in_turn(contestants, 3), _A_FIT, 10)


def full_report() -> Iterator[Row]:
    frame = tables.numeric(1_000_000)

    def report() -> bytes:
        table = Table.from_frame(frame)
        spec, _ = specify(table, "y ~ .")
        workspace = Workspace(table, outcome="y").add_model(spec, "All")
        folded = cross_validated(assess(table, spec, None), workspace.validation)
        return rendered(build_report(Study(workspace, {"All": folded}, False)), "html")

    contestants = {"ours": timed(report), _A_FIT: timed(lambda: fit(frame, "y ~ .").coefficients)}
    yield within("A full report, from the fit to HTML, 1,000,000 × 20", in_turn(contestants, 3), _A_FIT, 20)
