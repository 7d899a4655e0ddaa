"""Parquet files, a column at a time, so that a large table is held only once."""

from dataclasses import replace
from functools import partial
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ....jobs import checkpoint
from ...columns import standard_column
from ..limits import check_memory, check_shape
from ..origin import METADATA_KEY, Origin
from ..record import ColumnLeftOut, Reading, Storage
from ..source import Source, SourceColumn
from ..values.numbers import LARGEST_EXACT
from .signatures import unreadable
from .stored_values import as_typed


def parquet_source(file: BinaryIO, reading: Reading) -> Source:
    columns, left_out = [], []
    try:
        parquet = pq.ParquetFile(file)
        rows, fields = parquet.metadata.num_rows, list(parquet.schema_arrow)
        check_shape(rows, len(fields))
        check_memory(rows, len(fields))
        for at, field in enumerate(fields):
            checkpoint()
            if (
                field.type.num_fields
                or "binary" in str(field.type)
                or isinstance(field.type, pa.BaseExtensionType)
            ):
                left_out.append(ColumnLeftOut("nested", field.name, at + 1))
            elif field.name == "__index_level_0__" and not reading.options.keep_row_names:
                left_out.append(ColumnLeftOut("row_names", field.name, at + 1))
            else:
                namesakes = parquet.read([field.name])
                earlier = (
                    sum(other.name == field.name for other in fields[:at]) if namesakes.num_columns > 1 else 0
                )
                cells = namesakes.column(earlier)
                # A double has no trailing zeros, and a table's times have no zone.
                loses = pa.types.is_decimal(field.type) or getattr(field.type, "tz", None)
                written = partial(_as_written, cells) if loses else None
                stored_as: Storage | None = "single" if field.type == pa.float32() else None
                columns.append(
                    SourceColumn(field.name, at + 1, _cells(cells), written=written, stored_as=stored_as)
                )
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise unreadable("Parquet file") from error
    if about := (parquet.schema_arrow.metadata or {}).get(METADATA_KEY):
        from pydantic import TypeAdapter

        reading = replace(reading, format="database", origin=TypeAdapter(Origin).validate_json(about))
    return Source(columns, range(1, rows + 1), replace(reading, columns_left_out=tuple(left_out)))


def _as_written(column: pa.ChunkedArray) -> pd.Series:
    return pd.Series(column.to_pandas()).astype(str)


def _cells(column: pa.ChunkedArray) -> "pa.ChunkedArray | pd.Series":
    column.validate(full=True)  # text that is not UTF-8
    kind, types = column.type, pa.types
    if types.is_decimal(kind) or ("string" in str(kind) and not types.is_dictionary(kind)):
        text = pc.cast(column, pa.string())
        return (
            pd.Series(pc.cast(text, pa.float64()).to_numpy())
            if types.is_decimal(kind) and kind.scale
            else text
        )
    if (
        types.is_integer(kind)
        and max(abs(end or 0) for end in pc.min_max(column).as_py().values()) > LARGEST_EXACT
    ):
        return pc.cast(column, pa.string())
    if types.is_float32(kind):
        return pd.Series(as_typed(pc.cast(column, pa.float64()).to_numpy()))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_null(kind):
        return pd.Series(np.asarray(pc.cast(column, pa.float64()).to_numpy()), copy=False)
    if types.is_duration(kind):
        return pd.Series(column.to_pandas().dt.total_seconds())
    return standard_column(column.to_pandas(date_as_object=False))
