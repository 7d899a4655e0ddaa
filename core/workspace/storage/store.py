"""Work saved on this computer: one store for each browser, in the user's data folder.

    <work folder>/<store>/<work>/<writer>-<count>.json    one version of the work
                                 <random>.parquet         one table, shared by the versions that name it

No file's contents ever change. A save adds a version and only then removes the one it follows, so neither
a kill nor a second writer can lose anything, and no lock is needed between processes. A version's
modification time says when it was last saved or opened.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from ...errors import InputError, counted, quoted
from .atomic import retry_while_in_use, write_whole

if TYPE_CHECKING:
    from ..workspace import Workspace

FOLDER_VARIABLE = "LOGITLAB_WORK_FOLDER"
SAVING_VARIABLE = "LOGITLAB_SAVING"

_TOKEN = re.compile(r"[0-9a-f]{64}")
_TABLE_FILE = re.compile(r"[0-9a-f]+\.parquet")
# Older than this, a file that no version names was left by a kill, and is not still being written.
_ABANDONED_SECONDS = 3600


def work_folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen).absolute() if chosen else platformdirs.user_data_path("logitlab", False) / "work"


def make_work_folder() -> None:
    work_folder().mkdir(0o700, parents=True, exist_ok=True)


def saving_is_on() -> bool:
    """Any word but "on" turns it off, so that a slip of the host's keeps nothing."""
    return os.environ.get(SAVING_VARIABLE, "on").lower() == "on"


def store_for(token: object) -> Path | None:
    """The folder of the browser that holds this token. Its name does not give the token away."""
    if not isinstance(token, str) or not _TOKEN.fullmatch(token):
        return None
    return work_folder() / hashlib.sha256(token.encode()).hexdigest()[:32]


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Summary:
    """The first line of a version's file, so that work is listed without being opened."""

    name: str
    rows: int
    outcome: str | None
    models: int
    steps: int
    saved: float  # seconds since 1970
    untouched: bool  # a sample just as it opens
    files: Mapping[str, str]  # by the workspace's field
    sheet: str | None = None
    blank: bool = False  # it has no step, and no model with a term

    @classmethod
    def of(cls, workspace: Workspace, untouched: bool, files: Mapping[str, str]) -> Summary:
        from ...table.reading import reading_of

        source = workspace.source
        counts = len(workspace.all_models), len(workspace.steps) + len(source.additions)
        sheet = reading.sheet if (reading := reading_of(source)) and len(reading.sheets) > 1 else None
        models = (*workspace.all_models, *workspace.waiting)
        blank = not counts[1] and not any(model.spec.terms for model in models)
        return cls(
            source.name, len(source), workspace.outcome, *counts, time.time(), untouched, files, sheet, blank
        )

    def describe(self) -> str:
        parts = [
            f"sheet {self.sheet}" if self.sheet else "",
            counted(self.rows, "row") if self.rows else "no data",
            f"outcome {self.outcome}" if self.outcome else "",
            counted(self.steps, "step") if self.steps else "",
            counted(self.models, "model"),
        ]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Version:
    """One piece of saved work on disk, as the list of recent work shows it."""

    path: Path
    summary: Summary
    last_used: float  # saved or opened
    damaged: bool = False

    def describe(self) -> str:
        return "damaged, and cannot be opened" if self.damaged else self.summary.describe()

    @property
    def is_listed(self) -> bool:
        """A sample that was never changed is not the user's work."""
        return self.damaged or not self.summary.untouched

    def mark_opened(self) -> None:
        with suppress(OSError):  # a folder that cannot be written to can still be read
            os.utime(self.path, (now := time.time(), now))

    @property
    def store(self) -> Path:
        return self.path.parents[1]

    @property
    def writer(self) -> str:
        return self.path.stem.partition("-")[0]

    @property
    def id(self) -> str:
        """Short enough to type. Not the writer's, who may have left several versions."""
        return hashlib.sha256(self.path.stem.encode()).hexdigest()[:8]

    def load(self) -> Workspace:
        from .records import damaged, from_json, read_cells

        def table_file(name: str) -> Path:
            if not _TABLE_FILE.fullmatch(name):
                raise damaged("it names a table that is not its own")
            return self.path.with_name(name)

        opening = f"Cannot reopen {quoted(self.summary.name) if self.summary.files else 'the saved work'}."
        try:
            if not self.summary.files:
                raise damaged("its description cannot be read")
            text = self.path.read_bytes().partition(b"\n")[2]
            return from_json(text, lambda name: read_cells(table_file(name)))
        except OSError as error:
            raise InputError(f"{opening} It has been changed or deleted in another tab.") from error
        except InputError as error:
            raise InputError(f"{opening} {error}") from error


def versions_in(store: Path) -> list[Version]:
    """The one last saved or opened first."""
    return _versions(store.glob("*/*.json"))


def all_versions() -> list[Version]:
    """Of every browser. Only for the user of this computer, who can read the folder anyway."""
    return _versions(work_folder().glob("*/*/*.json"))


def version_named(short_id: str) -> Version:
    for version in all_versions():
        if version.id == short_id:
            return version
    raise InputError(f"No saved work has the ID {quoted(short_id)}. `logitlab recent` lists what there is.")


def add_tables(path: Path, workspace: Workspace, files: Mapping[str, str]) -> None:
    """Writes those of a version's tables that are not beside its `path` yet."""
    from .records import tables_of, write_cells

    make_work_folder()
    for folder in reversed(path.parents[:2]):
        folder.mkdir(0o700, exist_ok=True)
    for role, table in tables_of(workspace).items():
        if not (cells := path.with_name(files[role])).exists():
            write_whole(cells, partial(write_cells, table))


def add_version(path: Path, workspace: Workspace, files: Mapping[str, str], untouched: bool) -> Version:
    """Writes its tables, and then the version that names them."""
    from .records import to_json

    add_tables(path, workspace, files)
    summary = Summary.of(workspace, untouched, files)
    text = json.dumps(asdict(summary)).encode() + b"\n" + to_json(workspace, files)
    write_whole(path, lambda file: file.write(text))
    # Meanwhile another tab may have deleted the only other version that named one.
    add_tables(path, workspace, files)
    return Version(path, summary, summary.saved)


def remove_version(version: Version) -> None:
    """With the tables that only it names, and whatever an interrupted save left beside it."""
    try:
        retry_while_in_use(partial(version.path.unlink, missing_ok=True))
    except OSError as error:
        raise InputError(f"The work could not be deleted: {error.strerror}.") from error
    folder = version.path.parent
    named = list(folder.glob("*.json"))
    others = _versions(iter(named))
    if sum(bool(other.summary.files) for other in others) < len(named):
        return  # a version that cannot be read may need any of them
    needed = {name for other in others for name in other.summary.files.values()}
    with suppress(OSError):  # another tab is tidying too, or the folder is still in use
        for path in folder.iterdir():
            if path.suffix != ".json" and path.name not in needed:
                abandoned = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
                # Those of a damaged version are not known, or were kept for its sake.
                own = path.name in version.summary.files.values() or (
                    version.damaged and path.suffix == ".parquet"
                )
                if abandoned or own:
                    retry_while_in_use(path.unlink)
        folder.rmdir()


def remove_store(store: Path) -> None:
    try:
        if store.exists():
            retry_while_in_use(partial(shutil.rmtree, store))
    except OSError as error:
        raise InputError(f"The saved work could not all be deleted: {error.strerror}.") from error


def _versions(paths: Iterator[Path]) -> list[Version]:
    found = []
    for path in paths:
        with suppress(OSError):  # just removed, or not ours
            status = path.stat()
            summary, whole = _inspected(path, status.st_size, status.st_mtime)
            whole = whole and all(_ends_as_parquet(path.parent / name) for name in summary.files.values())
            if whole or path.exists():  # its tables go a moment after a version does
                found.append(Version(path, summary, max(summary.saved, status.st_mtime), not whole))
    return sorted(found, key=lambda version: version.last_used, reverse=True)


@lru_cache(1024)
def _inspected(path: Path, size: int, modified: float) -> tuple[Summary, bool]:
    """A version's summary, and whether its JSON is whole. `size` and `modified` only key the cache."""
    first, _, rest = path.read_bytes().partition(b"\n")
    try:
        said = json.loads(first)
        summary = Summary(**{one.name: said[one.name] for one in fields(Summary) if one.name in said})
        summary.describe()
        tables = all(map(_TABLE_FILE.fullmatch, summary.files.values()))
        if not (tables and isinstance(summary.name, str) and 0 < summary.saved < 2**34):
            raise ValueError
    except (ValueError, TypeError, AttributeError, RecursionError):
        return Summary("Unknown data", 0, None, 0, 0, modified, False, {}), False
    try:
        return summary, "format" in json.loads(rest)
    except (ValueError, TypeError, RecursionError):
        return summary, False


def _ends_as_parquet(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-12, os.SEEK_END)
            return file.read().endswith(b"PAR1")
    except OSError:
        return False
