"""Starts the app and drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager

from playwright.sync_api import expect

from core.workspace.storage.store import FOLDER_VARIABLE
from tests.support import ROOT

PATIENCE_MS = int(os.environ.get("LOGITLAB_TEST_PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS)

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]

# Streamlit looks idle from when it sends an edit until the server takes it up.
WATCH_SOCKET = """{
  const { send } = WebSocket.prototype;
  const answered = () => (window.unanswered = false);
  WebSocket.prototype.send = function (message) {
    window.unanswered = true;
    for (const type of ["message", "close"]) this.addEventListener(type, answered);
    send.call(this, message);
  };
}"""

# Asked every 50 ms. It counts the times, not the seconds, since a starved browser does nothing in those.
HAS_SETTLED = """() => {
  const busy = '[data-testid=stSkeleton], .ll-progress, [data-stale=true], [data-click-held]';
  const idle = !window.unanswered && !document.querySelector(busy)
    && document.querySelector('[data-test-script-state=notRunning]');
  window.timesIdle = idle ? (window.timesIdle ?? 0) + 1 : 0;
  return window.timesIdle > 6;
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(*arguments, command=None, port=None, cwd=None, env=None, stdout=None, base=""):
    """Yields the server's process, with its address as `.url`."""
    port = port or free_port()
    environment = os.environ | ({} if command else {"PYTHONPATH": str(ROOT / "src")}) | (env or {})
    scratch = tempfile.TemporaryDirectory()
    environment.setdefault(FOLDER_VARIABLE, scratch.name)  # never the real data folder
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen(
        [*(command or [sys.executable, "-m", "logitlab"]), *arguments, *flags],
        env=environment,
        cwd=cwd,
        stdout=stdout,
    )
    process.url = f"http://127.0.0.1:{port}{base}"
    try:
        _wait_until_healthy(process)
        yield process
    finally:
        process.kill()
        process.wait()
        scratch.cleanup()


def _wait_until_healthy(process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 2 * PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{process.url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            time.sleep(0.03)
    raise AssertionError("the server did not start")


def launch_chromium(playwright, *flags):
    found = next(
        filter(
            None,
            map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")),
        ),
        None,
    )
    return playwright.chromium.launch(executable_path=found, args=[*QUIET_FLAGS, *flags])


def new_context(browser, **options):
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(WATCH_SOCKET)
    return context


class App:
    """One user's browser window. Each action waits until the page has answered."""

    def __init__(self, browser, url, context=None, **options):
        self.url = url
        self.context = context or new_context(browser, **options)
        self.requests, self.script_errors = [], []
        self.context.on("request", self.note_request)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))

    def note_request(self, request):
        self.requests.append(request.url)

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    @property
    def sidebar(self):
        return self.page.get_by_test_id("stSidebar")

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        expect(self.main.locator("h1").first).to_be_visible()
        self.settle()

    def settle(self):
        """Waits until the script has been idle, with no job or placeholder showing, for a moment."""
        self.page.evaluate("window.timesIdle = 0")
        self.page.wait_for_function(HAS_SETTLED, polling=50)
        assert self.page.get_by_test_id("stException").count() == 0, "the page shows an exception"

    def go(self, title):
        self.page.get_by_test_id("stSidebarNavLink").filter(
            has=self.page.get_by_text(title, exact=True)
        ).click()
        self.page.wait_for_function("title => document.title.startsWith(title)", arg=title)
        self.settle()

    def upload(self, path):
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.main.locator("input[type=file]").first.set_input_files(path)
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def tab(self, name):
        self.click(name, "tab")

    def unfold(self, label):
        self.main.locator("summary").filter(has_text=label).first.click()
        self.settle()

    def choose(self, label, *options):
        """Picks from a select box or a multiselect."""
        for option in options:
            box = self.page.get_by_role("combobox", name=label).first
            box.click()
            box.fill(option)  # a long list only draws the options in sight
            self.page.get_by_role("option").filter(has_text=option).first.click()
            if self.page.locator("[role=listbox][aria-multiselectable=true]").count():
                self.page.keyboard.press("Escape")
            self.settle()

    def type(self, label, text):
        box = self.main.get_by_label(label, exact=True).and_(self.page.locator("input")).first
        box.fill(text)
        box.press("Enter")
        self.settle()

    def row(self, sheet, name):
        """The texts in one row of a table, after the row's name."""
        rows = self.main.get_by_role("table", name=sheet, exact=True).locator("tr")
        return rows.filter(has=self.page.get_by_role("rowheader", name=name, exact=True)).first.locator("td")

    def screenshot(self, path, height=None):
        """Streamlit scrolls inside the window, so a long page needs a tall one."""
        size = self.page.viewport_size
        if height:
            self.page.set_viewport_size({"width": size["width"], "height": height})
            self.settle()
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
