"""What the terminal says, and that starting the app again reaches the one that is running."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import InputError
from core.workspace.storage.store import SAVING_VARIABLE
from logitlab.instance import Instance
from tests.browser.app import free_port
from tests.support import DATA, ROOT


def test_of_two_starts_at_once_one_is_the_app_and_answers_the_other(work_folder):
    def start(name):
        instance = Instance([])
        if (answer := instance.hand_over(name)) is None:
            time.sleep(0.3)  # the other must wait for a first app that is not listening yet
            instance.answer_with(lambda asker: f"{name} answers {asker}")
        return instance, answer

    with ThreadPoolExecutor() as pool:
        started = list(pool.map(start, "ab"))
    assert [answer for _, answer in started] in ([None, "a answers b"], ["b answers a", None])


def test_other_settings_get_an_app_of_their_own(work_folder, monkeypatch):
    first = Instance([])
    assert first.hand_over(None) is None
    first.answer_with(lambda _: "running")
    assert Instance([]).hand_over(None) == "running"
    assert Instance(["--server.port", "9000"]).hand_over(None) is None
    monkeypatch.setenv("LOGITLAB_QUOTA", "5")
    assert Instance([]).hand_over(None) is None


def test_a_failed_request_is_the_callers_and_the_app_goes_on_answering(work_folder):
    def respond(request):
        if request == "bad file":
            raise InputError("No such sheet.")
        return str(1 / request)

    first = Instance([])
    first.hand_over(None)
    first.answer_with(respond)
    with pytest.raises(InputError, match="No such sheet"):
        Instance([]).hand_over("bad file")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        Instance([]).hand_over(0)
    assert Instance([]).hand_over(4) == "0.25"


def test_without_saving_nothing_is_written(work_folder, monkeypatch):
    monkeypatch.setenv(SAVING_VARIABLE, "off")
    instance = Instance([])
    assert instance.hand_over(None) is None
    instance.answer_with(str)
    assert not work_folder.exists()


def test_a_work_folder_that_cannot_be_made_does_not_stop_the_start(work_folder):
    work_folder.write_text("a file in its place")
    assert Instance([]).hand_over(None) is None


# The command, with a browser that only says what it was asked to open.
COMMAND = """
import webbrowser
from logitlab.__main__ import main
webbrowser.open = lambda url: open("opened", "a").write(url + "\\n")
main()
"""


def test_the_command_says_where_it_is_and_a_second_start_reopens_it(work_folder, tmp_path):
    address = f"http://127.0.0.1:{(port := free_port())}"
    flags = ["--server.port", str(port), "--server.headless", "false"]
    how = {
        "env": os.environ | {"PYTHONPATH": str(ROOT / "src")},
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "encoding": "utf-8",
    }

    def start(*arguments, cwd=tmp_path):
        return subprocess.Popen([sys.executable, "-c", COMMAND, *arguments, *flags], cwd=cwd, **how)

    def lines_of(process, count):
        return [process.stdout.readline().strip() for _ in range(count)]

    greeting = ["", f"Logit Lab is running at {address}", "", f"Work is saved in {work_folder}"]
    greeting += ["To stop it, close this window or press Ctrl+C.", ""]
    app = start()
    try:
        assert lines_of(app, 6) == greeting
        again = start()
        assert f"already running at {address}" in again.communicate()[0] and again.returncode == 0
        said = start("mortgage.csv", cwd=DATA).communicate()[0]
        link = re.search(rf"{address}/\?open=\S+", said)[0]
        for _ in range(600):
            if len(opened := (tmp_path / "opened").read_text().split()) == 3:
                break
            time.sleep(0.05)
        first, second, page = opened
        assert first == second == address
        assert page.startswith("file:") and link.partition("=")[2] not in page
    finally:
        app.kill()
    assert app.communicate()[0] == ""

    # A kill leaves nothing that stands in the way.
    app = start()
    try:
        assert lines_of(app, 6) == greeting
    finally:
        app.kill()
        app.communicate()
