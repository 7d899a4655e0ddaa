from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.app import App, launch_chromium, new_context, running_app

# A test's page is too short-lived to repay optimising, and compiles the same scripts as the one before.
FRUGAL_FLAGS = [
    "--process-per-site",
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --single-threaded-gc --min-semi-space-size=64",
]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, *FRUGAL_FLAGS)


@pytest.fixture(scope="session")
def server():
    with running_app() as process:
        yield process


@pytest.fixture(scope="session")
def visit(browser, server):
    """Lends a browser profile that has the app's scripts compiled, and nothing else of an earlier user.

    No visit may make the page throw, or contact any other host.
    """
    spare_tabs = []  # each keeps a profile's renderer alive

    @contextmanager
    def as_new_user(kind):
        if not spare_tabs:
            spare_tabs.append(new_context(browser).new_page())
            spare_tabs[0].goto(f"{server.url}/_stcore/health")
        spare = spare_tabs.pop()
        context = spare.context
        yield (user := kind(browser, server.url, context))
        context.remove_listener("request", user.note_request)
        for page in set(context.pages) - {spare}:
            page.close()
        spare.evaluate("localStorage.clear()")
        context.clear_cookies()
        context.clear_permissions()
        spare_tabs.append(spare)
        assert user.script_errors == []
        assert [url for url in user.requests if not url.startswith((server.url, "blob:", "data:"))] == []

    return as_new_user


@pytest.fixture
def new_user(visit):
    """Makes users who have never opened the app, each in a browser of their own."""
    with ExitStack() as visits:
        yield lambda kind=App: visits.enter_context(visit(kind))


@pytest.fixture
def app(new_user):
    return new_user()
