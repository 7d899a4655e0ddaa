import numpy as np
from playwright.sync_api import expect
from pytest import approx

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

    app.main.get_by_role("button", name="Walk B to the best fit").press("Enter")
    expect(figure(app, "likelihoodB")).to_have_text("0.1301699")
    expect(app.main.get_by_role("table", name="Newton's steps")).to_contain_text("halved")


def test_a_link_opens_a_lesson_on_a_sample_and_the_keyboard_moves_it(app):
    app.open("learn?lesson=line&sample=mortgage")
    app.type("x1, typed", "4.9")
    app.type("x2, typed", "20")
    app.main.get_by_label("x1", exact=True).press("ArrowRight")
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
