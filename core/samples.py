"""The sample data sets and the models they open with."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import InputError, listed, quoted
from .model.specifying import specify
from .table.reading import read_table
from .table.split import ColumnSplit
from .workspace import Workspace

FOLDER = Path(__file__).parents[1] / "data"


@dataclass(frozen=True)
class Sample:
    title: str
    file: str
    summary: str
    credit: str
    models: dict[str, dict[str, Any]]  # by name: a formula and its options; the first is active
    labels: dict[str, str] = field(default_factory=dict)
    split_column: str | None = None


SAMPLES = {
    name: Sample(**entry)
    for name, entry in tomllib.loads((FOLDER / "samples.toml").read_text("utf-8")).items()
}


def open_sample(name: str) -> Workspace:
    if name not in SAMPLES:
        raise InputError(f"There is no sample named {quoted(name)}. The samples are {listed(SAMPLES)}.")
    sample = SAMPLES[name]
    table = replace(read_table(FOLDER / sample.file), name=sample.title, labels=sample.labels)
    workspace = Workspace(table, split=ColumnSplit(sample.split_column) if sample.split_column else None)
    for title, options in sample.models.items():
        spec, _ = specify(table, reserved=workspace.reserved, **options)
        workspace = replace(workspace, outcome=spec.outcome, event=spec.event or None).add_model(spec, title)
    return replace(workspace, active_id=workspace.models[0].id)
