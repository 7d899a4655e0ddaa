"""Work saved on this computer: one store for each browser, in the user's data folder.

    <work folder>/<store>/<work>/<writer>-<count>.json    one version of the work
                                 <random>.parquet         one table, shared by the versions that name it

No file is ever changed. A save adds a version and only then removes the one it follows, so neither
a kill nor a second writer can lose anything, and no lock is needed between processes.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import platformdirs

from ...errors import InputError, counted, quoted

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
    """The first line of a version's file, so that a list of work reads no more than that."""

    name: str
    rows: int
    outcome: str | None
    models: int
    steps: int
    saved: float  # seconds since 1970
    untouched: bool  # a sample just as it opens
    files: Mapping[str, str]  # by the workspace's field

    @classmethod
    def of(cls, workspace: Workspace, untouched: bool, files: Mapping[str, str]) -> Summary:
        source, counts = workspace.source, (len(workspace.all_models), len(workspace.steps))
        return cls(source.name, len(source), workspace.outcome, *counts, time.time(), untouched, files)

    def describe(self) -> str:
        parts = [
            counted(self.rows, "row") if self.rows else "no data",
            f"outcome {self.outcome}" if self.outcome else "",
            counted(self.steps, "step") if self.steps else "",
            counted(self.models, "model"),
        ]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Version:
    path: Path
    summary: Summary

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

        opening = f"Cannot reopen {quoted(self.summary.name)}."
        try:
            text = self.path.read_bytes().partition(b"\n")[2]
            return from_json(text, lambda name: read_cells(table_file(name)))
        except OSError as error:
            raise InputError(f"{opening} It has been changed or deleted in another tab.") from error
        except InputError as error:
            raise InputError(f"{opening} {error}") from error


def versions_on(store: Path) -> list[Version]:
    """The latest first."""
    return _versions(store.glob("*/*.json"))


def all_versions() -> list[Version]:
    """Of every browser. Only for the command line, whose user can read the folder anyway."""
    return _versions(work_folder().glob("*/*/*.json"))


def version_named(short_id: str) -> Version:
    for version in all_versions():
        if version.id == short_id:
            return version
    raise InputError(f"No saved work has the ID {quoted(short_id)}. `logitlab recent` lists what there is.")


def add_version(path: Path, workspace: Workspace, files: Mapping[str, str], untouched: bool) -> Version:
    """Writes those of its tables that are not there yet, and then the version that names them."""
    from .records import tables_of, to_json, write_cells

    def add_tables() -> None:
        for role, table in tables_of(workspace).items():
            if not (cells := path.with_name(files[role])).exists():
                _write(cells, partial(write_cells, table))

    work_folder().parent.mkdir(parents=True, exist_ok=True)
    for folder in reversed(path.parents[:3]):
        folder.mkdir(0o700, exist_ok=True)
    add_tables()
    summary = Summary.of(workspace, untouched, files)
    text = json.dumps(asdict(summary)).encode() + b"\n" + to_json(workspace, files)
    _write(path, lambda file: file.write(text))
    add_tables()  # meanwhile another tab may have deleted the only other version that named one
    return Version(path, summary)


def remove_version(version: Version) -> None:
    """With the tables that only it names, and whatever an interrupted save left beside it."""
    try:
        version.path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"The work could not be deleted: {error.strerror}.") from error
    folder = version.path.parent
    others = list(folder.glob("*.json"))
    if len(readable := _versions(iter(others))) < len(others):
        return  # a version that cannot be read may need any of them
    needed = {name for other in readable for name in other.summary.files.values()}
    with suppress(OSError):  # another tab is tidying too, or the folder is still in use
        for path in folder.iterdir():
            if path.suffix != ".json" and path.name not in needed:
                abandoned = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
                if abandoned or path.name in version.summary.files.values():
                    path.unlink()
        folder.rmdir()


def remove_store(store: Path) -> None:
    try:
        if store.exists():
            shutil.rmtree(store)
    except OSError as error:
        raise InputError(f"The saved work could not all be deleted: {error.strerror}.") from error


def _versions(paths: Iterator[Path]) -> list[Version]:
    found = []
    for path in paths:
        with suppress(OSError, ValueError, TypeError), path.open("rb") as file:  # just removed, or not ours
            found.append(Version(path, Summary(**json.loads(file.readline()))))
    return sorted(found, key=lambda version: version.summary.saved, reverse=True)


def _write(path: Path, fill: Callable[[BinaryIO], object]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    handle, draft = tempfile.mkstemp(".part", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            fill(file)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
