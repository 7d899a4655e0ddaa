"""A report as a Word document: real tables with a journal's three rules, and numbered captions."""

import io
import re
from datetime import UTC, datetime
from typing import Any

import numpy as np
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Inches, Pt, RGBColor

from ...errors import Notice
from ...explain.italics import italic, runs_of
from ...explain.sheet import Cell, Sheet
from ...jobs import Progress, unwatched
from ...sections.blocks import Answer, Bullets, Subheading
from .document import Layout, Picture, Printed, Report, apa_note, in_parts, printable

_TEXT_WIDTH = 16.5  # cm, which fits A4, and Letter with margins of an inch
_CHARACTER, _PADDING, _WIDEST_WORD = 0.165, 0.36, 4.2  # cm, in a table
_INDENT = 0.25  # cm
_SLACK = 1.06  # how far `_length` overstates figures
_BOLD = 1.1  # times as wide
_LONG_TABLE = 25  # rows; a shorter one stays on one page
_FONT = "Times New Roman"
# By name: size, bold, and the points before and after.
_STYLES = {
    "Normal": (11, False, 0, 7),
    "Title": (20, True, 0, 3),
    "Subtitle": (11, False, 0, 14),
    "Heading 1": (14, True, 20, 6),
    "Heading 2": (12, True, 10, 4),
    "Caption": (10, False, 10, 4),
    "List Bullet": (11, False, 0, 4),
    "Table Text": (9, False, 1.5, 1.5),
    "Table Note": (8.5, False, 3, 12),
}
_CHANGED: dict[Layout, dict[str, tuple[float, bool, float, float]]] = {
    "usual": {},
    "one page": {
        **dict.fromkeys(("Normal", "List Bullet"), (10.5, False, 0, 4)),
        "Title": (18, True, 0, 2),
        "Subtitle": (10.5, False, 0, 6),
        "Heading 1": (12, True, 8, 3),
        "Caption": (9, False, 2, 4),
    },
    "apa": {
        **dict.fromkeys(("Normal", "Subtitle", "List Bullet", "Caption", "Table Note"), (12, False, 0, 0)),
        **dict.fromkeys(("Title", "Heading 1", "Heading 2"), (12, True, 0, 0)),
        "Table Text": (10, False, 2, 2),
    },
}


def report_docx(report: Report, progress: Progress = unwatched) -> bytes:
    document = _blank(printable(report.title), report.layout)
    add = _add_apa if report.layout == "apa" else _add
    document.add_paragraph(printable(report.title), "Title")
    document.add_paragraph(printable(report.subtitle), "Subtitle")
    chapters = list(report.laid_out(live=False))
    for place, (title, blocks) in enumerate(chapters):
        progress(place / len(chapters))
        if title:
            document.add_heading(printable(title), 1)
        for at, (block, number) in enumerate(blocks):
            add(document, block, number)
            if not at and isinstance(block, str) and blocks[1:] and isinstance(blocks[1][0], Sheet):
                document.paragraphs[-1].paragraph_format.keep_with_next = True  # it introduces the table
    document.save(file := io.BytesIO())
    return file.getvalue()


def _blank(title: str, layout: Layout) -> Any:
    document: Any = Document()
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - _TEXT_WIDTH) / 2)
    about.title, about.author, about.comments, about.last_modified_by = title[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    for name, (size, bold, before, after) in (_STYLES | _CHANGED[layout]).items():
        styles = document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's theme fonts, letter spacing and rules would outrank what is set here.
        for inherited in style.element.xpath("w:rPr|w:pPr/w:pBdr|w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.color.rgb = _FONT, Pt(size), bold, RGBColor(0, 0, 0)
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.1 if size == 11 else 1
    if layout == "apa":
        _as_manuscript(document)
    elif layout == "usual":
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _field(footer, "PAGE", "1")
    return document


def _as_manuscript(document: Any) -> None:
    """The APA's page: margins of an inch, double spacing, centred headings, its number at the top right."""
    page = document.sections[0]
    page.page_width, page.page_height = Inches(8.5), Inches(11)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(1)
    for name in _STYLES:
        document.styles[name].paragraph_format.line_spacing = 1 if name == "Table Text" else 2
    for name in ("Title", "Subtitle", "Heading 1"):
        document.styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    header = page.header.paragraphs[0]
    header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _field(header, "PAGE", "1")


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _field(paragraph: Any, instruction: str, shown: str) -> Any:
    run = paragraph.add_run(shown)
    paragraph._p.append(field := _element("fldSimple", instr=instruction))
    field.append(run._r)
    return run


def _write(paragraph: Any, text: str) -> Any:
    for part, slanted in runs_of(text):
        paragraph.add_run(printable(part)).italic = slanted or None
    return paragraph


def _add(document: Any, block: Printed, number: int) -> None:
    match block:
        case str():
            _write(document.add_paragraph(), block)
        case Answer():
            document.add_paragraph(printable(block.text)).paragraph_format.keep_with_next = True
        case Subheading():
            document.add_heading(printable(block.text), 2)
        case Bullets():
            for item in block.items:
                document.add_paragraph(printable(item), "List Bullet")
        case Notice():
            paragraph = document.add_paragraph()
            paragraph.add_run("Caution. " if block.serious else "Note. ").bold = True
            paragraph.add_run(printable(block.message))
        case Picture():
            _picture(document, block)
            spacing = _caption(document, "Figure", number, block.caption).paragraph_format
            spacing.space_before, spacing.space_after, spacing.keep_together = Pt(2), Pt(12), True
        case Sheet():
            _caption(document, "Table", number, block.title).paragraph_format.keep_with_next = True
            for part in in_parts(block):
                _table(document, part)
                document.add_paragraph(printable(part.note), "Table Note")


def _add_apa(document: Any, block: Printed, number: int) -> None:
    """A table or a figure has a page of its own, with its number and title above it and its note below."""
    if isinstance(block, str):
        _write(document.add_paragraph(), block).paragraph_format.first_line_indent = Inches(0.5)
    elif isinstance(block, Sheet | Picture):
        label = _label(document, "Table" if isinstance(block, Sheet) else "Figure", number).paragraph_format
        title = _write(document.add_paragraph(style="Caption"), italic(block.title)).paragraph_format
        label.page_break_before = label.keep_with_next = title.keep_with_next = True
        if isinstance(block, Picture):
            _picture(document, block)
            _apa_note(document, block.caption)
            return
        for part in in_parts(block):
            _table(document, part, apa=True)
            _apa_note(document, part.note)
    else:
        _add(document, block, number)


def _apa_note(document: Any, note: str) -> None:
    _write(document.add_paragraph(style="Table Note"), apa_note(note)).paragraph_format.space_before = Pt(8)


def _picture(document: Any, block: Picture) -> None:
    paragraph = document.add_paragraph()
    picture = paragraph.add_run().add_picture(io.BytesIO(block.png), Cm(_TEXT_WIDTH - 0.1))
    picture._inline.attrib.update({"distL": "0", "distR": "0"})
    picture._inline.docPr.set("descr", printable(block.caption))
    spacing = paragraph.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing, spacing.keep_with_next = (
        Pt(6),
        0,
        1,
        True,
    )


def _label(document: Any, kind: str, number: int) -> Any:
    """The number is a field, so Word can renumber it and refer to it."""
    paragraph = document.add_paragraph(style="Caption")
    paragraph.add_run(f"{kind} ").bold = True
    _field(paragraph, f"SEQ {kind} \\* ARABIC", str(number)).bold = True
    return paragraph


def _caption(document: Any, kind: str, number: int, text: str) -> Any:
    paragraph = _label(document, kind, number)
    paragraph.add_run(". ").bold = True
    paragraph.add_run(printable(text))
    return paragraph


def _table(document: Any, sheet: Sheet, *, apa: bool = False) -> None:
    widths, style = _widths(sheet), document.styles["Table Text"].style_id
    table = document.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    margins = _element("tblCellMar")
    margins.extend(_element(side, w=70, type="dxa") for side in ("left", "right"))
    table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    lines = [[Cell(heading.label, strong=not apa) for heading in sheet.headings], *sheet.rows]
    for at, line in enumerate(lines):
        row, last = table.add_row(), at == len(lines) - 1
        row._tr.get_or_add_trPr().extend(map(_element, ("cantSplit",) if at else ("cantSplit", "tblHeader")))
        is_group = len(line) == 1 < len(widths)
        boxes = [row.cells[0].merge(row.cells[-1])] if is_group else row.cells
        for across, (box, cell) in enumerate(zip(boxes, line, strict=False)):
            paragraph = box.paragraphs[0]
            paragraph._p.style = style  # by name, each cell would search all the styles
            paragraph.paragraph_format.keep_with_next = (
                len(lines) <= _LONG_TABLE or is_group or at < 3 or last
            )
            text = printable("\n".join(filter(None, [cell.text + cell.stars, cell.below])))
            is_figure = across and not sheet.headings[across].is_text
            if is_figure or (cell.values and _fits(text.rpartition("(")[2], widths[across])):
                text = re.sub(r"\([^()]{,30}\)", lambda aside: aside[0].replace(" ", "\xa0"), text)
            if is_figure:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            elif _follows_numbers(sheet, across):
                paragraph.paragraph_format.left_indent = Cm(_INDENT)
            for run in _write(paragraph, cell.text if text == cell.text else text).runs:
                run.bold, run.italic = cell.strong or None, run.italic or is_group or None
            if last or not at:
                _rule(box, is_heading=not at)


def _rule(box: Any, *, is_heading: bool) -> None:
    borders, weights = _element("tcBorders"), {"top": 10, "bottom": 5} if is_heading else {"bottom": 10}
    borders.extend(_element(side, val="single", sz=size, color="000000") for side, size in weights.items())
    box._tc.get_or_add_tcPr().append(borders)
    if is_heading:
        box._tc.tcPr.append(_element("vAlign", val="bottom"))


def _widths(sheet: Sheet, *, crowded: bool = False) -> list[float]:
    """Numbers never break. Intervals drop to a second line if they must, and words share what is left."""
    least, wanted, titled = [], [], []
    for at, heading in enumerate(sheet.headings):
        cells = [row[at] for row in sheet.rows if len(row) > max(at, 1)]
        texts = [text for cell in cells for text in (cell.text + cell.stars, cell.below)]
        in_words = heading.is_text and (crowded or not any(cell.values for cell in cells))
        gap = " " if in_words or not at else r" (?=\()"
        pieces = [
            *(_BOLD * _length(word) for word in re.findall(r"\(.*?\)|\S+", heading.label)),
            *(_length(piece) for text in texts for piece in re.split(gap, text)),
        ]
        indent = _INDENT * _follows_numbers(sheet, at)
        least.append(min(max(pieces, default=0), _WIDEST_WORD) + indent)
        wanted.append(max([least[-1], *(_length(text) + indent for text in texts)]))
        titled.append(max(wanted[-1], min(_length(heading.label), _WIDEST_WORD)))
    low, high, whole = np.array(least), np.array(wanted), np.array(titled)
    if low.sum() > _SLACK * _TEXT_WIDTH and not crowded:  # then an interval may break after all
        return _widths(sheet, crowded=True)
    if whole.sum() <= _TEXT_WIDTH:
        return list(whole * min(_TEXT_WIDTH / whole.sum(), _TEXT_WIDTH if len(whole) > 3 else 1.6))
    if high.sum() <= _TEXT_WIDTH:  # headings wrap before any cell does
        return list(high + (whole - high) * (_TEXT_WIDTH - high.sum()) / (whole - high).sum())
    # The rows' names get a fair share first, and are the first to give way.
    low[0] = max(min(max(low[0], min(high[0], _WIDEST_WORD)), _TEXT_WIDTH - low[1:].sum()), min(high[0], 2))
    spare, shared = _TEXT_WIDTH - low.sum(), low.copy()
    order = np.argsort(high - low).tolist()
    for place, at in enumerate(order):  # columns of words that wrap anyway share the remainder
        sharing = sum(sheet.headings[one].is_text for one in order[place:]) * sheet.headings[at].is_text
        extra = min(high[at] - low[at], max(spare, 0) / max(sharing, 1))
        shared[at], spare = low[at] + extra, spare - extra
    return list(shared * _TEXT_WIDTH / shared.sum())


def _fits(text: str, width: float) -> bool:
    return _length(text) <= _SLACK * width


def _follows_numbers(sheet: Sheet, at: int) -> bool:
    """Words set to the left would run into the numbers set to the right beside them."""
    return at > 1 and sheet.headings[at].is_text and not sheet.headings[at - 1].is_text


def _length(text: str) -> float:
    """In cm, with a cell's margins."""
    return _PADDING + _CHARACTER * sum(
        0.55 if mark in " .,():iltj" else 1.45 if mark.isupper() or mark == "%" else 1 for mark in text
    )
