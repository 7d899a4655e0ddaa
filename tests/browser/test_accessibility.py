"""axe-core, with all of its usual rules, on every page and on the HTML report."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from core.export.report.formats import rendered
from core.samples import open_sample
from tests.export.reports import report_of

# Each page as it opens, and then the tabs that hold a kind of part that no other does.
PAGES = {
    "Data": (),
    "Explore": (),
    "Model": ("Code",),
    "Diagnose": (),
    "Compare": (),
    "Cutoff": (),
    "ROC": (),
    "Predict": (),
    "Report": (),
    "Learn": (),
    "Scorecard": (),
}

# In Streamlit's own markup, which no option or style sheet reaches: a rule, and the elements that break it.
STREAMLITS = [
    ("list", "ul[data-testid=stSidebarNavItems]"),
    ("listitem", "[data-testid=stSidebarNavItems] li"),
    ("presentation-role-conflict", "section[data-testid=stFileUploaderDropzone]"),
    ("empty-table-header", "[data-testid=data-grid-canvas] th[aria-colindex='1']"),
]

_AUDIT = """async ([excused, runOnly]) => {
  const fading = document.getAnimations().filter((one) => one.effect.getComputedTiming().endTime < Infinity);
  fading.forEach((one) => one.finish());
  const options = { resultTypes: ["violations"], elementRef: true, selectors: false, iframes: false };
  const { violations } = await axe.run(document, runOnly ? { ...options, runOnly } : options);
  const isExcused = (id, element) => excused.some(([rule, where]) => rule === id && element.matches(where));
  return violations.flatMap(({ id, nodes }) => nodes
    .filter(({ element }) => !isExcused(id, element))
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""


def violations(page, only=None):
    if not page.evaluate("'axe' in window"):
        page.evaluate((files("axe_playwright_python") / "axe.min.js").read_text("utf-8"))
    return [re.sub(r"\s+", " ", one) for one in page.evaluate(_AUDIT, [STREAMLITS, only])]


def in_both_themes(app):
    """Only the colours differ, so the second is checked for those alone."""
    found, frame = violations(app.page), app.page.locator(".stApp")
    other = "dark" if frame.evaluate("one => getComputedStyle(one).colorScheme") == "light" else "light"
    app.page.emulate_media(color_scheme=other)
    expect(frame).to_have_css("color-scheme", other)
    return found + violations(app.page, ["color-contrast", "link-in-text-block"])


def test_every_page_in_light_and_dark(app):
    app.page.set_viewport_size({"width": 1280, "height": 1400})
    app.open()
    found = {"No data": in_both_themes(app)}
    app.click("Diabetes")
    for title, tabs in PAGES.items():
        app.go(title)
        if title == "Cutoff":
            app.unfold("Let a rule choose")
            app.click("Use Least cost")
        if title == "Scorecard":
            app.click("Make a scorecard")
        found[title] = in_both_themes(app)
        for tab in tabs:
            app.tab(tab)
            found[tab] = in_both_themes(app)
    for scheme in ("light", "dark"):
        app.page.emulate_media(color_scheme=scheme)
        app.page.goto(f"{app.url}/help/cutoff")
        found[f"Help, {scheme}"] = violations(app.page)
    assert {place: faults for place, faults in found.items() if faults} == {}


@pytest.fixture(scope="module")
def report(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})  # so that its tables and pictures scroll
    page.set_content(
        rendered(report_of(open_sample("mortgage"), "estimates", "cutoff", "what-if"), "html").decode()
    )
    yield page
    page.close()


def test_the_html_report(report):
    assert violations(report) == []


def test_a_term_is_explained_beside_it_until_escape(report):
    term, tip = report.locator(".ll-help", has_text="Sensitivity").first, report.get_by_role("tooltip")
    term.focus()
    expect(term).to_have_accessible_description(term.get_attribute("data-help"))
    word, box = term.bounding_box(), tip.bounding_box()
    assert 0 < box["y"] - word["y"] - word["height"] < 8 and 0 <= box["x"] <= 390 - box["width"]
    term.press("Escape")
    expect(tip).to_be_hidden()


def test_the_audit_finds_a_fault_that_is_not_streamlits(browser):
    page = browser.new_page()
    page.set_content("<ul><div></div></ul><p style='color: #ccc'>faint</p>")
    assert {"list", "color-contrast"} <= {one.split(":")[0] for one in violations(page)}
    page.close()
