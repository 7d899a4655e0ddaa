"""Training rows, later batches, and the files that `predict` takes."""

from core.model.specifying import specify
from core.table.reading import read_bytes
from core.workspace.storage.project import project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.support import simulated

OLD, NEW = simulated(1, 600), simulated(2, 300)
MOVED = NEW.assign(a=NEW.a + 1)


def saved(tmp_path, frame, formula, *steps, data=False, **options):
    workspace = Workspace(read_bytes(frame.to_csv(index=False).encode(), "old.csv"), steps, outcome="y")
    workspace = workspace.add_model(specify(workspace.table, formula, **options)[0], "Model")
    path = tmp_path / "work.logitlab"
    path.write_bytes(project_bytes(workspace if data else without_data(workspace)[0]))
    return path


def written(tmp_path, frame):
    frame.to_csv(path := tmp_path / "new.csv", index=False)
    return path
