"""The sample data sets, the models they open with, and a host's own tables beside them.

Listing them needs none of the table libraries.
"""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError, listed, quoted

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


def hosted_tables() -> dict[str, Path]:
    """By the name that links use: the file's stem, or its whole name where the stem is taken."""
    folder = os.environ.get(FOLDER_VARIABLE)
    found: dict[str, Path] = {}
    for path in sorted(Path(folder).glob("*")) if folder else ():
        if path.suffix.lower() in _TABLE_SUFFIXES and path.is_file() and not path.name.startswith((".", "~")):
            found[path.name if path.stem in SAMPLES or path.stem in found else path.stem] = path
    return found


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
