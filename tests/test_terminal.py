"""The command line's progress, its encoding, and what a small fit loads."""

import io
import json
import os
import re
import subprocess
import sys
from threading import Event

import pytest

from core.errors import InputError
from logitlab.cli import analysis, progress, run
from tests.support import DATA, ROOT, simulated

EVENTUALLY = 30  # seconds


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_share = Event()

    def isatty(self):
        return True

    def write(self, text):
        if "40%" in text:
            self.shows_share.set()
        return super().write(text)

    @property
    def screen(self):
        line = ""
        for part in self.getvalue().split("\r"):
            line = part + line[len(part) :]
        return line.strip()


@pytest.fixture
def fit(tmp_path):
    simulated(0).head(30).to_csv(tmp_path / "rows.csv", index=False)
    return ["fit", str(tmp_path / "rows.csv"), "--formula", "y ~ a + b", "--json"]


@pytest.mark.parametrize("refused", [False, True])
def test_a_slow_fit_shows_its_progress_and_wipes_it(fit, monkeypatch, capsys, refused):
    terminal, assess = Terminal(), analysis.assess

    def slow(table, spec, split, report):
        report(0.4)
        assert terminal.shows_share.wait(EVENTUALLY)
        if refused:
            raise InputError("No.")
        return assess(table, spec, split)

    monkeypatch.setattr(analysis, "assess", slow)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", terminal)
    run(fit)
    assert re.search(r"\rFitting the model\.\.\. 40% \(\d+ s\)", terminal.getvalue())
    assert terminal.screen == ("logitlab: No." if refused else "")
    assert refused or json.loads(capsys.readouterr().out)["n"] == 30


def test_quick_work_shows_none(fit, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 3600)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert (run(fit), terminal.getvalue()) == (0, "")


def test_a_file_or_a_pipe_gets_none(fit, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    assert (run(fit), capsys.readouterr().err) == (0, "")


def test_a_small_fit_loads_no_library_that_it_does_not_use(fit):
    script = (
        "import atexit, sys; from logitlab.__main__ import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *fit], capture_output=True, text=True, check=True)
    unused = {
        *("streamlit", "matplotlib", "plotly.graph_objs._figure", "docx", "xlsxwriter", "pydantic"),
        *("sqlalchemy", "pyreadstat", "python_calamine", "rdata", "statsmodels.api", "sklearn.linear_model"),
    }
    assert unused & set(done.stderr.split()) == set()
    assert "statsmodels.discrete.discrete_model" in done.stderr.split()


def test_redirected_text_is_utf8_with_plain_hyphens():
    command = [sys.executable, "-m", "logitlab", "fit", DATA / "mortgage.csv", "--formula", "y ~ x1 + x2"]
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT / "src")}
    text = subprocess.check_output(command, env=legacy).decode("utf-8")
    assert "-9.367" in text
    assert "χ²" in text
    assert not {"−", "?"} & set(text)
