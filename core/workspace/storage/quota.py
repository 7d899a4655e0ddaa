"""The host's limit on each browser's saved work. It only ever refuses a new table, and deletes no work."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from ..allowances import MEGABYTE, QUOTA_VARIABLE, allowance
from .store import Version, versions_in


class OverQuotaError(Exception):
    """Its text follows "because"."""


class Quota:
    """For one piece of work. It remembers a refused table's size, so as not to write it at every edit."""

    def __init__(self) -> None:
        self._sizes: dict[Path, int] = {}

    def admit(
        self, store: Path, tables: Collection[Path], replaced: Collection[Version], write: Callable[[], None]
    ) -> None:
        """Has the missing `tables` written, and takes them back unless they fit once `replaced` are gone."""
        new = [path for path in tables if not path.exists()]
        if not new or (most := allowance(QUOTA_VARIABLE)) is None:
            return
        staying = (version for version in versions_in(store) if version.path not in _paths(replaced))
        freed = (_paths(replaced) | _tables(*replaced)) - _tables(*staying) - set(tables)

        def used() -> int:
            return sum(_size(path) for path in store.glob("*/*") if path not in freed)

        if used() + sum(self._sizes.get(path, 0) for path in new) <= most:
            write()  # only then is its size known, and what another tab has written meanwhile
            if used() <= most:
                return
            for path in new:
                self._sizes[path] = _size(path)
                path.unlink(missing_ok=True)
        raise OverQuotaError(f"it would take your saved work past this server's {most / MEGABYTE:,g} MB")


def _paths(versions: Collection[Version]) -> set[Path]:
    return {version.path for version in versions}


def _tables(*versions: Version) -> set[Path]:
    return {version.path.with_name(name) for version in versions for name in version.summary.files.values()}


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # another tab has just removed it
        return path.stat().st_size
    return 0
