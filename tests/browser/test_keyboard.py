"""The main job by key presses alone. The figures are R's, for `glm(y ~ x1)` and `glm(y ~ x1 + x2)`."""

from playwright.sync_api import expect

from tests.browser.controls import expect_first_matrix, slider
from tests.support import DATA

MOST_STOPS = 80

# Run after each Tab: whether the control that it left looks any different without the focus.
_NOTE_STOP = """(target) => {
  document.getAnimations().filter((one) => one instanceof CSSTransition).forEach((one) => one.finish());
  const look = (node, depth = 4) => {
    const { outlineStyle, boxShadow, borderColor } = getComputedStyle(node);
    const around = depth && node.parentElement ? look(node.parentElement, depth - 1) : "";
    return outlineStyle + boxShadow + borderColor + around;
  };
  const [left, before] = window.lastStop ?? [];
  const now = document.activeElement;
  window.lastStop = [now, look(now)];
  // A slider's ring is on its thumb, whose style a script cannot read.
  const judged = left?.isConnected && !left.matches("body, [type=range]");
  const sameBox = left?.closest(".stMultiSelect")?.contains(now);
  const unmarked = judged && !sameBox && look(left) === before;
  const { top, bottom } = now.getBoundingClientRect();
  const hidden = bottom < 0 || top > innerHeight;
  return { arrived: now === target, fault: unmarked ? left.outerHTML : hidden ? now.outerHTML : "" };
}"""

# As Streamlit does to a tab whose contents reach the browser later than its label.
_DISABLE_FOR_A_MOMENT = """async (tab) => {
  tab.removeAttribute("tabindex");
  while (document.activeElement === tab) await new Promise(requestAnimationFrame);
  tab.tabIndex = 0;
}"""


def tab_to(app, target, key="Tab"):
    """How many presses it takes. Each stop on the way must be in sight and show that it has the focus."""
    handle = target.element_handle()
    app.page.evaluate("window.lastStop = null")
    for presses in range(MOST_STOPS):
        stop = handle.evaluate(_NOTE_STOP)
        assert not (presses and stop["fault"]), f"the focus does not show on {stop['fault'][:300]}"
        if stop["arrived"]:
            return presses
        app.page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {target}")


def press(app, *keys):
    for key in keys:
        app.page.keyboard.press(key)
    app.settle()
    app.page.wait_for_function("document.activeElement !== document.body")


def go(app, title):
    name = app.page.get_by_text(title, exact=True)
    in_sidebar = app.sidebar.locator(":focus").count()
    tab_to(
        app,
        app.page.get_by_test_id("stSidebarNavLink").filter(has=name),
        "Tab" if in_sidebar else "Shift+Tab",
    )
    app.page.keyboard.press("Enter")
    expect(app.main.locator("h1")).to_have_text(title)
    press(app)


def button(app, name):
    return app.main.get_by_role("button", name=name).first


def add_first_predictor(app, formula):
    predictors = app.main.get_by_role("combobox", name="Predictors")
    tab_to(app, predictors)
    app.page.keyboard.press("ArrowDown")
    expect(app.page.get_by_role("option").first).to_be_visible()
    press(app, "Enter", "Escape")
    expect(app.main.get_by_role("textbox", name="Formula")).to_have_value(formula)
    expect(predictors).to_be_focused()


def test_from_a_file_to_a_report(app):
    app.page.on("filechooser", lambda chooser: chooser.set_files(DATA / "mortgage.csv"))
    app.open()
    tab_to(app, app.main.get_by_test_id("stFileUploaderDropzone").locator("button"))
    app.page.keyboard.press("Space")
    link = app.main.get_by_role("link", name="Choose predictors myself")
    expect(link).to_be_visible()
    press(app)
    tab_to(app, link)
    press(app, "Enter")
    expect(app.main).to_be_focused()

    add_first_predictor(app, "y ~ x1")
    tab_to(app, button(app, "Duplicate"), "Shift+Tab")
    press(app, "Enter", "Tab")
    add_first_predictor(app, "y ~ x1 + x2")
    tab_to(app, button(app, "Delete"), "Shift+Tab")
    press(app, "Enter")
    assert tab_to(app, button(app, "Delete")) == 1, "it is another model's now, so the focus waits beside it"
    tab_to(app, button(app, "Undo"), "Shift+Tab")
    press(app, "Enter")

    go(app, "Compare")
    expect(app.row("Models side by side", "AIC")).to_have_text(["38.79", "27.83"])

    go(app, "Cutoff")
    unfocused = slider(app).screenshot()
    tab_to(app, slider(app))
    assert slider(app).screenshot() != unfocused
    press(app, *["ArrowLeft"] * 60)
    expect_first_matrix(app, 7, 6, 1, 16)
    expect(slider(app)).to_be_focused()
    tab_to(app, button(app, "Pin"), "Shift+Tab")
    press(app, "Space")
    expect(slider(app)).to_be_focused()

    go(app, "ROC")
    expect(app.row("Area under the curves", "Model 2").nth(2)).to_have_text("0.914")
    tab_to(app, app.main.get_by_role("tab", name="Curves"))
    press(app, "ArrowRight", "Enter")
    expect(tab := app.main.get_by_role("tab", name="Calibration", selected=True)).to_be_focused()
    tab.evaluate(_DISABLE_FOR_A_MOMENT)
    expect(tab).to_be_focused()

    go(app, "Report")
    tab_to(app, button(app, "Download HTML"))
    with app.page.expect_download() as download:
        press(app, "Enter")
    assert "27.83" in download.value.path().read_text("utf-8")
    assert tab_to(app, button(app, "Download Word")) <= 2
