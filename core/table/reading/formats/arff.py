"""Weka's ARFF: a list of attributes above comma-separated rows, which the reader of text takes.

SciPy's reader refuses strings and accents, and liac-arff's refuses dates.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ....errors import InputError, counted
from ..record import Reading
from ..source import Source, SourceColumn
from ..values.cells import tidy
from .encodings import Decoded
from .text import text_grid

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_VALUE}|[^\s{{]+)\s*(\{{.*\}}|\w+)")
_LEVEL = re.compile(rf"{_VALUE}|[^,\s][^,]*")
_DATA = re.compile(rb"(?im)^[ \t]*@data[^\n]*\n?")
_COMMENT = re.compile(rb"(?m)^[ \t]*%[^\r\n]*")


def arff_source(text: Decoded, reading: Reading) -> Source:
    data = text.utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    start = _DATA.search(data)
    head = data[: start.end()] if start else b""
    if not (attributes := _ATTRIBUTE.findall(head.decode())):
        raise InputError("This ARFF file has no attributes, or no @data line below them.")
    rows = _COMMENT.sub(b"", data[len(head) :])
    if re.search(rb"(?m)^\s?\{", rows) or any(kind.lower() == "relational" for _, kind in attributes):
        raise InputError("This ARFF file is sparse or relational. In Weka, save it as CSV.")
    first_quote = re.search(rb"""(?m)(?:^|,) *(['"])""", rows)
    dialect = replace(reading.options, separator=",", quote=first_quote[1].decode() if first_quote else "'")
    above = head.count(b"\n")
    grid, read = text_grid(replace(text, utf8=rows), replace(reading, options=dialect))
    kept = np.ones(len(grid), bool)
    kept[grid.blank_rows(range(len(grid.columns)))] = False
    too_long = np.ones(len(grid), bool)
    too_long[grid.blank_rows(range(len(attributes), len(grid.columns)))] = False
    if len(misfits := np.flatnonzero(kept & (too_long | (grid.lengths() < len(attributes))))):
        raise InputError(
            f"Line {above + misfits[0] + 1:,} has {counted(grid.lengths()[misfits[0]], 'value')}, but the "
            f"file lists {counted(len(attributes), 'attribute')}. It may be cut short."
        )
    columns = [
        SourceColumn(_unquoted(name), at, cells.filter(pa.array(kept)), levels=_levels(kind))
        for at, ((name, kind), cells) in enumerate(zip(attributes, grid.columns, strict=False), 1)
    ]
    options = replace(reading.options, decimal=reading.options.decimal or "point")
    return Source(
        columns, np.flatnonzero(kept) + above + 1, replace(read, options=options, first_row=above + 1)
    )


def _levels(kind: str) -> tuple[str, ...]:
    """Of a nominal attribute, in the declared order."""
    return tuple(tidy(_unquoted(one)) for one in _LEVEL.findall(kind[1:-1])) if kind.startswith("{") else ()


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(_VALUE, value) else value
