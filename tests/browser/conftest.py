import pytest
from playwright.sync_api import sync_playwright

from tests.browser.app import App, launch_chromium, running_app


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def server():
    with running_app() as process:
        yield process


@pytest.fixture
def app(browser, server):
    """A new user. No test may make the page throw, or contact any other host."""
    user = App(browser, server.url)
    yield user
    user.context.close()
    assert user.script_errors == []
    assert [url for url in user.requests if not url.startswith((server.url, "blob:", "data:"))] == []
