"""Builds reports, and reads them back as their recipients' programs would."""

import io
from dataclasses import replace

import docx
import openpyxl

from core.evaluate.assessment import assess, cross_validated
from core.explain.sheet import Sheet
from core.export.report.build import build_report
from core.export.report.formats import rendered
from core.export.report.study import Study
from core.model.specifying import specify
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.support import simulated

NAMES = ["=1+1", "<b>x</b>", "</script><script>alert(1)</script>", "a\"b'c", "bell\x07", "$x^{$", "<r>x</r>"]


def study_of(workspace, with_rows=False):
    fitted = {model.name: assess(workspace.table, model.spec, workspace.split) for model in workspace.models}
    folded = {name: cross_validated(one, workspace.validation) for name, one in fitted.items()}
    return Study(workspace, folded, with_rows)


def with_model(workspace, formula, name="", **options):
    workspace = Workspace(workspace) if isinstance(workspace, Table) else workspace
    spec, _ = specify(workspace.table, formula, workspace.reserved, **options)
    return replace(workspace, outcome=spec.outcome).add_model(spec, name)


def report_of(workspace, *sections, with_rows=False):
    return build_report(study_of(workspace, with_rows), sections or None)


def styled(workspace, style, sections=None, with_rows=False, **selection):
    return build_report(study_of(workspace, with_rows).selecting(**selection), sections, style=style)


def awkward_workspace():
    frame = simulated(3, 280).drop(columns="g")
    frame["g"] = [NAMES[at % len(NAMES)] for at in range(len(frame))]
    frame = frame.rename(columns={"a": NAMES[0], "b": NAMES[2], "g": NAMES[4], "y": NAMES[1]})
    workspace = with_model(Table.from_frame(frame, NAMES[2]), "`<b>x</b>` ~ .", NAMES[6])
    return with_model(workspace, "`<b>x</b>` ~ `=1+1`", NAMES[3])


def blocks(report, kind=object):
    return [
        block for _, found in report.laid_out(live=False) for block, _ in found if isinstance(block, kind)
    ]


def prose(report):
    return " ".join(blocks(report, str))


def table_rows(report, title):
    sheet = next(sheet for sheet in blocks(report, Sheet) if sheet.title == title)
    return {row[0].text.strip(): [cell.text for cell in row[1:]] for row in sheet.rows}


def as_word(report):
    return docx.Document(io.BytesIO(rendered(report, "docx")))


def as_workbook(report):
    return openpyxl.load_workbook(io.BytesIO(rendered(report, "xlsx")))
