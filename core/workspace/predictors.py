"""What "all predictors" means for a workspace."""

from collections.abc import Mapping

from ..prepare.replay import relatives
from ..table.profile import ColumnProfile
from .workspace import Workspace


def fair_predictors(workspace: Workspace, profiles: Mapping[str, ColumnProfile]) -> list[str]:
    """The columns that "all predictors" includes."""
    return [profile.name for profile in _candidates(workspace, profiles) if not profile.unsuited]


def unfair_predictors(workspace: Workspace, profiles: Mapping[str, ColumnProfile]) -> dict[str, str]:
    """The columns that "all predictors" skips unasked, each with the end of a sentence that says why."""
    skipped = {one.name: one.unsuited for one in _candidates(workspace, profiles) if one.unsuited}
    kin = relatives(workspace.table.steps, workspace.outcome) if workspace.outcome else []
    return skipped | {name: "gives the outcome away" for name in kin if name in workspace.table.frame}


def _candidates(workspace: Workspace, profiles: Mapping[str, ColumnProfile]) -> list[ColumnProfile]:
    taken = (workspace.outcome, *workspace.reserved)
    return [profile for name, profile in profiles.items() if name not in taken]
