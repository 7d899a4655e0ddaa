"""Work survives a refresh, a killed server and a second tab, and reaches nobody else."""

import copy
import re
import socket
import socketserver
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from threading import Thread

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.app import PATIENCE_MS, App, free_port, running_app
from tests.support import DATA, ROOT


def name_box(app):
    return app.main.get_by_label("Name", exact=True)


def start_work(app, name):
    app.open("model?sample=mortgage")
    app.type("Name", name)


def refresh(app):
    app.page.reload()
    expect(app.main.locator("h1").first).to_be_visible()
    app.settle()


def another_tab(app):
    tab = copy.copy(app)
    tab.page = app.context.new_page()
    return tab


def expect_nothing_open(app):
    expect(app.main.locator("h1")).to_have_text("Logistic regression, without code")
    expect(app.main.get_by_role("button", name="Reopen")).to_have_count(0)


def test_a_refresh_comes_back_to_the_page_and_a_sample_destroys_nothing(app):
    start_work(app, "Mine")
    app.click("Delete")
    app.click("Undo")
    refresh(app)
    assert app.page.url == f"{app.url}/model"
    expect(name_box(app)).to_have_value("Mine")
    app.open("?sample=diabetes")
    app.open("?sample=mortgage")
    app.tab("Open other data")
    expect(app.main.get_by_role("button", name="Reopen")).to_have_count(1)
    app.click("Reopen")
    app.go("Model")
    expect(name_box(app)).to_have_value("Mine")
    token = app.page.evaluate("localStorage.getItem('logitlab token')")
    assert len(token) == 64
    assert not [url for url in app.requests if token in url]


def test_two_tabs_never_overwrite_each_other(app):
    start_work(app, "Start")
    second = another_tab(app)
    second.open("model")
    expect(name_box(second)).to_have_value("Start")
    second.type("Name", "Second")
    app.type("Name", "First")
    for tab, name in ((second, "Second"), (app, "First")):
        refresh(tab)
        expect(name_box(tab)).to_have_value(name)


def test_two_users_see_nothing_of_each_other_and_one_forgets(app, new_user):
    start_work(app, "Mine")
    other = new_user()
    other.open()
    expect_nothing_open(other)
    start_work(other, "Theirs")
    second = another_tab(other)
    second.open()
    other.go("Data")
    other.tab("Save the project")
    other.click("Finish and forget")
    other.page.get_by_role("button", name="Delete all my work").dblclick()
    other.settle()
    expect_nothing_open(other)
    expect_nothing_open(second)
    refresh(other)
    expect_nothing_open(other)
    refresh(app)
    expect(name_box(app)).to_have_value("Mine")


def test_a_killed_server_and_a_closed_browser_lose_nothing(browser, work_folder):
    with running_app(port=(port := free_port())) as server:
        user = App(browser, server.url)
        start_work(user, "Mine")
        user.click("Duplicate")
        user.click("Delete")
    with running_app(port=port):
        expect(user.page.get_by_role("button", name="Undo")).to_have_count(0)  # a new session has drawn
        expect(name_box(user)).to_be_visible()
        user.settle()
        expect(user.sidebar).to_contain_text("Mortgage")
        user.type("Name", "Still mine")
        stored = user.context.storage_state()
        user.context.close()
        user = App(browser, server.url, storage_state=stored)
        user.open("model")
        expect(name_box(user)).to_have_value("Still mine")
        user.context.close()


def test_a_browser_that_stores_nothing_still_works(app):
    app.page.add_init_script(
        "Storage.prototype.setItem = () => { throw new DOMException('blocked', 'SecurityError'); }"
    )
    app.open("?sample=mortgage")
    app.tab("Save the project")
    expect(app.main).to_contain_text("lets Logit Lab store nothing")


@pytest.mark.parametrize("contents", ["With the data", "Without the data"])
def test_a_downloaded_project_predicts_the_same_elsewhere(app, new_user, tmp_path, contents):
    def answer_for_a_case(user):
        for name in ("down payment", "income-to-loan ratio"):
            user.type(name, "42.5")
        return user.main.locator(".ll-answer").first.inner_text()

    app.open("predict?sample=mortgage")
    answer = answer_for_a_case(app)
    app.go("Data")
    app.tab("Save the project")
    app.main.get_by_text(contents, exact=True).click()
    app.settle()
    with app.page.expect_download() as download:
        app.click("Download the project")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    other = new_user()
    other.open()
    other.upload(path)
    other.go("Predict")
    refresh(other)
    assert answer_for_a_case(other) == answer


def test_the_launchers_file_reaches_only_who_holds_the_link(browser, work_folder):
    with running_app(DATA / "mortgage.csv", stdout=subprocess.PIPE) as server:
        link = next(filter(None, (re.search(rb"http\S+", line) for line in server.stdout)))[0].decode()
        owner, visitor = App(browser, server.url), App(browser, server.url)
        visitor.open()
        expect_nothing_open(visitor)
        owner.open(path := link.removeprefix(f"{server.url}/"))
        assert "open=" not in owner.page.url
        owner.page.wait_for_function("sessionStorage.length > 0 && document.cookie.includes('has_work')")
        refresh(owner)
        expect(owner.sidebar).to_contain_text("mortgage.csv")
        visitor.open(path)
        expect(visitor.main).to_contain_text("works only once")
        expect_nothing_open(visitor)
        owner.context.close()
        visitor.context.close()


# Runs the app, and says when the first workspace that it opens has been freed.
WATCHED_APP = """
import weakref
from logitlab.__main__ import main
from ui.runtime import state
open_workspace = state.open_workspace
def watched(workspace, **options):
    weakref.finalize(workspace.source, open, {freed!r}, "w")
    open_workspace(workspace, **options)
state.open_workspace = watched
main()
"""


def test_the_last_visitors_memory_is_given_back(browser, tmp_path):
    command = [sys.executable, "-c", WATCHED_APP.format(freed=str(freed := tmp_path / "freed"))]
    flags = "--server.disconnectedSessionTTL", "1"
    with running_app(*flags, command=command, cwd=ROOT, env={"PYTHONPATH": str(ROOT / "src")}) as server:
        user = App(browser, server.url)
        user.open("?sample=mortgage")
        assert not freed.exists()
        user.context.close()
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not freed.exists() and time.monotonic() < deadline:
            time.sleep(0.5)
        assert freed.exists()


def test_another_sheet_offers_to_resume_the_work(app, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        for name, rows in (("First", 30), ("Second", 25)):
            pd.read_csv(DATA / "mortgage.csv").head(rows).to_excel(book, sheet_name=name, index=False)
    app.open()
    app.upload(path)
    app.go("Model")
    app.type("Formula", "y ~ x1")
    app.go("Data")
    app.choose("Sheet", "Second")
    expect(app.main).to_contain_text("You have earlier work on book.xlsx: sheet First, 30 rows")
    app.click("Resume it")
    app.go("Model")
    expect(app.main.get_by_label("Formula", exact=True)).to_have_value("y ~ x1")


@contextmanager
def proxy_to(port):
    """On loopback, and passing every byte as it is: it adds no header to give itself away."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def relay(client, *_):
        with socket.create_connection(("127.0.0.1", port)) as app:
            Thread(target=pump, args=(client, app), daemon=True).start()
            pump(app, client)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def test_a_closed_private_windows_work_is_deleted_by_the_local_user_alone(browser, work_folder):
    left = "Work left by other browsers"

    def visit(url):
        user = App(browser, url)
        user.open()
        return user

    with running_app("--server.allowedHosts", "127.0.0.1", "--server.allowedHosts", "stats.test") as served:
        start_work(private := App(browser, served.url), "Secret")
        private.context.close()
        expect((visitor := visit(served.url)).main).not_to_contain_text(left)
        visitor.context.close()
    with running_app(port=(port := free_port())) as server, proxy_to(port) as proxied:
        expect((visitor := visit(proxied)).main).not_to_contain_text(left)
        visitor.context.close()
        local = visit(server.url)
        local.main.get_by_text(left).click()
        shown = local.main.get_by_test_id("stExpander").filter(has_text=left)
        expect(shown).to_contain_text("1 piece of work")
        expect(shown).not_to_contain_text(re.compile("mortgage|Secret|30 rows", re.IGNORECASE))
        local.click("Delete")
        local.page.get_by_role("button", name="Delete it for good").dblclick()
        local.settle()
        expect(local.main).not_to_contain_text(left)
        local.context.close()
    assert list(work_folder.glob("[!.]*")) == []  # the hidden files are how a second start finds the app


# Runs the app, and notes each file that it opens for writing.
AUDITED_APP = """
import os, sys
from logitlab.__main__ import main
log = open({log!r}, "w", buffering=1)
def note(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and arguments[0] != os.devnull:
        print(arguments[0], file=log)
sys.addaudithook(note)
main()
"""


def test_without_saving_a_large_upload_never_touches_the_disk(browser, tmp_path):
    (large := tmp_path / "large.csv").write_text("y,x\n" + "0,1.25\n1,2.75\n" * 200_000)
    command = [sys.executable, "-B", "-c", AUDITED_APP.format(log=str(log := tmp_path / "log"))]
    with running_app("--no-saving", command=command, env={"PYTHONPATH": str(ROOT / "src")}) as server:
        user = App(browser, server.url)
        user.open()
        before = log.read_text()
        user.upload(large)
        expect(user.sidebar).to_contain_text("400,000")
        user.context.close()
    assert log.read_text() == before
