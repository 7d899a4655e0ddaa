"""The sample data sets, the models they open with, and a host's own tables beside them.

Listing them needs none of the table libraries.
"""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError, Notice, listed, quoted

if TYPE_CHECKING:
    from .workspace.workspace import Workspace

FOLDER = Path(__file__).parents[1] / "data"
FOLDER_VARIABLE = "LOGITLAB_SAMPLES"
_TABLE_SUFFIXES = {
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".sav",
    ".zsav",
    ".dta",
    ".sas7bdat",
    ".xpt",
    ".parquet",
}


@dataclass(frozen=True)
class Sample:
    title: str
    file: str
    summary: str
    credit: str
    models: dict[str, dict[str, Any]]  # by name: a formula and its options; the first is active
    labels: dict[str, str] = field(default_factory=dict)
    level_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    split_column: str | None = None


SAMPLES = {
    name: Sample(**entry)
    for name, entry in tomllib.loads((FOLDER / "samples.toml").read_text("utf-8")).items()
}


def offer_folder(folder: str) -> None:
    """Makes the folder's tables samples of every app that this process starts."""
    if not Path(folder).is_dir():
        raise InputError(f"There is no folder {quoted(folder)} to take samples from.")
    os.environ[FOLDER_VARIABLE] = str(Path(folder).resolve())


def _folder_entries() -> list[Path]:
    """Less hidden files and Office's lock files, which nobody put there to be offered."""
    folder = os.environ.get(FOLDER_VARIABLE)
    paths = sorted(Path(folder).glob("*")) if folder else []
    return [path for path in paths if not path.name.startswith((".", "~$"))]


def _why_skipped(path: Path) -> str:
    if path.is_dir():
        return "it is a folder, and only the files beside it are offered"
    if not path.is_file():
        return "it cannot be opened"
    if path.name.startswith("~"):
        return "its name starts with ~, as a temporary file's does"
    if path.suffix.lower() not in _TABLE_SUFFIXES:
        return "its name does not end as a table's does, such as .csv, .xlsx or .sav"
    return ""


def hosted_tables() -> dict[str, Path]:
    """By the name that links use: the file's stem, or its whole name where the stem is taken."""
    found: dict[str, Path] = {}
    for path in _folder_entries():
        if not _why_skipped(path):
            found[path.name if path.stem in SAMPLES or path.stem in found else path.stem] = path
    return found


def folder_notices() -> list[Notice]:
    """The folder's files that are not offered, or not under the name that the host would expect.

    For the host alone: visitors must not learn the names of files that are not offered.
    """
    hosted = hosted_tables()
    notices = [
        Notice("sample_skipped", f"{quoted(path.name)} is not offered as a sample: {why}.")
        for path in _folder_entries()
        if (why := _why_skipped(path))
    ]
    for name, path in hosted.items():
        if name != path.stem:
            other = "the built-in sample" if path.stem in SAMPLES else quoted(hosted[path.stem].name)
            message = (
                f"A link with sample={path.stem} opens {other}. For {quoted(name)}, write sample={name}."
            )
            notices.append(Notice("sample_shadowed", message))
    if os.environ.get(FOLDER_VARIABLE) and not hosted:
        notices.append(Notice("no_samples", "The folder of samples holds no table."))
    return notices


def open_sample(name: str) -> Workspace:
    from .model.specifying import specify
    from .table.reading import read_table
    from .table.split import ColumnSplit
    from .workspace.workspace import Workspace

    if name not in SAMPLES:
        raise InputError(f"There is no sample named {quoted(name)}. The samples are {listed(SAMPLES)}.")
    sample = SAMPLES[name]
    table = read_table(FOLDER / sample.file)
    table = replace(table, name=sample.title, labels=sample.labels, level_labels=sample.level_labels)
    workspace = Workspace(table, split=ColumnSplit(sample.split_column) if sample.split_column else None)
    for title, options in sample.models.items():
        spec, _ = specify(table, reserved=workspace.reserved, **options)
        workspace = replace(workspace, outcome=spec.outcome, event=spec.event or None).add_model(spec, title)
    return replace(workspace, active_id=workspace.models[0].id)
