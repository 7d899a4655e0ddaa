"""Saves one tab's work as it changes, beside the page and never over another tab's."""

from __future__ import annotations

import errno
import itertools
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from ...errors import InputError
from .quota import OverQuotaError, Quota
from .store import (
    Version,
    add_tables,
    add_version,
    all_versions,
    new_id,
    remove_store,
    remove_version,
    versions_in,
)

if TYPE_CHECKING:
    from ...table.table import Table
    from ..workspace import Workspace

_AUTOSAVES: WeakSet[Autosave] = WeakSet()
_REGISTRY = Lock()


class Autosave:
    """One piece of work, from when a tab opens it until the tab moves on."""

    def __init__(self, workspace: Workspace, sample: bool = False) -> None:
        self.workspace = workspace
        self.is_watched: Callable[[], bool] = lambda: True  # whether its tab is still open
        self.store: Path | None = None  # until there is one, nothing is saved
        self.version: Version | None = None
        self.failure = ""
        self.over_quota = False
        self.forgotten = False
        self._work, self._writer, self._count = new_id(), new_id(), itertools.count(1)
        self._sample = workspace if sample else None
        self._saved: Workspace | None = None
        self._files: WeakKeyDictionary[Table, str] = WeakKeyDictionary()
        self._quota, self._writing = Quota(), Lock()
        self._thread: Thread | None = None
        with _REGISTRY:
            _AUTOSAVES.add(self)

    @classmethod
    def reopening(cls, version: Version) -> Autosave:
        from .records import tables_of

        workspace = version.load()
        version.mark_opened()
        autosave = cls(workspace, version.summary.untouched)
        autosave.store, autosave._work = version.store, version.path.parent.name
        autosave.version, autosave._saved = version, workspace
        autosave._files.update({t: version.summary.files[role] for role, t in tables_of(workspace).items()})
        return autosave

    @classmethod
    def resuming(cls, store: Path, bookmark: object) -> Autosave | None:
        """Where a tab left off; else what became of that work; else, as for a new tab, the work last used."""
        for old in _autosaves():
            if old.store == store and old.bookmark == bookmark:
                with old._writing:
                    if not old.is_saved:  # the disk is full, and a refresh must not lose the work
                        return old._copy()
        work, _, writer = str(bookmark).partition("/")
        version = min(
            versions_in(store),
            key=lambda one: (one.path.parent.name != work, one.writer != writer),
            default=None,
        )
        return cls.reopening(version) if version else None

    def _copy(self) -> Autosave:
        copy = Autosave(self.workspace, self.untouched)
        copy._work, copy.version, copy._files = self._work, self.version, self._files.copy()
        return copy

    @property
    def bookmark(self) -> str:
        """What the tab holds to find its way back."""
        unchanged = self.version if self.workspace is self._saved else None
        return f"{self._work}/{unchanged.writer if unchanged else self._writer}"

    @property
    def untouched(self) -> bool:
        return self.workspace == self._sample

    @property
    def is_saved(self) -> bool:
        return self._saved is self.workspace and self.version is not None and self.version.path.exists()

    @property
    def is_saving(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def save(self, patience: float | None = None) -> None:
        """Waits up to `patience` seconds. The writing goes on after that, and holds up a normal exit."""
        if self.store is not None and not self.is_saved:
            thread = Thread(target=self._write, daemon=False)
            thread.start()
            self._thread = thread
            thread.join(patience)

    def leave(self) -> None:
        """The tab moves on. A sample that it never changed is not worth keeping."""
        self.is_watched = lambda: False
        if self.untouched:
            with self._writing:
                self.store = None
                if self.version:
                    self._drop(self.version)

    def _write(self) -> None:
        from .records import tables_of

        with self._writing:
            workspace, before = self.workspace, self.version
            if self.store is None or self.is_saved:
                return
            files = {
                role: self._files.setdefault(table, f"{new_id()}.parquet")
                for role, table in tables_of(workspace).items()
            }
            path = self.store / self._work / f"{self._writer}-{next(self._count)}.json"
            self.over_quota = False
            try:
                outdated = [before] if before else [v for v in versions_in(self.store) if v.summary.untouched]
                self._quota.admit(
                    self.store,
                    [path.with_name(name) for name in files.values()],
                    [version for version in outdated if not self._is_shared(version)],
                    partial(add_tables, path, workspace, files),
                )
                self.version = add_version(path, workspace, files, workspace == self._sample)
            except OverQuotaError as error:
                self.failure, self.over_quota = str(error), True
                return
            except OSError as error:
                full = error.errno in (errno.ENOSPC, errno.EDQUOT)
                self.failure = (
                    "the disk is full" if full else f"its folder cannot be written to ({error.strerror})"
                )
                return
            except Exception as error:  # nobody hears this thread, and the page must not pass for saved
                self.failure = (
                    "memory ran out" if isinstance(error, MemoryError) else "it could not be written"
                )
                raise
            self._saved, self.failure = workspace, ""
            for version in outdated:
                if version.path != path:
                    self._drop(version)

    def _drop(self, version: Version) -> None:
        if not self._is_shared(version):
            with suppress(InputError):  # it merely stays in the list
                remove_version(version)

    def _is_shared(self, version: Version) -> bool:
        """Whether another open tab still stands on it."""
        others = (one for one in _autosaves() if one is not self)
        return any(one.version and one.version.path == version.path and one.is_watched() for one in others)


def unattended_work(own: Path | None) -> dict[Path, list[Version]]:
    """By store: the work of other browsers that have no tab open, such as closed private windows."""
    attended = {own, *(autosave.store for autosave in _autosaves() if autosave.is_watched())}
    found: dict[Path, list[Version]] = {}
    for version in all_versions():
        if version.is_listed and version.store not in attended:
            found.setdefault(version.store, []).append(version)
    return found


def forget_store(store: Path) -> None:
    """Deletes all that one browser has saved, and stops its tabs from saving any of it again."""
    for autosave in _autosaves():
        if autosave.store == store:
            with autosave._writing:
                autosave.store, autosave.forgotten = None, True
    remove_store(store)


def _autosaves() -> list[Autosave]:
    with _REGISTRY:
        return list(_AUTOSAVES)
