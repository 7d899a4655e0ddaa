"""What leaves the page: downloaded pictures and copied tables."""

import csv
import io
import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

from core.learn.lessons import LESSONS


def saved(app, picture, kind):
    picture.scroll_into_view_if_needed()
    picture.hover()
    with app.page.expect_download() as download:
        app.page.locator(".ll-saving button", has_text=kind).click()
    return download.value.path().read_bytes()


def beneath(app, picture):
    """The legend's entries and the caption, in the SVG file."""
    drawing = ElementTree.fromstring(saved(app, picture, "SVG"))
    keys, lines = (
        [one.text for one in drawing if one.get("class") == kind] for kind in ("ll-key", "ll-caption")
    )
    return keys, "".join(lines)


def copied(app, table):
    """The plain rows and the HTML, read back by pasting."""
    table.hover()
    app.page.get_by_role("button", name="Copy", exact=True).click()
    expect(app.page.get_by_role("button", name="Copied")).to_be_visible()
    other = app.context.new_page()
    other.set_content(
        "<textarea onpaste='pasted = [`plain`, `html`]"
        ".map((kind) => event.clipboardData.getData(`text/${kind}`))'>"
    )
    other.locator("textarea").press("ControlOrMeta+V")
    plain, html = other.evaluate("pasted")
    other.close()
    return list(csv.reader(io.StringIO(plain), delimiter="\t")), html


def test_a_chart_takes_its_legend_and_its_rows_with_it(app):
    app.open("roc?sample=diabetes")
    chart = app.main.locator(".js-plotly-plot").first
    keys, caption = beneath(app, chart)
    assert {"All eight, training", "All eight, test", "Five, test"} <= set(keys)
    assert "Diabetes" in caption and "538 training rows and 230 test rows" in caption
    _, height = struct.unpack(">II", saved(app, chart, "PNG")[16:24])
    assert height > 3 * (chart.bounding_box()["height"] + 40)

    app.go("Cutoff")
    app.click("other models")
    keys, caption = beneath(app, app.main.locator("svg.roc"))
    assert keys == ["All eight", "Seven", "Six", "Five"]
    assert "230 test rows" in caption and "The cutoff is 0.5" in caption


def test_every_picture_of_a_lesson_has_a_legend_and_names_its_rows(app):
    app.open("learn?data=mortgage")
    for lesson in LESSONS.values():
        app.main.get_by_role("radio", name=lesson.tab).click()
        expect(app.main.get_by_role("heading", name=lesson.title)).to_be_visible()
        app.settle()
        pictures = app.main.locator("svg.plot").all()
        assert pictures
        for picture in pictures:
            keys, caption = beneath(app, picture)
            assert "Mortgage approvals: 30 rows" in caption
            assert keys or "shortcut" in picture.get_attribute("aria-label")  # its lines are labelled


def test_a_copied_table_has_each_number_in_a_cell_of_its_own(app):
    """The estimates are R's `glm(y ~ x1 + x2, binomial)`."""
    app.page.add_init_script("delete Navigator.prototype.clipboard")  # as over plain http
    app.open("compare?sample=mortgage")
    rows, html = copied(app, app.main.get_by_role("table").filter(has_text="Intercept").first)
    (estimate, stars, error, *_), names = next(row[1:] for row in rows if row[0] == "Intercept"), rows[0]
    assert (estimate, stars, error) == ("-9.367", "**", "3.196") and names[3] == "Both predictors std. error"
    assert 'x:num="-9.367"' in html and "Standard errors" in html

    app.open("model?sample=diabetes")
    names, *rows = copied(app, app.main.get_by_role("table").filter(has_text="Std. error").first)[0]
    glucose = dict(zip(names, next(row for row in rows if row[0].startswith("glucose")), strict=True))
    assert 0 < float(glucose["p"]) < 0.001 and glucose["p stars"] == "***"
    assert float(glucose["95% CI low"]) < float(glucose["Odds ratio"]) < float(glucose["95% CI high"])

    app.open("model?sample=birthweight")
    rows = copied(app, app.main.get_by_role("table").filter(has_text="Std. error").first)[0]
    assert ["mother's race: white", "reference"] in [row[:2] for row in rows]

    app.open("cutoff?sample=diabetes")
    rows, html = copied(app, app.main.locator(".card").first)
    counts = {row[0]: int(row[2]) for row in rows[-4:]}
    assert sum(counts.values()) == 230
    assert f'x:num="{(counts["TP"] + counts["TN"]) / 230:.3f}"' in html


def test_a_users_text_is_never_copied_as_a_formula(app, tmp_path):
    levels = ['=HYPERLINK("x")', "@SUM(1)", "<b>+1</b>", "007"]
    with (path := tmp_path / "risky.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["y", "=1+1", "x"], *([at % 2, levels[at % 4], at - 2.5] for at in range(12))]
        )
    app.open()
    app.upload(path)
    rows, html = copied(app, app.main.get_by_test_id("stDataFrame"))
    assert rows[:3] == [["y", "'=1+1", "x"], ["0", "'" + levels[0], "-2.5"], ["1", "'@SUM(1)", "-1.5"]]
    assert ">=" not in html and ">@" not in html and "<b>" not in html
    assert "mso-number-format:'\\@'\">007<" in html and 'x:num="-2.5"' in html
    app.go("Explore")
    app.tab("Summary")
    rows, html = copied(app, app.main.get_by_role("table", name="Categories"))
    assert rows[1][0] == "'=1+1" and ">=" not in html
