"""What one click does about a finding. Each is a value that gives a changed workspace."""

from dataclasses import dataclass, replace
from functools import reduce

from ..errors import listed
from ..model.editing import with_predictors
from ..prepare.steps import Preparation
from ..workspace.edits import add_step
from ..workspace.workspace import Workspace


@dataclass(frozen=True)
class AddSteps:
    label: str
    steps: tuple[Preparation, ...]

    def apply(self, workspace: Workspace) -> Workspace:
        return reduce(add_step, self.steps, workspace)


@dataclass(frozen=True)
class LeaveOut:
    """If the active model uses the columns, a new one without them takes its turn."""

    label: str
    columns: tuple[str, ...]

    def apply(self, workspace: Workspace) -> Workspace:
        changed = replace(workspace, left_out=tuple(dict.fromkeys((*workspace.left_out, *self.columns))))
        model = workspace.active
        if model is None or not (used := [name for name in model.spec.predictors if name in self.columns]):
            return changed
        spec = with_predictors(model.spec, [name for name in model.spec.predictors if name not in used])
        return changed.add_model(spec, f"Without {listed(used, 3)}")


@dataclass(frozen=True)
class UseGroups:
    label: str
    column: str

    @classmethod
    def of(cls, column: str) -> "UseGroups":
        return cls(f"Cluster by {column}", column)

    def apply(self, workspace: Workspace) -> Workspace:
        return workspace.with_cluster(self.column)


@dataclass(frozen=True)
class UseCutoff:
    label: str
    cutoff: float

    def apply(self, workspace: Workspace) -> Workspace:
        return replace(workspace, cutoff=self.cutoff)


@dataclass(frozen=True)
class UseFirth:
    label: str
    model_id: int

    def apply(self, workspace: Workspace) -> Workspace:
        model = workspace.model(self.model_id)
        return workspace.add_model(replace(model.spec, method="firth"), f"{model.name}, Firth")


Remedy = AddSteps | LeaveOut | UseGroups | UseCutoff | UseFirth
