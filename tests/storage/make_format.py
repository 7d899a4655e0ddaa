"""Writes the project files of a new format: `python -m tests.storage.make_format`.

Those of a format that has been released are never made again.
"""

from core.workspace.storage.migrations import FORMAT
from core.workspace.storage.project import project_bytes
from core.workspace.storage.strip_data import without_data
from tests.storage.everything import clinic
from tests.support import DATA

if __name__ == "__main__":
    workspace = clinic()
    (DATA / f"format-{FORMAT}.logitlab").write_bytes(project_bytes(workspace))
    (DATA / f"format-{FORMAT}-models.logitlab").write_bytes(project_bytes(without_data(workspace)[0]))
