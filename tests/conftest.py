import gc
import json

import pytest

from core.workspace.storage.store import FOLDER_VARIABLE, SAVING_VARIABLE
from logitlab.cli import run


def pytest_configure():
    gc.set_threshold(50_000)  # at the usual 700, searching the libraries' objects slows every test


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def logitlab(capsys):
    """Runs the command line in this process and gives its JSON, or its refusal as a string."""

    def call(*arguments):
        status = run([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return call


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_work_folder(tmp_path_factory):
    """For the servers that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("work")))
        patch.delenv(SAVING_VARIABLE, raising=False)
        yield


@pytest.fixture
def work_folder(tmp_path, monkeypatch):
    """An empty place for saved work, for this test alone."""
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "work"))
    return tmp_path / "work"
