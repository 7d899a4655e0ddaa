"""What one click does about a finding, a warning or a refusal. Each gives a changed workspace."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import reduce

from ..errors import listed
from ..model.editing import with_predictors
from ..model.spec import Spec
from ..prepare.columns import MarkMissing
from ..prepare.steps import Preparation
from .edits import add_step, with_design
from .study_design import StudyDesign
from .variables import marked_early
from .workspace import MOST_NAME_CHARACTERS, Workspace


@dataclass(frozen=True)
class Remedy(ABC):
    """A button's label, and the change that it makes to the workspace."""

    label: str  # of its button

    @abstractmethod
    def apply(self, workspace: Workspace) -> Workspace: ...


@dataclass(frozen=True)
class AddSteps(Remedy):
    steps: tuple[Preparation, ...]

    def apply(self, workspace: Workspace) -> Workspace:
        for step in self.steps:
            if isinstance(step, MarkMissing):
                workspace = marked_early(workspace, step.column, step.levels)
            else:
                workspace = add_step(workspace, step)
        return workspace


@dataclass(frozen=True)
class Refit(Remedy):
    """A new model, named after the active one. Its steps only add columns, so the others stay as they are."""

    suffix: str
    spec: Spec
    steps: tuple[Preparation, ...] = ()
    origin: int | None = None  # the ID of the model to name it after, if that may not be the active one

    def apply(self, workspace: Workspace) -> Workspace:
        source = workspace.active if self.origin is None else workspace.model(self.origin)
        name = source.name if source else "Model"
        stem = name[: max(MOST_NAME_CHARACTERS - 7 - len(self.suffix), 20)]
        return reduce(add_step, self.steps, workspace).add_model(self.spec, f"{stem}, {self.suffix}")


@dataclass(frozen=True)
class ChangeModels(Remedy):
    """For models that are no use as they stand, so that a copy would not help."""

    specs: tuple[tuple[int, Spec], ...]  # by model ID
    steps: tuple[Preparation, ...] = ()

    def apply(self, workspace: Workspace) -> Workspace:
        workspace = reduce(add_step, self.steps, workspace)
        for model_id, spec in self.specs:
            workspace = workspace.edit_model(model_id, spec)
        return workspace


@dataclass(frozen=True)
class LeaveOut(Remedy):
    """If the active model uses the columns, a new one without them takes its turn."""

    columns: tuple[str, ...]

    def apply(self, workspace: Workspace) -> Workspace:
        changed = replace(workspace, left_out=tuple(dict.fromkeys((*workspace.left_out, *self.columns))))
        model = workspace.active
        if model is None or not (used := [name for name in model.spec.predictors if name in self.columns]):
            return changed
        spec = with_predictors(model.spec, [name for name in model.spec.predictors if name not in used])
        return changed.add_model(spec, f"Without {listed(used, 3)}")


@dataclass(frozen=True)
class UseGroups(Remedy):
    """Clusters the rows by a column."""

    column: str

    @classmethod
    def of(cls, column: str) -> "UseGroups":
        return cls(f"Cluster by {column}", column)

    def apply(self, workspace: Workspace) -> Workspace:
        return workspace.with_cluster(self.column)


@dataclass(frozen=True)
class UseDesign(Remedy):
    """Says how the rows were collected."""

    design: StudyDesign
    everywhere: bool = False  # for the models that were saved with their own answer too

    def apply(self, workspace: Workspace) -> Workspace:
        return with_design(workspace, self.design, everywhere=self.everywhere)


@dataclass(frozen=True)
class UseCutoff(Remedy):
    cutoff: float

    def apply(self, workspace: Workspace) -> Workspace:
        return replace(workspace, cutoff=self.cutoff)
