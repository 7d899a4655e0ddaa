"""JSON with one record for each row: a list of them, such a list under a key, or one on each line."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa

from ....errors import InputError
from ...columns import level_name
from ..limits import check_memory, check_shape
from ..record import ColumnLeftOut, Reading
from ..source import Source, SourceColumn
from ..values.numbers import LARGEST_EXACT
from .tables import chosen_table

Record = dict[str, Any]

_MOST_BLANK_CELLS = 10_000_000
_NOT_RECORDS = (
    'It is JSON, but not a list of records such as [{"age": 50, "ill": "yes"}, ...]. '
    'Save it with one record for each row (in pandas, orient="records"), or as CSV.'
)


def json_source(file: BinaryIO, reading: Reading) -> Source:
    records, reading = _records(file.read(), reading)
    if reading.options.sheet is not None and reading.sheet is None:
        raise InputError("It holds one list of records, so it has no tables to choose from.")
    found: dict[str, dict[int, Any]] = defaultdict(dict)
    for row, record in enumerate(records):
        for name, value in _flattened(record):
            found[name][row] = value
    check_shape(len(records), len(found))
    if len(records) * len(found) > max(_MOST_BLANK_CELLS, 100 * sum(map(len, found.values()))):
        raise InputError(
            f"Its records have {len(found):,} different keys and few in common, so they make no table."
        )
    check_memory(len(records), len(found))
    columns, left_out = [], []
    for at, (name, values) in enumerate(found.items(), 1):
        cells = [values.get(row) for row in range(len(records))]
        if list in (kinds := set(map(type, cells))):
            left_out.append(ColumnLeftOut("nested", name, at))
        else:
            columns.append(_column(name, at, cells, kinds))
    return Source(columns, range(1, len(records) + 1), replace(reading, columns_left_out=tuple(left_out)))


def _records(data: bytes, reading: Reading) -> tuple[list[Record], Reading]:
    try:
        text = data.decode(reading.options.encoding or json.detect_encoding(data)).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError("The text in this JSON file cannot be decoded. Choose its encoding.") from error
    values = list(_values(text))
    if len(values) == 1 and _are_records(values[0]):
        return values[0], reading
    if not _are_records(values):
        raise InputError(_NOT_RECORDS)
    if len(values) == 1:
        if lists := {key: one for key, one in values[0].items() if _are_records(one)}:
            reading = chosen_table(list(lists), reading)
            return lists[str(reading.sheet)], reading
        holds_columns = all(isinstance(one, list | dict) for one in values[0].values())
        if holds_columns or isinstance(values[0].get("data"), list):
            raise InputError(_NOT_RECORDS)
    return values, replace(reading, format="jsonl")


def _values(text: str) -> Iterator[Any]:
    """One for a JSON file, and one a line for JSON Lines."""
    decoder, at = json.JSONDecoder(), 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The JSON is cut short or mistyped at line {error.lineno:,}, character {error.colno:,}."
            ) from error
        yield value


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """{"home": {"town": ...}} gives home.town, as in jsonlite and pandas."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(name: str, position: int, cells: list[Any], kinds: set[type]) -> SourceColumn:
    too_long = int in kinds and any(type(cell) is int and abs(cell) > LARGEST_EXACT for cell in cells)
    if kinds <= {int, float, type(None)} and not too_long:
        return SourceColumn(name, position, pd.Series(cells, dtype=float))
    texts = [cell if cell is None or isinstance(cell, str) else level_name(cell) for cell in cells]
    numbers = {text for text, cell in zip(texts, cells, strict=True) if isinstance(cell, float)}
    return SourceColumn(
        name, position, pa.chunked_array([texts], pa.string()), pa.array(numbers, pa.string())
    )
