"""The double-clicked files, on a stand-in for the project that needs no download."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import ROOT

LAUNCHER = "run.cmd" if os.name == "nt" else "run.command"
PYPROJECT = """
[build-system]
requires = []
build-backend = "hatchling.build"
[project]
name = "logitlab"
version = "0"
[tool.hatch.build.targets.wheel]
dev-mode-dirs = ["src"]
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Études de Łódź (2)"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "requirements.txt").write_text("pip\n")
    (package := folder / "src" / "logitlab").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text(
        "import sys; print('started', sys.argv[1:]); sys.exit(len(sys.argv) - 1)"
    )
    return folder


def start(folder, *arguments, **variables):
    return subprocess.Popen(
        [folder / "scripts" / LAUNCHER, *arguments],
        cwd=folder.parent,
        env=os.environ | {"PYTHONPATH": "", "PIP_NO_INDEX": "1"} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def outcome(process):
    return process.communicate()[0], process.returncode


def test_it_sets_up_once_and_goes_on_working_when_the_folder_moves(folder, tmp_path):
    for name in ("hatchling", "packaging", "pathspec", "pluggy", "tomlkit", "trove_classifiers"):
        shutil.copytree(Path(find_spec(name).origin).parent, tmp_path / "builder" / name)
    # pip reads that 0 as "do not isolate".
    builder = {"PYTHONPATH": str(tmp_path / "builder"), "PIP_NO_BUILD_ISOLATION": "0"}

    (folder / "requirements.txt").write_text("absent-library==1\n")
    said, status = outcome(start(folder, **builder))
    assert status == 1 and "absent-library" in said and "Check the internet connection" in said
    assert "started" not in said and "Traceback" not in said

    (folder / "requirements.txt").write_text("pip\n")
    twice = [outcome(process) for process in [start(folder, **builder), start(folder, **builder)]]
    assert [(said.splitlines()[-1], status) for said, status in twice] == [("started []", 0)] * 2
    assert sum("The libraries are installed" in said for said, _ in twice) == 1

    (tmp_path / "logitlab.py").write_text("print('a file of the user')")
    moved = folder.rename(tmp_path / "moved")
    (link,) = moved.glob(".venv/**/site-packages/*logitlab*.pth")
    assert (link.parent / link.read_text()).samefile(moved / "src")
    link.unlink()  # as Python sees it once iCloud has hidden it
    assert outcome(start(moved, "fit", "a.csv")) == ("started ['fit', 'a.csv']\n", 2)


@pytest.mark.skipif(os.name == "nt", reason="it makes a PATH of links")
def test_it_says_what_to_do_without_a_python_that_suits(folder, tmp_path):
    (programs := tmp_path / "bin").mkdir()
    for name in ("bash", "cat", "dirname", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    advice = (ROOT / "scripts" / "get-python.txt").read_text()
    assert outcome(start(folder, PATH=str(programs))) == (advice, 1)

    (programs / "python3").symlink_to(sys.executable)
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.version_info, sys.version = (3, 9, 6), '3.9.6'"
    )
    said, status = outcome(start(folder, PATH=str(programs), PYTHONPATH=str(tmp_path)))
    assert status == 1 and "has Python 3.9.6" in said and advice in said
    assert not (folder / ".venv").exists()
