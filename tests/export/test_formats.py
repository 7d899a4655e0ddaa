"""The three files, read back by other libraries than those that wrote them."""

import io
import json
import re
import zipfile
from xml.etree import ElementTree

import pytest

from core.charts.style import literal, new_figure
from core.explain.sheet import Cell, Heading, Sheet, figure
from core.export.report.document import Chapter, Picture, Report, printable
from core.export.report.formats import rendered
from core.samples import open_sample
from logitlab.cli import run
from tests.export.reports import NAMES, as_word, as_workbook, awkward_workspace, report_of
from tests.support import DATA

SHOWN = [name.replace("\x07", "\\x07") for name in NAMES]


@pytest.fixture(scope="module")
def awkward():
    return report_of(awkward_workspace(), "write-up", "data", "estimates", "comparison", "what-if")


def test_excel_holds_unrounded_numbers():
    book = as_workbook(report_of(open_sample("mortgage"), "data", "estimates"))
    rows = {row[0]: row[1:] for row in book["3 Coefficients"].iter_rows(values_only=True)}
    # glm(y ~ x1 + x2, binomial, epsilon = 1e-14)
    assert rows["Intercept"][:2] == pytest.approx((-9.367088078, 3.195993605), abs=1e-7)
    assert rows["down payment (%)"][0] != round(rows["down payment (%)"][0], 8)
    described = next(
        row
        for row in book.worksheets[3].iter_rows(values_only=True)
        if row[0] == "down payment, %, mean (SD)"
    )
    assert all(isinstance(value, int | float) for value in described[1:8])


def test_word_has_real_tables_with_repeated_headings_and_numbered_captions():
    document = as_word(report_of(open_sample("mortgage"), "estimates"))
    coefficients = document.tables[0]
    assert [cell.text for cell in coefficients.rows[1].cells][:3] == ["Intercept", "−9.367", "3.196"]
    assert coefficients._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")
    assert (
        len(document.inline_shapes)
        == len(document.element.xpath("//w:fldSimple[contains(@w:instr, 'Figure')]"))
        == 3
    )


def test_names_stay_text_in_excel(awkward):
    names = Sheet("'a/b'[*]" + "𠀀" * 30, [Heading(name) for name in NAMES], [[Cell(name) for name in NAMES]])
    odd = Sheet("Odd", [Heading("x")], [[figure(float(text))] for text in ("inf", "nan", "1e-300")])
    book = as_workbook(Report("=1+1", "@x", [], [Chapter("All", [names, odd]), *awkward.chapters]))
    assert {cell.data_type for page in book for row in page.iter_rows() for cell in row} == {"s", "n"}
    assert [cell.value for cell in book.worksheets[2][4]] == SHOWN
    assert [row[0].value for row in book["2 Odd"].iter_rows(4)] == ["∞", None, 1e-300]


def test_names_stay_text_in_word(awkward):
    document = as_word(awkward)
    cells = " ".join(cell.text for table in document.tables for cell in table.column_cells(0))
    assert all(name in cells for name in SHOWN)
    with zipfile.ZipFile(io.BytesIO(rendered(awkward, "xlsx"))) as book:
        assert ElementTree.fromstring(book.read("xl/sharedStrings.xml")) is not None


def test_names_stay_text_in_html(awkward):
    page = rendered(awkward, "html").decode()
    assert page.count("<script") == page.count("</script") == 1
    assert "<b>x" not in page
    assert "\x07" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page


def test_a_figure_shows_names_as_they_are():
    chart = new_figure("_x $a$").add_bar(
        x=[1] * len(NAMES), y=[literal(n) for n in NAMES], orientation="h", marker_color="#3B7DDD"
    )
    texts = {node.text for node in ElementTree.fromstring(Picture([chart], "").svg).iter()}
    assert {*SHOWN, "_x $a$"} <= texts


def test_a_label_keeps_the_digits_that_places_lose():
    label = '0.123456 id="g" 0.654321'
    svg = Picture([new_figure(label).add_bar(x=["a"], y=[1 / 3], marker_color="#3B7DDD")], "").svg
    assert label in ElementTree.fromstring(svg).itertext()
    assert not re.search(rb"\.\d{3}", svg.replace(label.encode(), b""))


def test_no_character_is_left_that_xml_refuses():
    every = printable("".join(map(chr, range(0x11000))).replace("<", "").replace("&", ""))
    assert len(ElementTree.fromstring(f"<a>{every}</a>".encode()).text) == len(every)


@pytest.mark.parametrize(
    ("kind", "start"),
    [("html", b"<!DOCTYPE"), ("docx", b"PK"), ("xlsx", b"PK"), ("python", b"#"), ("r", b"#"), ("sql", b"")],
)
def test_the_command_writes_each_kind(kind, start, tmp_path, capsys):
    out = tmp_path / "result"
    flags = ["--formula", "y ~ x1 + x2", "--to", kind, "--out", str(out), "--section", "data", "--json"]
    assert run(["export", str(DATA / "mortgage.csv"), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["out"] == str(out)
    assert out.read_bytes().startswith(start)
    assert start == b"PK" or b"x2" in out.read_bytes()


@pytest.mark.parametrize(
    ("out", "cause"),
    [("in.csv", "overwrite"), ("link", "overwrite"), ("second.csv", "overwrite"), ("no/out", "Cannot write")],
)
def test_the_command_never_overwrites_what_it_reads(out, cause, tmp_path, capsys):
    original = (DATA / "mortgage.csv").read_bytes()
    source, second = tmp_path / "in.csv", tmp_path / "second.csv"
    source.write_bytes(original)
    second.write_bytes(original)
    (tmp_path / "link").hardlink_to(source)
    flags = ["--formula", "y ~ x1", "--external", str(second), "--to", "sql", "--out", str(tmp_path / out)]
    assert run(["export", str(source), *flags]) == 2
    assert cause in capsys.readouterr().err
    assert source.read_bytes() == second.read_bytes() == original


def wordy_report():
    headings = [Heading("Item"), *(Heading(name, is_text=True) for name in "ABC")]
    row = [Cell("1"), *(Cell("some words " * times) for times in (6, 4, 4))]
    return Report("", "", [Sheet("Items", headings, [row], "A long note. " * 30)], [])


def test_columns_of_words_share_a_word_table():
    widths = [column.width for column in as_word(wordy_report()).tables[0].columns][1:]
    assert min(widths) > 0.9 * max(widths)


def test_a_worksheet_prints_one_page_wide_with_its_note_wrapped():
    page = as_workbook(wordy_report()).worksheets[-1]
    assert page.sheet_properties.pageSetUpPr.fitToPage and page.page_setup.fitToHeight == 0
    assert page["A6"].value.startswith("A long note.") and page["A6"].alignment.wrap_text
    assert "A6:D6" in page.merged_cells and page.row_dimensions[6].height > 30
