"""The HTML report with no network, and the downloads of the app's own pages."""

import csv
from xml.etree import ElementTree

import docx
import pytest
from PIL import Image
from playwright.sync_api import expect

from core.export.report.formats import rendered
from core.samples import open_sample
from tests.browser.controls import saved
from tests.export.reports import NAMES, awkward_workspace, report_of
from tests.support import DATA


@pytest.fixture
def opened(browser, tmp_path):
    context, file, troubles = browser.new_context(offline=True), tmp_path / "report.html", []
    page = context.new_page()
    page.on(
        "request", lambda sent: sent.url.startswith(("data:", file.as_uri())) or troubles.append(sent.url)
    )
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda found: troubles.append(found))

    def open_report(report):
        file.write_bytes(rendered(report, "html"))
        page.goto(file.as_uri())
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
        return page

    yield open_report
    context.close()
    assert troubles == []


def counts(page):
    return [int(page.locator(f"[data-cell={cell}]").first.inner_text()) for cell in ("tp", "fp", "fn", "tn")]


def test_the_slider_and_the_calculator_work_offline(opened):
    workspace = open_sample("mortgage")
    page, frame = opened(report_of(workspace, "cutoff", "what-if")), workspace.table.frame
    # R's coefficients of y ~ x1 + x2.
    probability = 1 / (1 + 2.718281828 ** (9.36709 - 0.13490 * frame.x1 - 0.17822 * frame.x2))
    slider = page.get_by_role("slider", name="Cutoff")
    slider.scroll_into_view_if_needed()
    box, before = slider.bounding_box(), counts(page)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.85 * box["width"], box["y"] + box["height"] / 2, steps=5)
    flagged, event = probability >= float(slider.input_value()), frame.y == 1
    cells = (flagged & event, flagged & ~event, ~flagged & event, ~flagged & ~event)
    assert counts(page) == [cell.sum() for cell in cells] != before  # the button is still down
    page.mouse.up()

    for name, value in (("down payment", "20"), ("income-to-loan ratio", "30")):
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
    expect(page.locator("[data-figure=probability]")).to_have_text("21.0%")


def test_awkward_names_are_only_text(opened):
    page = opened(report_of(awkward_workspace(), "estimates", "cutoff", "what-if"))
    assert {*NAMES, "The same for all"} == set(page.locator("option").all_text_contents())
    assert page.locator("script").count() == 1
    expect(page.get_by_role("heading", level=1)).to_have_text("Predicting <b>x</b>")


def test_the_report_page_previews_and_downloads(app):
    app.open("report?sample=mortgage")
    expect(app.page.frame_locator("iframe").get_by_role("heading", level=1)).to_contain_text("approved")
    app.main.get_by_text("Everything", exact=True).click()
    app.settle()
    with saved(app, "Download Word").open("rb") as file:
        assert len(docx.Document(file).tables) > 5
    first, again = (saved(app, "Download Excel").read_bytes() for _ in range(2))
    assert first == again
    assert first.startswith(b"PK")


def test_a_social_scientist_gets_an_apa_table_a_plot_and_a_paragraph(app):
    app.open()
    app.upload(DATA / "volunteers.csv")
    app.click("Choose predictors myself", "link")
    app.type("Formula", "volunteer ~ sex + neuroticism * extraversion")
    app.go("Report")
    app.main.get_by_text("APA 7", exact=True).click()
    app.settle()
    preview = app.page.frame_locator("iframe")
    expect(preview.locator("body")).to_contain_text("likelihood-ratio χ²(1) = 8.62, p = .003")  # car::Anova's
    with saved(app, "Download Word").open("rb") as file:
        word = docx.Document(file)
    assert (len(word.tables), len(word.inline_shapes)) == (1, 1)
    app.page.reload()
    expect(preview.get_by_text("Figure 1", exact=True)).to_be_attached()


def test_charts_and_live_pictures_download(app):
    app.open("cutoff?sample=mortgage")
    app.main.locator(".card").first.hover()
    rows = list(csv.reader(saved(app, "CSV").read_text("utf-8-sig").splitlines()))
    assert {row[0]: row[1] for row in rows}["TP"] == str(counts(app.page)[0])
    app.main.locator(".histogram").hover()
    with Image.open(saved(app, "PNG")) as picture:
        assert (154, 79, 208) in {colour[:3] for _, colour in picture.getcolors(10**6)}  # the events' bars
    for chart, label in ((".roc", "Sensitivity"), (".js-plotly-plot", "Events found")):
        app.main.locator(chart).first.hover()
        assert label in ElementTree.parse(saved(app, "SVG")).getroot().itertext()
