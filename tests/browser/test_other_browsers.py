"""The main job in Firefox and in WebKit. The figures are R's, for `glm(y ~ x1)` and `glm(y ~ x1 + x2)`."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.controls import THUMB_PIXELS
from tests.browser.other_browsers import Window, firefox, webkit
from tests.support import DATA

SLIDER = "input[type=range][aria-label=Cutoff]"


def add_predictor(window, name):
    box = window.find("input[aria-label=Predictors]")
    box.click()
    box.send_keys(name)
    window.click("[role=option]", name)
    ActionChains(window.driver).send_keys(Keys.ESCAPE).perform()


def expect_matrix(window, *counts):
    window.until(lambda: window.texts("[data-cell]")[:4] == list(map(str, counts)))


def hold_slider_at(window, start, end):
    slider = window.find(SLIDER)
    travel = slider.rect["width"] - THUMB_PIXELS
    drag = ActionChains(window.driver, duration=30)
    drag.move_to_element_with_offset(slider, round((start - 0.5) * travel), 0).click_and_hold()
    for place in ((start + end) / 2, end):
        drag.move_to_element_with_offset(slider, round((place - 0.5) * travel), 0)
    drag.perform()


def downloaded(window, folder, pattern):
    return window.until(lambda: next((one for one in folder.rglob(pattern) if one.stat().st_size), None))


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # which Selenium itself does
@pytest.mark.parametrize("launch", [firefox, webkit])
def test_from_a_file_to_a_report_and_back_after_a_refresh(launch, server, tmp_path):
    with launch(tmp_path) as driver:
        window = Window(driver, server.url)
        window.open()
        window.find("input[type=file]").send_keys(str(DATA / "mortgage.csv"))
        window.click(".stPageLink a", "Choose predictors myself")
        add_predictor(window, "x1")
        window.find("input[aria-label=Name]").send_keys(" alone")  # and no Enter
        window.click(".stButton button", "Duplicate")
        window.find("input[aria-label=Name][value='Model 2']")
        add_predictor(window, "x2")

        window.go("Compare")
        assert window.row("Models side by side", "AIC") == ["38.79", "27.83"]
        assert "Model 1 alone" in window.texts("thead th")

        window.go("Cutoff")
        expect_matrix(window, 11, 2, 2, 15)
        hold_slider_at(window, 0.5, 0.2)
        expect_matrix(window, 7, 6, 1, 16)
        ActionChains(driver).release().perform()

        window.go("ROC")
        assert "0.914" in window.row("Area under the curves", "Model 2")
        window.find(".js-plotly-plot .js-line")

        window.go("Report")
        window.click(".stMain button", "Download HTML")
        assert "27.83" in downloaded(window, tmp_path, "*.html").read_text("utf-8")

        driver.refresh()
        window.find("[data-testid=stSidebar] dd", "mortgage")
        window.go("Cutoff")
        expect_matrix(window, 7, 6, 1, 16)
