"""The project file: a zip of `project.json` and a Parquet file for each table."""

import io
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ...errors import InputError, quoted
from ...evaluate.thresholds import checked_cutoff
from ...jobs import Progress, stage, unwatched
from ...model.methods import method_named
from ...predict.inputs import cases_frame, with_computed_columns
from ...predict.prediction import classify
from ...table.reading.isolation import isolated
from ...table.reading.limits import check_memory, check_size
from ..workspace import Workspace
from .records import damaged, from_json, read_cells, tables_of, to_json, write_cells

SUFFIX = ".logitlab"
MOST_JSON_BYTES = 64 * 1024**2

_DESCRIPTION = "project.json"


class _Watched(io.BytesIO):
    """Arrow reports no progress, so it is taken from the bytes that it has written."""

    def __init__(self, expected: int, progress: Progress) -> None:
        super().__init__()
        self._expected, self._progress = expected, progress

    def write(self, data: Any) -> int:
        self._progress(self.tell() / max(self.tell(), self._expected, 1))
        return super().write(data)


def project_bytes(workspace: Workspace, progress: Progress = unwatched) -> bytes:
    files = {role: f"{role}.parquet" for role in tables_of(workspace)}
    description = to_json(workspace, files)
    _check_description(len(description))
    file, tables = io.BytesIO(), tables_of(workspace)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), description, zipfile.ZIP_DEFLATED)
        for at, (role, table) in enumerate(tables.items()):
            cells = _Watched(int(table.frame.memory_usage().sum()), stage(progress, at, len(tables)))
            write_cells(table, cells)
            archive.writestr(zipfile.ZipInfo(files[role]), cells.getbuffer())
    check_size(file.tell())  # never hand out a file that could not be opened again
    return file.getvalue()


def is_project(name: str, start: bytes = b"") -> bool:
    """By its name, or, since mail may rename it, by the zip's first entry."""
    first_entry = start.startswith(b"PK\x03\x04") and start[30:].startswith(_DESCRIPTION.encode())
    return first_entry or name.lower().endswith(SUFFIX)


def is_project_file(path: str | Path) -> bool:
    """A pipe is not looked into, since that would use up its first bytes."""
    try:
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return is_project(str(path), file.read(64))
    except OSError:  # whoever opens it next says why
        pass
    return is_project(str(path))


def read_project(path: str | Path) -> Workspace:
    """The workspace in the project file at `path`."""
    try:
        with Path(path).open("rb") as file:
            return open_project(file, Path(path).name)
    except OSError as error:
        raise InputError(f"Cannot open {quoted(str(path))}: {error.strerror}.") from error


def open_project(file: BinaryIO, name: str, uploaded: bool = False) -> Workspace:
    """The workspace in a file that is already open. `name` is for the message if it is refused.

    The cells of an `uploaded` one are read in a child process, as those of any other upload are.
    """
    try:
        check_size(file.seek(0, io.SEEK_END))
        workspace = _unpacked(
            file, partial(isolated, read_cells.__module__, "read_cells") if uploaded else read_cells
        )
        _check_consistent(workspace)
    except InputError as error:
        raise InputError(f"Cannot open the project {quoted(name)}. {error}") from error
    return workspace


def _unpacked(file: BinaryIO, read: Callable[[BinaryIO], pd.DataFrame]) -> Workspace:
    try:
        with zipfile.ZipFile(file) as archive:
            check_size(sum(entry.file_size for entry in archive.infolist()), " once unpacked")
            check_memory(sum(entry.file_size for entry in archive.infolist()), 1, 2, "this size")
            _check_description(_entry(archive, _DESCRIPTION).file_size)
            description = _contents(archive, _DESCRIPTION)
            return from_json(description, lambda name: read(io.BytesIO(_contents(archive, name))))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError) as error:
        raise damaged("it is cut short, or is not a project file") from error


def _entry(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if name not in archive.namelist():
        raise damaged(f"it holds no {quoted(name)}")
    entry = archive.getinfo(name)
    # Python unpacks the other kinds without a limit.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged("it is compressed in a way that Logit Lab does not use")
    return entry


def _contents(archive: zipfile.ZipFile, name: str) -> bytes:
    """Never more than the entry's stated size, whatever it really unpacks to."""
    entry = _entry(archive, name)
    check_memory(entry.file_size, 1, 1)
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _check_description(size: int) -> None:
    if size > MOST_JSON_BYTES:
        raise InputError(f"Its steps and models take more than the limit of {MOST_JSON_BYTES >> 20} MB.")


def _check_consistent(workspace: Workspace) -> None:
    """What the types cannot say, and every page takes for granted."""
    models = (*workspace.all_models, *workspace.waiting)
    ids, names = {model.id for model in models}, {model.name for model in models}
    if not len(models) == len(ids) == len(names) or max(ids, default=0) > workspace.last_id:
        raise damaged("its models are not numbered and named apart")
    if bool(len(workspace.source)) != workspace.has_data:
        raise damaged("it holds neither rows nor fitted models, or both")
    for cutoff in (workspace.cutoff, *workspace.pins):
        checked_cutoff(cutoff)
    for model in models:
        method_named(model.spec.method)
    table = workspace.table
    if not workspace.has_data:
        _check_scoring(workspace)
    elif workspace.outcome is not None:
        table.column(workspace.outcome)


def _check_scoring(workspace: Workspace) -> None:
    """Scoring a typical case uses every part of a stored model, so it shows that they agree."""
    try:
        if workspace.active is None:
            raise ValueError
        for saved in workspace.all_models:
            model, training = workspace.scoring_model(saved), workspace.stored(saved).training
            with np.errstate(all="ignore"):
                typical = with_computed_columns(model, cases_frame(training.inputs, [()]))
                if model.method.has_probability:
                    classify(model, typical, workspace.cutoff)
                elif len(model.estimates) != len(model.design.columns) - 1:
                    raise ValueError
            if len(training.means) != len(model.design.columns):
                raise ValueError
    except (ValueError, LookupError) as error:
        raise damaged("the parts of a fitted model do not agree") from error
