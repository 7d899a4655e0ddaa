"""What tests do with a whole workspace."""

import io

from core.evaluate.assessment import assess
from core.workspace.storage.project import open_project, project_bytes


def assessed(workspace):
    return assess(workspace.table, workspace.active.spec, workspace.split)


def predictions(workspace):
    """The active model's probabilities for the rows of the file."""
    return assessed(workspace).model.predict(workspace.source).probability.to_numpy()


def reopened(workspace):
    return open_project(io.BytesIO(project_bytes(workspace)), "work.logitlab")
