"""Work that the launcher opened, waiting for the one browser that shows its code."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING

from ...errors import InputError

if TYPE_CHECKING:
    from ..workspace import Workspace

_WAITING: dict[str, Workspace] = {}


def offer(workspace: Workspace) -> str:
    """Keeps the workspace, and gives the secret code that will `claim` it."""
    code = secrets.token_urlsafe(24)
    _WAITING[code] = workspace
    return code


def claim(code: str) -> Workspace:
    """A code works once, so it is worthless by the time it is in a history or a log."""
    workspace = _WAITING.pop(code, None)
    if workspace is None:
        raise InputError("That link works only once. Its work is in the browser that opened it first.")
    return workspace
