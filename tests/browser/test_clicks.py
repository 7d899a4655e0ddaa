"""Every click counts once, and after whatever was typed before it."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.app import App, running_app
from tests.support import DATA, ROOT

CURVED = "low ~ ns(age, 3) + lwt + race * smoke"
ENDLESS_JOB = """
import time
from core import jobs
from core.evaluate import assessment
from streamlit.web.cli import main

def endless(*arguments, **options):
    while True:
        jobs.checkpoint()
        time.sleep(0.1)

assessment.cross_validated = endless
main()
"""

# Toggles a fold, and looks at the instant between the end of its animation and the next frame.
TOGGLE_AND_POINT = """async summary => {
  const fold = summary.parentElement, inner = fold.querySelector("summary:not(:scope > *)");
  summary.click();
  await Promise.resolve();
  fold.getAnimations().forEach((animation) => animation.finish());
  const { x, y, width, height } = inner.getBoundingClientRect();
  const inReach = inner.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  return { inReach, takesRoom: fold.offsetHeight > 1.5 * summary.offsetHeight };
}"""


def box(app, label):
    return app.main.get_by_label(label, exact=True).and_(app.page.locator("input")).first


def button(app, name):
    return app.page.get_by_role("button", name=name).first


def double_click(app, target):
    """At its slowest: the second half lands on whatever the first has had drawn there."""
    target.hover()
    for count in (1, 2):
        app.page.mouse.down(click_count=count)
        app.page.mouse.up(click_count=count)
        app.settle()


def downloaded(app, name):
    with app.page.expect_download() as download:
        button(app, name).click()
    return Path(download.value.path()).read_text("utf-8")


def test_typed_text_counts_before_a_models_buttons_and_a_double_click_acts_once(app):
    app.open("model?sample=birthweight")
    first, formula, name = box(app, "Name").input_value(), box(app, "Formula"), box(app, "Name")
    formula.fill("low ~ wieght")
    app.click("Duplicate")
    expect(app.main.get_by_role("alert")).to_contain_text("wieght")
    expect(name).to_have_value(first)

    formula.fill(CURVED)
    button(app, "Duplicate").click()
    expect(name).to_have_value("Model 2")
    expect(formula).to_have_value(CURVED)
    double_click(app, button(app, "Duplicate"))
    expect(name).to_have_value("Model 3")
    double_click(app, button(app, "Delete"))
    expect(name).to_have_value("Model 2")
    button(app, "Delete").dblclick()
    expect(name).to_have_value(first)
    expect(formula).to_have_value(CURVED)
    app.settle()

    double_click(app, app.main.locator("[data-tag] button").first)
    expect(formula).to_have_value("low ~ lwt + race + smoke + race:smoke")
    formula.fill("low ~ ftv")
    assert "ftv" in downloaded(app, "CSV")
    name.fill("Visits")
    app.go("ROC")
    expect(app.main).to_contain_text("Visits")


def test_a_step_is_added_as_typed_and_removed_once(app):
    app.open("?sample=birthweight")
    app.tab("Prepare")
    steps = app.main.locator("[class*=st-key-listed-step-]")
    for count, column in enumerate(("age", "lwt", "ftv"), 1):
        app.choose("Step", "Bin a number")
        app.choose("Column", column)
        app.type("New column", "draft")
        box(app, "New column").fill(f"{column}_typed")
        button(app, "Add step").dblclick()
        expect(steps).to_have_count(count)
        expect(steps.last).to_contain_text(f"{column}_typed")
        app.settle()
    double_click(app, steps.first.get_by_role("button"))
    expect(steps).to_contain_text(["lwt_typed", "ftv_typed"])
    double_click(app, button(app, "Undo the last"))
    expect(steps).to_contain_text(["lwt_typed"])


def test_a_remedy_is_applied_once(app):
    app.open()
    app.upload(DATA / "diabetes.csv")
    double_click(app, app.main.locator("[class*=st-key-remedy] button").first)
    app.tab("Prepare")
    expect(app.main.locator("[class*=st-key-listed-step-]")).to_have_count(5)


def test_what_is_typed_in_a_live_picture_counts_before_a_button_or_link(app):
    app.open("cutoff?sample=mortgage")
    for count, cutoff in enumerate(("0.333", "0.617"), 1):
        box(app, "Exact value").fill(cutoff)
        app.main.get_by_role("button", name="Pin", exact=True).click()
        expect(app.main.locator(".pinned")).to_have_count(count)
        app.settle()
    double_click(app, button(app, "Unpin 0.333"))
    expect(app.main.locator(".pinned")).to_contain_text(["0.617"])

    box(app, "Cost of a false negative").fill("7")
    app.go("Predict")
    box(app, "down payment").fill("21")
    double_click(app, button(app, "Add a case"))
    expect(app.main.get_by_role("radio", name="Case")).to_have_count(2)
    expect(box(app, "down payment")).to_have_value("21")
    app.click("Add a case")
    double_click(app, app.main.get_by_test_id("stButton").get_by_role("button", name="Remove"))
    expect(app.main.get_by_role("radio", name="Case")).to_have_count(2)
    box(app, "down payment").fill("22")
    app.go("Cutoff")
    expect(box(app, "Cost of a false negative")).to_have_value("7")
    box(app, "Exact value").fill("0.271")
    app.go("Predict")
    expect(app.sidebar).to_contain_text("0.271")
    expect(box(app, "down payment")).to_have_value("22")


def test_a_download_is_of_what_is_on_screen(app):
    app.open("report?sample=exam")
    box(app, "Title").fill("Typed just now")
    without_rows = downloaded(app, "Download HTML")
    assert "Typed just now" in without_rows
    rows = app.main.get_by_text("Show individual rows")
    rows.click()
    assert "shows individual rows" in downloaded(app, "Download HTML")
    rows.click()
    assert "shows individual rows" not in downloaded(app, "Download HTML")


def test_a_fold_lets_no_click_fall_through_as_it_opens_or_closes(app):
    app.open("model?sample=birthweight")
    more = app.main.locator("summary").filter(has_text="More options")
    more.evaluate("summary => summary.scrollIntoView({ block: 'center' })")
    assert more.evaluate(TOGGLE_AND_POINT) == {"inReach": True, "takesRoom": True}
    app.settle()
    assert more.evaluate(TOGGLE_AND_POINT) == {"inReach": False, "takesRoom": False}


@pytest.fixture
def busy_app(browser):
    """Its cross-validation never ends, so the page polls for progress throughout."""
    with running_app("run", "app.py", command=[sys.executable, "-c", ENDLESS_JOB], cwd=ROOT) as server:
        user = App(browser, server.url)
        yield user
        user.context.close()


def test_edits_made_during_a_job_stay_on_a_slow_browser(busy_app):
    app, sockets = busy_app, []
    app.page.on("websocket", lambda socket: sockets.append(socket))
    app.page.goto(f"{app.url}/model?sample=birthweight")
    expect(app.main).to_contain_text("Cross-validating")
    app.context.new_cdp_session(app.page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    formula, predictors = box(app, "Formula"), app.page.get_by_role("combobox", name="Predictors")
    predictors.click()
    for name in ("history of hypertension", "uterine irritability"):  # the second does not wait for the first
        app.page.get_by_role("option", name=name, exact=True).click()
    app.page.keyboard.press("Escape")
    expect(formula).to_have_value("low ~ age + lwt + race + smoke + ht + ui")
    for _ in range(4):
        sockets[-1].wait_for_event("framesent")
    expect(formula).to_have_value("low ~ age + lwt + race + smoke + ht + ui")

    formula.fill("low ~ lwt + ht")
    button(app, "Duplicate").click()
    expect(box(app, "Name")).to_have_value("Model 2")
    expect(formula).to_have_value("low ~ lwt + ht")
