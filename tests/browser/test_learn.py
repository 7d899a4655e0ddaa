import numpy as np
from playwright.sync_api import expect
from pytest import approx

from core.learn.lessons import LESSONS

HOURS, PASSED = np.array([50, 80, 110, 120, 140, 160]), np.array([0, 0, 1, 0, 1, 1])


def figure(app, name):
    return app.main.locator(f"[data-figure={name}]")


def python_has_answered(app):
    expect(app.main.locator(".ll-lesson")).to_have_attribute("data-exact", "true")


def test_the_score_follows_a_drag_and_agrees_with_python_after_it(app):
    app.open("learn?lesson=likelihood")
    python_has_answered(app)
    score, slider = figure(app, "penaltyA"), app.main.get_by_label("Slope of A", exact=True)
    expect(score).to_have_text("7.447005")
    box = slider.bounding_box()
    app.page.mouse.move(box["x"] + 0.43 * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2, steps=4)
    during = score.inner_text()
    assert during != "7.447005"
    expect(app.main.locator(".ll-lesson")).to_have_attribute("data-exact", "false")

    app.page.mouse.up()
    python_has_answered(app)
    probability = 1 / (1 + np.exp(-3 - float(slider.input_value()) * HOURS))
    assert float(during) == approx(-np.log(np.where(PASSED, probability, 1 - probability)).sum(), rel=1e-6)
    expect(score).to_have_text(during)

    app.main.get_by_role("button", name="Walk to the best fit from B").press("Enter")
    expect(figure(app, "likelihoodB")).to_have_text("0.1301699")
    expect(app.main.get_by_role("table", name="Newton's steps")).to_contain_text("halved")


def test_a_link_opens_a_lesson_on_a_sample_and_the_keyboard_moves_it(app):
    app.open("learn?lesson=line&sample=mortgage")
    app.type("down payment, typed", "4.9")
    app.type("income-to-loan ratio, typed", "20")
    app.main.get_by_label("down payment", exact=True).press("ArrowRight")
    python_has_answered(app)
    expect(figure(app, "line")).to_have_text("−0.257")
    expect(figure(app, "logistic")).to_have_text("0.0059")


def test_a_term_in_the_cutoff_explorer_links_to_its_lesson(app):
    app.open("cutoff?sample=mortgage")
    row = app.main.locator(".rates tr").filter(has_text="Sensitivity").first
    expect(row.get_by_role("link", name="From cutoff to ROC")).to_have_attribute("href", "learn?lesson=roc")


def test_a_table_whose_rows_are_named_by_buttons_is_downloaded_whole(app):
    app.open("learn?lesson=odds")
    app.main.get_by_role("table", name="Familiar values").hover()
    with app.page.expect_download() as saved:
        app.page.locator(".ll-saving button", has_text="CSV").click()
    lines = saved.value.path().read_text("utf-8-sig").splitlines()
    assert lines[:2] == ['"Probability","Odds","In words","Log-odds"', '"0.01","0.0101","1 to 99","-4.60"']


# Text that is small, that runs off the screen or out of its box, or that lies on other text.
FAULTS = """(lesson) => {
  const faults = [], texts = [], walker = document.createTreeWalker(lesson, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, node = text.parentElement, range = new Range();
    // A marker is dragged over the others, and the ledger scrolls.
    if (!text.data.trim() || !node.checkVisibility() || node.closest(".ledger")) continue;
    range.selectNode(text);
    const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
    if (size < 9) faults.push(`${size} px: ${text.data}`);
    const isCut = getComputedStyle(node).overflow === "hidden" && node.scrollWidth > node.clientWidth;
    if (isCut || text.data.endsWith("…")) faults.push(`cut: ${text.data}`);
    for (const box of node.closest(".marker") || text.data === "★" ? [] : range.getClientRects()) {
      if (box.left < 0 || box.right > innerWidth) faults.push(`off the screen: ${text.data}`);
      const shared = (one, low, high) => Math.min(one[high], box[high]) - Math.max(one[low], box[low]);
      for (const [other, at] of texts) {
        const meet = shared(at, "left", "right") > 1 && shared(at, "top", "bottom") > 5;
        if (meet && other !== text) faults.push(`${text.data} on ${other.data}`);
      }
      texts.push([text, box]);
    }
  }
  return faults;
}"""


def test_every_lesson_can_be_read_on_a_phone(app):
    app.open("learn?data=diabetes")
    app.page.set_viewport_size({"width": 390, "height": 800})
    faults = {}
    for data in ("diabetes", "example"):
        if data == "example":
            app.choose("Data", "The lesson's example")
        for lesson in LESSONS.values():
            app.main.get_by_role("radio", name=lesson.tab).click()
            expect(app.main.get_by_role("heading", name=lesson.title)).to_be_visible()
            app.settle()
            faults[data, lesson.name] = app.main.locator(".ll-lesson").evaluate(FAULTS)
        for scene in ("An interaction", "Separation"):
            app.click(scene)
            faults[data, scene] = app.main.locator(".ll-lesson").evaluate(FAULTS)
    for tab in app.main.get_by_role("radio").all():
        expect(tab).to_be_in_viewport(ratio=0.99)
    assert {where: found for where, found in faults.items() if found} == {}
