"""An edit is one change that the user asked for, made against the revision that they saw.

A browser runs ahead of the server and behind it, so edits arrive late, together or twice. A stale or
repeated one does nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .workspace import Workspace

# Picks out the part of a workspace that gives an edit its meaning: the steps, for "undo the last".
Dependency = Callable[["Workspace"], Hashable]


@dataclass(frozen=True)
class Revision:
    """One showing of the work to the user."""

    opened: int  # counts the workspaces opened
    number: int  # counts the showings


@dataclass(frozen=True, eq=False)
class Edit:
    """An action, with the control that asked for it and the revision on the screen at the time."""

    control: str  # names the button or box, and what it acts on
    seen: Revision
    act: Callable[[], object]
    is_click: bool = False  # else it gives a value, which is harmless to give twice
    depends_on: Dependency | None = None
    found: Hashable = None  # what `depends_on` gave in the workspace that the user saw

    def is_stale(self, opened: int, now: Workspace | None) -> bool:
        """A change to anything else leaves it good, so that two different quick edits both count."""
        if opened != self.seen.opened:
            return True
        return self.depends_on is not None and (now is None or self.depends_on(now) != self.found)

    def repeats(self, other: Edit | None) -> bool:
        return self.is_click and other is not None and other.control == self.control


class Inbox:
    """The edits that have arrived and are yet to be made."""

    def __init__(self) -> None:
        self._waiting: list[Edit] = []
        self._clicked: set[tuple[str, Revision]] = set()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def put(self, edit: Edit) -> None:
        if edit.is_click:
            if (edit.control, edit.seen) in self._clicked:
                return
            self._clicked.add((edit.control, edit.seen))
        self._waiting.append(edit)

    def take(self) -> Iterator[Edit]:
        """Values before clicks, since text is typed before the button that ends the typing."""
        while self._waiting:
            edit = min(self._waiting, key=lambda one: one.is_click)
            self._waiting.remove(edit)
            yield edit
