"""A database's rows as a Parquet file, a batch at a time and under the limits of any file."""

import io
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ....jobs import checkpoint
from ...columns import level_name
from .. import limits
from ..origin import METADATA_KEY, Origin

_MOST_IN_A_BATCH = 20_000
_BATCH_BYTES = 16_000_000
_NO_CELL = (bytes, bytearray, memoryview, list, dict)


def as_parquet(
    names: Sequence[str],
    fetch: Callable[[int], Sequence[Sequence[Any]]],
    on_rows: Callable[[int], None] = lambda done: None,
    origin: Origin | None = None,
) -> bytes:
    """`fetch` gives at most so many more rows."""
    chunks: list[list[pa.Array]] = [[] for _ in names]
    rows, size, wanted = 0, 0, 1
    while batch := fetch(wanted):
        checkpoint()
        arrays = [_array(values) for values in zip(*batch, strict=True)]
        for column, array in zip(chunks, arrays, strict=True):
            column.append(array)
        rows, size = rows + len(batch), size + sum(array.nbytes for array in arrays)
        limits.check_shape(rows, len(names))
        limits.check_size(size)
        limits.check_memory(rows, len(names), max(8, size // (rows * len(names))))
        on_rows(rows)
        # Batches start small, since a row may be huge.
        wanted = max(1, min(8 * wanted, _MOST_IN_A_BATCH, _BATCH_BYTES * rows // max(size, 1)))
    about = {METADATA_KEY: json.dumps(asdict(origin))} if origin else None
    file = io.BytesIO()
    pq.write_table(pa.Table.from_arrays(list(map(_column, chunks)), list(names), metadata=about), file)
    return file.getvalue()


def _array(values: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, values))
    if any(issubclass(kind, _NO_CELL) for kind in kinds):
        return pa.nulls(len(values), pa.binary())  # the reader leaves it out, and says so
    if Decimal in kinds:
        values = [_number(value) for value in values]
    if UUID not in kinds:
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError):  # words among numbers, or an ID of twenty digits
            pass
    return _as_text(values)


def _number(value: Any) -> Any:
    if not isinstance(value, Decimal):
        return value
    return int(value) if value.is_finite() and abs(value) < 10**40 and value == int(value) else float(value)


def _as_text(values: Sequence[Any]) -> pa.Array:
    return pa.array([None if value is None else level_name(value) for value in values], pa.string())


def _column(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """With one type, though the batches may have differed."""
    kinds = {chunk.type for chunk in chunks} - {pa.null()}
    if pa.binary() in kinds:
        return pa.chunked_array([pa.nulls(sum(map(len, chunks)), pa.binary())])
    if len(kinds) <= 1 or kinds == {pa.int64(), pa.float64()}:
        kind = kinds.pop() if len(kinds) == 1 else pa.float64()
        return pa.chunked_array([pc.cast(chunk, kind, safe=False) for chunk in chunks], kind)
    return pa.chunked_array([_as_text(chunk.to_pylist()) for chunk in chunks], pa.string())
