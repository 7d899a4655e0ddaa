from playwright.sync_api import expect

from tests.diagnose.support import planted


def test_clicking_an_influential_row_shows_it_and_refits_without_it(app, tmp_path):
    frame = planted(rows=300).round(2)
    frame.loc[17, ["a", "y"]] = 40, 0
    frame.to_csv(tmp_path / "typo.csv", index=False)
    app.open()
    app.upload(tmp_path / "typo.csv")
    app.go("Model")
    app.type("Formula", "y ~ a + b + g")
    app.go("Diagnose")
    expect(app.main).to_contain_text("Row 18 steers the fit")
    line = app.main.get_by_test_id("stExpander").filter(has_text="Influential rows")
    if not line.locator("details").first.evaluate("details => details.open"):
        line.locator("summary").first.click()
        app.settle()
    dots = line.locator(".scatterlayer .point")

    def click(dot):
        dot.scroll_into_view_if_needed()
        dot.hover(force=True)
        dot.click(force=True)
        app.settle()

    click(dots.nth(dots.count() - 2))
    expect(line.get_by_role("table", name="Row 18", exact=True)).to_have_count(0)
    click(dots.last)
    expect(line.get_by_role("table", name="Row 18", exact=True)).to_contain_text("40")
    line.get_by_role("button", name="Refit without row 18").last.click()
    app.settle()
    expect(app.main).to_contain_text("Checked on 299 rows")
    expect(app.main).to_contain_text("No single row steers the fit")
