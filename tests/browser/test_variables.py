"""The grid of variables and a corrected cell, from the first keystroke to the finding."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import simulated

ROW = 35  # pixels
NAME, LABEL, LEVELS, MISSING = 60, 240, 500, 640  # how far across each of the grid's columns is


def click_cell(app, across, row):
    """The grid is a canvas. Rows count from 1."""
    grid = app.main.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    app.page.mouse.click(box["x"] + across, box["y"] + ROW * (row + 0.5))
    app.settle()


def type_in_cell(app, across, row, text, *, enter=True):
    for _ in range(3):  # one click chooses a cell, and another opens it
        if not app.page.locator(".gdg-input").count():
            click_cell(app, across, row)
    app.page.locator(".gdg-input").fill(text)
    if enter:
        app.page.keyboard.press("Enter")
        app.settle()


def paste(app, across, row, block):
    app.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.page.evaluate("text => navigator.clipboard.writeText(text)", block)
    click_cell(app, across, row)
    app.page.keyboard.press("ControlOrMeta+V")
    app.settle()


@pytest.fixture
def study(tmp_path):
    frame = simulated(1)[["y", "a", "g"]].assign(sex=np.resize([1, 2, 2, 1, 9], 200))
    frame.round(2).to_csv(path := tmp_path / "study.csv", index=False)
    return path


def test_label_mend_and_fit(app, study):

    app.open()
    app.upload(study)
    app.tab("Columns")
    type_in_cell(app, LEVELS, 1, "0 = recovery; 1 = relapse")
    type_in_cell(app, MISSING, 4, "nine")
    app.tab("Preview")  # the draft outlasts another tab, and a refusal
    app.tab("Columns")
    app.click("Apply changes")
    expect(app.main.get_by_role("alert")).to_contain_text("Nothing was changed. “sex”: It holds numbers")
    type_in_cell(app, MISSING, 4, "9")
    type_in_cell(app, NAME, 3, "ward")
    type_in_cell(app, LABEL, 2, "<b>dose</b>, mg", enter=False)
    app.page.get_by_role("button", name="Apply changes").dblclick()
    app.settle()
    expect(app.main).to_contain_text("Changed 4 columns.")
    expect(app.main).to_contain_text("y = 1 (relapse)")
    app.click("Undo")
    expect(app.main).not_to_contain_text("relapse")

    paste(app, LABEL, 1, "\tNumbers\t0 = recovery; 1 = relapse\r\n<b>dose</b>, mg\tNumbers\t\r\n")
    app.click("Apply changes")
    expect(app.main).to_contain_text("y = 1 (relapse)")
    app.tab("Preview")
    expect(app.main).to_contain_text("y = 1 (relapse)")  # though the Event box now has other words
    click_cell(app, 500, 2)
    expect(app.page.get_by_role("button", name="Correct the cell")).to_be_in_viewport()
    app.main.get_by_label("a", exact=True).fill("7.25")
    app.page.get_by_role("button", name="Correct the cell").dblclick()
    app.settle()
    expect(app.main).to_contain_text("y = 1 (relapse)")
    app.tab("Prepare")
    expect(app.main.locator("[class*=st-key-listed-step-]")).to_contain_text(["Correct “a” in row 2 from"])
    app.click("Fit a model")
    expect(app.main).to_contain_text("chance of relapse")
    expect(app.row("Coefficients", "<b>dose</b> (mg)").first).to_be_visible()
    app.go("Predict")
    expect(app.main.get_by_label("Move <b>dose</b>")).to_be_visible()
