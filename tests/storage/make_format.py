"""Writes the project files of a new format: `python -m tests.storage.make_format`.

Those of a format that has been released are never made again.
"""

from core.storage.project import project_bytes
from core.storage.records import FORMAT
from core.storage.sealing import without_data
from tests.storage.everything import clinic
from tests.support import DATA

if __name__ == "__main__":
    workspace = clinic()
    (DATA / f"format-{FORMAT}.logitlab").write_bytes(project_bytes(workspace))
    (DATA / f"format-{FORMAT}-models.logitlab").write_bytes(project_bytes(without_data(workspace)[0]))
