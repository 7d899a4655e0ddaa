"""A frame as CSV, a column at a time in Arrow. pandas would format each cell in Python."""

import os
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_STARTS_AS_FORMULA = r"[\s\x0b\xa0]*[=+\-@]"
# A signed amount, with or without a unit, or a telephone number. These can name no function and no cell.
_HARMLESS = r"\s*[-+](?:[-+\d .,'’()/%$€£¥]*|[\d.,]+[eE][-+]?\d+|\d[\d.,]* ?[a-zA-Zµ°/]{1,7})"
_CELLS_AT_ONCE = 1_000_000


def csv_lines(frame: pd.DataFrame) -> bytes:
    """The names and then the rows, in UTF-8. Numbers keep every digit, and a missing cell is empty."""
    if not len(frame.columns):
        return b""
    names = _texts(pd.Series(map(str, frame.columns), dtype=str))
    parts, step = [_lines([names[at : at + 1] for at in range(len(names))])], _rows_at_once(frame)
    for start in range(0, len(frame), step):
        parts.append(_lines([_cells(column) for _, column in frame.iloc[start : start + step].items()]))
    return b"".join(parts)


def _rows_at_once(frame: pd.DataFrame) -> int:
    return max(_CELLS_AT_ONCE // len(frame.columns), 1_000)


def _cells(column: pd.Series) -> pa.Array:
    if not (pd.api.types.is_float_dtype(column) or pd.api.types.is_integer_dtype(column)):
        return _texts(column)
    cells = pa.array(column, from_pandas=True).cast(pa.large_string())
    if pd.api.types.is_float_dtype(column):  # so that a program reads the column back as decimals
        cells = _wrapped(cells, pc.ascii_is_decimal(pc.ascii_ltrim(cells, "-")), "", ".0")
    return cells


def _texts(column: pd.Series) -> pa.Array:
    cells = pa.array(column.astype(str), pa.large_string(), from_pandas=True)
    is_formula = pc.and_not(
        pc.match_substring_regex(cells, f"^{_STARTS_AS_FORMULA}"),
        pc.match_substring_regex(cells, f"^{_HARMLESS}$"),
    )
    cells = _wrapped(cells, is_formula, "'", "")
    return _wrapped(
        pc.replace_substring(cells, '"', '""'), pc.match_substring_regex(cells, r'[,"\r\n]'), '"', '"'
    )


def _wrapped(cells: pa.Array, where: pa.Array, before: str, after: str) -> pa.Array:
    return pc.if_else(where, _joined([before, cells, after]), cells) if pc.any(where).as_py() else cells


def _joined(parts: Sequence[pa.Array | str], between: str = "") -> pa.Array:
    typed = (pa.scalar(one, pa.large_string()) if isinstance(one, str) else one for one in (*parts, between))
    return pc.binary_join_element_wise(*typed)


def _lines(columns: Sequence[pa.Array]) -> bytes:
    lines = _joined([column.fill_null("") for column in columns], ",")
    lines = _wrapped(lines, pc.equal(lines, ""), '"', '"')  # a reader would skip a blank line
    return b"".join(_joined([lines, os.linesep]).cast(pa.large_binary()).to_pylist())
