import pytest

from core.workspace.storage.project import project_bytes


@pytest.fixture
def saved(tmp_path):
    def save(workspace):
        (path := tmp_path / "work.logitlab").write_bytes(project_bytes(workspace))
        return path

    return save
