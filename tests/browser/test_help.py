"""Help, opened from the app."""

import sys

from playwright.sync_api import expect

from tests.browser.app import App, running_app
from tests.support import ROOT
from ui.help import manual


def follow(app, link="Help"):
    with app.context.expect_page() as opened:
        app.main.get_by_role("link", name=link, exact=True).press("Enter")
    opened.value.wait_for_load_state()
    return opened.value


def test_help_opens_beside_the_work_in_its_theme_and_fits_a_phone(app):
    app.open("model?sample=mortgage")
    app.page.get_by_test_id("stMainMenu").click()
    app.page.get_by_text("Dark").click()
    app.page.keyboard.press("Escape")
    app.main.get_by_role("textbox", name="Name").fill("Unfinished")
    reader = follow(app)
    assert reader.url == f"{app.url}/help/models"
    assert reader.evaluate("getComputedStyle(document.body).colorScheme") == "dark"
    expect(app.sidebar.get_by_role("combobox")).to_have_value("Unfinished")

    reader.get_by_role("navigation", name="Contents").get_by_role("link", name="Cutoff", exact=True).click()
    expect(reader).to_have_url(f"{app.url}/help/cutoff")
    reader.set_viewport_size({"width": 390, "height": 800})
    for name in manual.pages():
        reader.goto(f"{app.url}/help/{name}")
        assert reader.evaluate("document.documentElement.scrollWidth") <= 390, name
        assert reader.evaluate("[...document.images].every((image) => image.naturalWidth)"), name


def test_streamlit_serves_the_manual_and_no_other_file_under_a_base_path(browser):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.baseUrlPath", "tools/lab"]
    with running_app(command=command, cwd=ROOT, base="/tools/lab") as server:
        user = App(browser, server.url)
        user.page.goto(server.url)  # with no slash at the end
        assert follow(user).url == f"{server.url}/help/files"
        expect(follow(user, "Or follow a walk-through").locator("h2").first).to_have_text("Walk-throughs")
        get = user.context.request.get
        assert get(f"{server.url}/help").url == f"{server.url}/help/"
        for name in ("app.py", "..%2Fapp.py", "..%2FREADME", "%2E%2E%2Fdata%2Fcredit.csv", "page.html"):
            assert get(f"{server.url}/help/{name}").status in (400, 404), name
        user.context.close()
