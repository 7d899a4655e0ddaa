"""The three kinds of report file. Their libraries load only when one is asked for."""

from typing import NamedTuple

from ...jobs import Progress, unwatched
from .document import Report
from .page import report_html


class Format(NamedTuple):
    label: str
    summary: str
    mime: str


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = {
    "html": Format("HTML", "One file that works offline, with the live slider and calculator.", "text/html"),
    "docx": Format(
        "Word", "Editable tables, figures and text for a paper.", f"{_OFFICE}.wordprocessingml.document"
    ),
    "xlsx": Format("Excel", "Every table, with numbers unrounded.", f"{_OFFICE}.spreadsheetml.sheet"),
}


def rendered(report: Report, form: str, progress: Progress = unwatched) -> bytes:
    if form == "docx":
        from .word import report_docx

        return report_docx(report, progress)
    if form == "xlsx":
        from .workbook import report_xlsx

        return report_xlsx(report, progress)
    return report_html(report, progress)
