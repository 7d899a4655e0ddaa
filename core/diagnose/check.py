"""What every check gives: a status and its remedies, or the reason that it does not apply."""

from dataclasses import dataclass
from typing import Literal

from ..model.spec import Spec
from ..prepare.steps import Preparation
from ..workspace.edits import add_step
from ..workspace.workspace import MOST_NAME_CHARACTERS, Workspace

# A note is a fact worth knowing about a model that may well be sound. Only a warning is an alarm.
Status = Literal["warning", "note", "fine", "skipped"]

MOST_REMEDIES = 3


@dataclass(frozen=True)
class Remedy:
    """A new model. Its steps only add columns, so that the other models stay as they are."""

    label: str  # of the button
    suffix: str  # for the new model's name
    spec: Spec
    steps: tuple[Preparation, ...] = ()

    def applied(self, workspace: Workspace, name: str) -> Workspace:
        """`name` is that of the model that was checked."""
        for step in self.steps:
            workspace = add_step(workspace, step)
        stem = name[: max(MOST_NAME_CHARACTERS - 7 - len(self.suffix), 20)]
        return workspace.add_model(self.spec, f"{stem}, {self.suffix}")


@dataclass(frozen=True, eq=False)
class Check:
    status: Status
    remedies: tuple[Remedy, ...]


@dataclass(frozen=True, eq=False)
class Skipped(Check):
    reason: str


def skipped(reason: str) -> Skipped:
    return Skipped("skipped", (), reason)


def warning_if(found: object) -> Status:
    return "warning" if found else "fine"
