"""The cutoff explorer."""

import re

import numpy as np
from playwright.sync_api import expect
from scipy.special import expit

from tests.browser.controls import expect_first_matrix, point_at, slider
from tests.support import DATA, table


def test_from_an_upload_to_matrices_that_move_while_the_mouse_is_down(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    app.open()
    app.upload(DATA / "mortgage.csv")
    app.click("Choose predictors myself", "link")
    app.choose("Predictors", "x1", "x2")
    expect(app.main.get_by_role("textbox", name="Formula")).to_have_value("y ~ x1 + x2")
    expect(app.main).to_contain_text("27.83")
    app.go("Cutoff")
    expect_first_matrix(app, 11, 2, 2, 15)
    dot = app.page.locator(".roc circle").last
    line = app.page.locator(".histogram .line")
    before = dot.get_attribute("cx"), len(sent)
    app.page.mouse.move(*point_at(app, 0.5))
    app.page.mouse.down()
    app.page.mouse.move(*point_at(app, 0.2), steps=12)
    expect_first_matrix(app, 7, 6, 1, 16)
    expect(app.page.locator("[data-rate=accuracy]").first).to_have_text("76.7%")
    assert dot.get_attribute("cx") != before[0]
    assert abs(line.bounding_box()["x"] + 1 - point_at(app, 0.2)[0]) < 1
    assert len(sent) == before[1], "dragging must not talk to the server"
    app.page.mouse.up()
    app.go("Model")
    expect(app.main.locator(".ll-tiles")).to_contain_text("fitted rows 76.7%")


def test_the_counts_equal_a_plain_count_at_every_step(app):
    app.open("cutoff?sample=diabetes")
    shown = slider(app).evaluate(
        """slider => {
          const steps = [];
          for (slider.value = 0; ; slider.stepUp()) {
            slider.dispatchEvent(new Event('input'));
            const cells = [...document.querySelectorAll('[data-cell]')].slice(0, 8);
            steps.push([slider.valueAsNumber, cells.map(cell => Number(cell.textContent))]);
            if (slider.value === slider.max) return steps;
          }
        }"""
    )
    frame = table("diabetes").frame
    # R's coefficients for all eight predictors.
    slopes = [
        0.114214880032,
        0.0328007665815,
        -0.0113589977673,
        -0.0100997819307,
        -0.000484462131488,
        0.108084804818,
        1.55929736488,
        0.0312124842322,
    ]
    probability = expit(-9.51663306026 + frame.iloc[:, :8] @ np.array(slopes))
    assert len(shown) > 100
    for cutoff, counts in shown:
        assert counts == [
            ((frame.Split == rows) & (frame.Outcome == actual) & ((probability >= cutoff) == called)).sum()
            for rows in ("train", "test")
            for actual in (0, 1)
            for called in (False, True)
        ], cutoff


def test_it_opens_on_the_active_model_and_four_fit_on_a_laptop_screen(app):
    app.open("cutoff?sample=diabetes")
    expect(app.page.locator("[data-cell=tp]")).to_have_count(2)
    expect(app.page.get_by_role("table", name="Rules")).to_be_hidden()
    expect(app.page.get_by_role("tab", name="All measures")).to_have_count(0)
    assert not re.search("alarm|miss|catch|caught|flag|clear", app.main.inner_text(), re.IGNORECASE)
    active = app.page.locator("[data-cell]").all_inner_texts()
    app.click("Show the 3 other models")
    app.go("ROC")
    app.go("Cutoff")
    assert app.page.locator("[data-cell]").all_inner_texts()[:8] == active
    expect(app.page.locator("[data-cell=tp]")).to_have_count(8)
    for part in [slider(app), app.page.locator(".roc"), *app.page.locator(".card").all()]:
        expect(part).to_be_in_viewport(ratio=1)


def test_a_typed_cutoff_is_exact_and_can_be_pinned_beside_another(app):
    app.open("cutoff?sample=mortgage")
    app.type("Exact value", "0.0001")
    expect_first_matrix(app, 0, 13, 0, 17)
    app.click("Pin")
    app.type("Exact value", "0.2")
    expect_first_matrix(app, 7, 6, 1, 16)
    app.type("Exact value", "7")
    expect(app.main).to_contain_text("Type a number from 0 to 1")
    app.go("ROC")
    app.go("Cutoff")
    expect_first_matrix(app, 7, 6, 1, 16)
    pinned = app.page.locator(".card.pinned")
    expect(pinned).to_contain_text("0.0001")
    assert pinned.locator("[data-cell]").all_inner_texts()[:4] == ["0", "13", "0", "17"]


def test_no_arrow_key_press_is_lost(app):
    app.open("cutoff?sample=mortgage")
    presses = round(0.1 / float(slider(app).get_attribute("step")))
    for _ in range(presses):
        slider(app).press("ArrowLeft", delay=20)
    app.settle()
    expect(slider(app)).to_have_value("0.4")
    expect(app.sidebar.locator("dd").last).to_have_text("0.4")
