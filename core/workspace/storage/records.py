"""A workspace as JSON, and its tables as Parquet. Autosave and project files share both.

Pydantic reads and writes the JSON by the dataclasses' types, under the keys in `_STORED_AS`.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NotRequired, get_args, get_type_hints

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import InputError, Notice, quoted
from ...table.additions import AddedTable, Pairs, combined, first_file
from ...table.columns import standard_column
from ...table.reading import FileTable, Reading, reading_of
from ...table.reading.limits import check_memory, check_shape
from ...table.table import Table
from ..workspace import Workspace
from .migrations import FORMAT, upgraded
from .typed_names import with_real_readings

# Fields whose key in the file is not their name in the code, so that a rename changes no file.
_STORED_AS = {"waiting": "shelved", "invalid_values": "strays"}

_HINTS = get_type_hints(Workspace)
TABLE_FIELDS = tuple(name for name, hint in _HINTS.items() if Table in (hint, *get_args(hint)))
_PLAIN_FIELDS = tuple(one.name for one in fields(Workspace) if one.name not in TABLE_FIELDS)


@dataclass(frozen=True)
class AdditionRecord:
    """An `AddedTable`, less its table."""

    keys: Pairs
    columns: Pairs
    loose: bool
    earlier_steps: tuple[str, ...]


@dataclass(frozen=True)
class TableRecord:
    """All of a table but its cells, which are in `file`."""

    file: str
    name: str
    labels: dict[str, str] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None
    level_labels: dict[str, dict[str, str]] = field(default_factory=dict)


def saved_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A `dict_factory` for `dataclasses.asdict` that gives the keys which files and programs know."""
    return {_STORED_AS.get(name, name): value for name, value in pairs}


def damaged(cause: str) -> InputError:
    return InputError(f"It is damaged: {cause}.")


def tables_of(workspace: Workspace) -> dict[str, Table]:
    """The workspace's tables, by the name of the field that holds each, and those that add to the source."""
    own = {
        name: first_file(table) for name in TABLE_FIELDS if (table := getattr(workspace, name)) is not None
    }
    return own | {_role(at): one.table for at, one in enumerate(workspace.source.additions)}


def _role(at: int) -> str:
    return f"added-{at + 1}"


def to_json(workspace: Workspace, files: Mapping[str, str]) -> bytes:
    """`files` names the Parquet file of each of `tables_of`."""
    tables = {role: _record(table, files[role]) for role, table in tables_of(workspace).items()}
    record = {"format": FORMAT, "tables": tables, "work": {n: getattr(workspace, n) for n in _PLAIN_FIELDS}}
    record["additions"] = [
        AdditionRecord(one.keys, one.columns, bool(one.loose), one.earlier_steps)
        for one in workspace.source.additions
    ]
    # The fallback is for NumPy's numbers, which equal the plain ones that the types name.
    text: bytes = _adapter().dump_json(
        record, by_alias=True, warnings=False, fallback=lambda number: number.item()
    )
    return text


def from_json(text: bytes, read: Callable[[str], pd.DataFrame]) -> Workspace:
    """`read` gives the cells in a Parquet file that the JSON names."""
    from pydantic import ValidationError

    current, saved_format = _in_current_format(text)
    try:
        record = _adapter().validate_json(current)
    except ValidationError as error:
        first = error.errors()[0]
        place = quoted(".".join(map(str, first["loc"]))[:200])
        raise damaged(f"{place} is not as Logit Lab writes it ({first['msg'].rstrip('.')})") from error
    added = {_role(at): one for at, one in enumerate(record.get("additions", ()))}
    if not {"source", *added} <= set(record["tables"]) <= {*TABLE_FIELDS, *added}:
        raise damaged("its list of tables is wrong")
    tables = {role: _table(one, read(one.file)) for role, one in record["tables"].items()}
    additions = tuple(AddedTable(tables.pop(role), **vars(one)) for role, one in added.items())
    tables["source"] = combined(tables["source"], additions)
    workspace = Workspace(**(record["work"] | tables))
    return with_real_readings(workspace) if saved_format == 1 else workspace


def write_cells(table: Table, file: BinaryIO) -> None:
    """As Parquet, with what `read_cells` needs to restore levels and times exactly."""
    cells = pa.Table.from_pandas(table.frame, preserve_index=False)
    # Parquet keeps only the levels that occur, and has no times in whole seconds.
    levels = {name: list(one.cat.categories) for name, one in table.frame.items() if one.dtype == "category"}
    seconds = [name for name, kind in table.frame.dtypes.items() if kind == "datetime64[s]"]
    cells = cells.replace_schema_metadata({"levels": json.dumps(levels), "seconds": json.dumps(seconds)})
    pq.write_table(cells, file, use_dictionary=list(levels), write_page_checksum=True)


def read_cells(file: BinaryIO | Path) -> pd.DataFrame:
    """A column at a time, so that a large table is held only once."""
    try:
        with pq.ParquetFile(file, page_checksum_verification=True) as parquet:
            about, schema = parquet.metadata, parquet.schema_arrow
            check_shape(about.num_rows, len(schema))
            check_memory(about.num_rows, len(schema))
            check_memory(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)), 1, 1)
            levels = json.loads(schema.metadata[b"levels"])
            columns = {name: _column(parquet, name, levels) for name in schema.names}
            for name in json.loads(schema.metadata[b"seconds"]):
                columns[name] = columns[name].astype("datetime64[s]")
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise damaged("its data cannot be read") from error
    return pd.DataFrame(columns, copy=False)


def _column(parquet: pq.ParquetFile, name: str, levels: Mapping[str, list[str]]) -> pd.Series:
    kind = parquet.schema_arrow.field(name).type
    if pa.types.is_null(kind) and levels.get(name) == []:  # as Arrow may write categories without any level
        return pd.Series(pd.Categorical([None] * parquet.metadata.num_rows, pd.Index([], dtype=str)))
    if not (
        pa.types.is_dictionary(kind)
        if name in levels
        else kind == pa.float64() or pa.types.is_timestamp(kind)
    ):
        raise damaged(f"the column {quoted(name)} is of a kind that Logit Lab does not write")
    column: pd.Series = parquet.read([name]).column(name).to_pandas()
    if name in levels:
        return column.cat.set_categories(pd.Index(levels[name], dtype=str))
    return standard_column(column)


def _record(table: Table, file: str) -> TableRecord:
    level_labels = {name: dict(labels) for name, labels in table.level_labels.items()}
    return TableRecord(file, table.name, dict(table.labels), table.notices, reading_of(table), level_labels)


def _table(record: TableRecord, frame: pd.DataFrame) -> Table:
    parts = frame, record.name, record.labels, record.notices
    if record.reading is None:
        return Table(*parts, level_labels=record.level_labels)
    return FileTable(*parts, level_labels=record.level_labels, reading=record.reading)


def _in_current_format(text: bytes) -> tuple[bytes, int]:
    """Also the format that it was in."""
    try:
        record = json.loads(text)
        found = record["format"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged("its description cannot be read") from error
    if not isinstance(found, int) or found < 1:
        raise damaged("it does not say which format it is in")
    if found > FORMAT:
        raise InputError(
            f"It was saved by a newer Logit Lab, in format {found}, and this one reads up to "
            f"format {FORMAT}. Update Logit Lab to open it."
        )
    try:
        return text if found == FORMAT else json.dumps(upgraded(record)).encode(), found
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(f"it is not as Logit Lab wrote format {found}") from error


@cache
def _adapter() -> Any:
    """Made when first needed, since the first page does without it."""
    from pydantic import ConfigDict, TypeAdapter
    from typing_extensions import TypedDict

    typed_dict: Any = TypedDict
    work = typed_dict("Work", {name: _HINTS[name] for name in _PLAIN_FIELDS}, total=False)
    parts = {"format": int, "tables": dict[str, TableRecord], "work": work}
    record = typed_dict("Record", parts | {"additions": NotRequired[list[AdditionRecord]]})
    # A choice that is not understood must not be passed over: the numbers would differ.
    record.__pydantic_config__ = ConfigDict(
        extra="forbid", ser_json_inf_nan="strings", alias_generator=lambda name: _STORED_AS.get(name, name)
    )
    return TypeAdapter(record)
