"""A report as an Excel workbook: one table a worksheet, with numbers unrounded."""

import io
import math
import re
from functools import cache
from typing import Any

import xlsxwriter

from ...errors import Notice
from ...explain.italics import runs_of
from ...explain.sheet import Sheet
from ...jobs import Progress, unwatched
from ...sections.blocks import Answer, Bullets, Detail, Subheading
from .document import Report, printable

_HEADER_ROW = 2
_TEXT_WIDTH = 110  # characters


class _Book:
    def __init__(self, file: io.BytesIO) -> None:
        self.workbook = xlsxwriter.Workbook(file, {"in_memory": True})
        self.style = cache(lambda **properties: self.workbook.add_format({"valign": "top", **properties}))

    def text(self, page: Any, row: int, column: int, text: str, **look: object) -> None:
        """The prefix keeps `=1+1` text even after the cell is edited."""
        runs = [(printable(part), slanted) for part, slanted in runs_of(text)]
        if all(slanted for _, slanted in runs) and runs:
            look |= {"italic": True}
        text, style = printable(text), self.style(quote_prefix=True, **look)
        if len({slanted for _, slanted in runs}) > 1:
            fonts = (self.style(**look | {"italic": slanted}) for _, slanted in runs)
            pieces = (piece for font, (part, _) in zip(fonts, runs, strict=True) for piece in (font, part))
            page.write_rich_string(row, column, *pieces, style)
        elif text.startswith("<r>"):  # XlsxWriter would copy such a string into the file as XML
            page.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            page.write_string(row, column, text, style)

    def paragraph(self, page: Any, row: int, text: str, **look: object) -> None:
        self.text(page, row, 0, text, text_wrap=True, **look)
        page.set_row(row, min(15 * (len(text) // _TEXT_WIDTH + 1) + 5, 409))


def report_xlsx(report: Report, progress: Progress = unwatched) -> bytes:
    book = _Book(file := io.BytesIO())
    contents, words = book.workbook.add_worksheet("Contents"), book.workbook.add_worksheet("In words")
    for page in (contents, words):
        page.hide_gridlines(2)
        page.set_column(0, 0, _TEXT_WIDTH)
        book.text(page, 0, 0, report.title, bold=True, font_size=15)
        book.text(page, 1, 0, report.subtitle)
    tables, said, chapters = 0, 2, list(report.laid_out(live=False))
    for place, (title, blocks) in enumerate(chapters):
        progress(place / len(chapters))
        lines = [(title, True)] if title else []
        for block, _ in blocks:
            match block:
                case (Sheet() as sheet) | Detail(sheet):
                    tables += 1
                    name = _add_table(book, sheet, tables)
                    contents.write_url(2 + tables, 0, f"internal:'{name}'!A1")
                    book.text(
                        contents,
                        2 + tables,
                        0,
                        f"{tables}. {title and f'{title}: '}{sheet.title}",
                        font_color="#2560B8",
                        underline=1,
                    )
                case (str() as text) | Answer(text) | Notice(message=text) | Subheading(text):
                    lines.append((text, isinstance(block, Subheading)))
                case Bullets(items):
                    lines += [(item, False) for item in items]
        for text, bold in lines if len(lines) > bool(title) else ():
            book.paragraph(words, said := said + 1, text, bold=bold)
    book.workbook.close()
    return file.getvalue()


def _add_table(book: _Book, sheet: Sheet, number: int) -> str:
    """Returns the worksheet's name, which Excel limits in length and in characters."""
    name = " ".join(re.sub(r"[^\w ,.=-]|_", " ", f"{number} {sheet.title}").split())
    name = name.encode("utf-16-le")[:62].decode("utf-16-le", "ignore").strip()
    page, frame = book.workbook.add_worksheet(name), sheet.to_frame()
    page.hide_gridlines(2)
    page.freeze_panes(_HEADER_ROW + 1, 1)
    book.text(page, 0, 0, sheet.title, bold=True, font_size=13)
    labels = {heading.label: heading.label for heading in sheet.headings}  # with their italics
    for column, (name_in_frame, values) in enumerate(frame.items()):
        label = labels.get(str(name_in_frame), str(name_in_frame))
        texts = [value for value in values if isinstance(value, str)]
        flush = not column or len(texts) == values.count()
        side = "left" if flush else "right"
        book.text(page, _HEADER_ROW, column, label, bold=True, top=1, bottom=1, text_wrap=True, align=side)
        page.set_column(column, column, min(max([13, *map(len, texts)]) + 2, 70))
        for row, (value, cells) in enumerate(zip(values, sheet.rows, strict=True), _HEADER_ROW + 1):
            if isinstance(value, str):
                book.text(
                    page, row, column, value, bold=len(cells) == 1, text_wrap=len(value) > 70, align=side
                )
            elif value is not None and math.isinf(value):
                book.text(page, row, column, "∞" if value > 0 else "−∞", align=side)
            elif value is not None and not math.isnan(value):
                page.write_number(row, column, value, book.style(num_format=_number_format(value)))
    if sheet.note:
        book.text(page, _HEADER_ROW + len(frame) + 2, 0, sheet.note, italic=True)
    return name


def _number_format(value: float) -> str:
    if value and not 1e-3 <= abs(value) < 1e11:
        return "0.00E+00"
    return "0" if float(value).is_integer() else "0.00" if abs(value) >= 100 else "0.0000"
