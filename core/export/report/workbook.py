"""A report as an Excel workbook: one table a worksheet, with numbers unrounded."""

import io
import math
import re
import textwrap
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
_TEXT_WIDTH, _WIDEST = 85, 70  # characters, of a paragraph and of a table's column


class _Book:
    def __init__(self, file: io.BytesIO) -> None:
        self.workbook = xlsxwriter.Workbook(file, {"in_memory": True})
        self.style = cache(lambda **properties: self.workbook.add_format({"valign": "top", **properties}))

    def page(self, name: str) -> Any:
        """It prints one page wide."""
        page = self.workbook.add_worksheet(name)
        page.hide_gridlines(2)
        page.fit_to_pages(1, 0)
        return page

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
        page.set_row(row, _height(text, _TEXT_WIDTH))


def _height(text: str, width: int) -> int:
    """In points, of a row that wraps it. Not every spreadsheet program works that out on opening."""
    return min(15 * max(len(textwrap.wrap(text, width)), 1) + 5, 409)


def report_xlsx(report: Report, progress: Progress = unwatched) -> bytes:
    book = _Book(file := io.BytesIO())
    contents, words = book.page("Contents"), book.page("In words")
    for page in (contents, words):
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
    page, frame = book.page(name), sheet.to_frame()
    page.repeat_rows(_HEADER_ROW)
    page.freeze_panes(_HEADER_ROW + 1, 1)
    book.text(page, 0, 0, sheet.title, bold=True, font_size=13)
    labels = {heading.label: heading.label for heading in sheet.headings}  # with their italics
    widths: list[int] = []
    heights: dict[int, int] = {}
    for column, (name_in_frame, values) in enumerate(frame.items()):
        label = labels.get(str(name_in_frame), str(name_in_frame))
        texts = [value for value in values if isinstance(value, str)]
        flush = not column or len(texts) == values.count()
        # Words are indented, or they would run on from the number before them.
        side = {"align": "left" if flush else "right", "indent": int(flush and column > 0)}
        ruled = {"top": 1, "bottom": 1, "valign": "bottom"}
        book.text(page, _HEADER_ROW, column, label, bold=True, text_wrap=True, **ruled, **side)
        widths.append(width := min(max([13, *map(len, texts)]) + 2, _WIDEST))
        page.set_column(column, column, width)
        heights[_HEADER_ROW] = max(heights.get(_HEADER_ROW, 0), _height(label, width))
        for row, (value, cells) in enumerate(zip(values, sheet.rows, strict=True), _HEADER_ROW + 1):
            if isinstance(value, str):
                if wraps := len(value) > width:
                    heights[row] = max(heights.get(row, 0), _height(value, width))
                book.text(page, row, column, value, bold=len(cells) == 1, text_wrap=wraps, **side)
            elif value is not None and math.isinf(value):
                book.text(page, row, column, "∞" if value > 0 else "−∞", **side)
            elif value is not None and not math.isnan(value):
                page.write_number(row, column, value, book.style(num_format=_number_format(value)))
    if sheet.note:
        row = _HEADER_ROW + len(frame) + 2
        if len(widths) > 1:
            page.merge_range(row, 0, row, len(widths) - 1, "", book.style())
        book.text(page, row, 0, sheet.note, italic=True, text_wrap=True)
        heights[row] = _height(sheet.note, sum(widths))
    for row, height in heights.items():
        page.set_row(row, height)
    if sum(widths) > _TEXT_WIDTH:
        page.set_landscape()
    return name


def _number_format(value: float) -> str:
    if value and not 1e-3 <= abs(value) < 1e11:
        return "0.00E+00"
    return "0" if float(value).is_integer() else "0.00" if abs(value) >= 100 else "0.0000"
