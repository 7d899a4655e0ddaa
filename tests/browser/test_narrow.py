"""On a phone, no text overlaps or is cut off, and none in a chart is under 9 px."""

from pathlib import Path

from playwright.sync_api import expect

FAULTS = Path(__file__).with_name("narrow.js").read_text(encoding="utf-8")
# Each page as it opens, and then these tabs.
PAGES = {
    "Data": (),
    "Explore": ("Correlations",),
    "Diagnose": (),
    "Compare": (),
    "Cutoff": ("Decision curve",),
    "ROC": ("Calibration",),
    "Predict": (),
    "Report": (),
}


def test_every_page_can_be_read_at_390_px(app):
    app.page.set_viewport_size({"width": 390, "height": 2400})
    app.open("?sample=diabetes")
    found = {}
    for title, tabs in PAGES.items():
        link = app.page.get_by_test_id("stSidebarNavLink").filter(has=app.page.get_by_text(title, exact=True))
        link.dispatch_event("click")  # the sidebar is folded away
        expect(app.main.locator("h1")).to_have_text(title)
        app.settle()
        found[title] = app.main.evaluate(FAULTS)
        for tab in tabs:
            app.tab(tab)
            found[tab] = app.main.evaluate(FAULTS)
    app.main.get_by_text("Everything", exact=True).click()
    app.settle()
    preview = app.page.frame_locator("iframe")
    expect(preview.get_by_role("slider", name="Cutoff")).to_be_visible()
    found["The report"] = preview.locator("body").evaluate(FAULTS)
    assert {place: faults for place, faults in found.items() if faults} == {}


def test_the_measure_finds_each_kind_of_fault(browser):
    page = browser.new_page()
    page.set_content(
        """<main>fine <p>under<span style="margin-left: -2em">over</span></p>
        <svg viewBox="0 0 200 100" width="100"><text y="20" font-size="12">tiny</text>
        <text x="180" y="70" font-size="30">beyond</text></svg></main>"""
    )
    assert page.locator("main").evaluate(FAULTS) == [
        "6.0 px: tiny",
        "cut off: beyond",
        "overlap: under | over",
    ]
    page.close()
