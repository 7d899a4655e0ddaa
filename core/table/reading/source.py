"""What each format's reader hands on: named columns, some of them still text."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from ...arrays import Ints
from .record import Caveat, Reading


@dataclass(frozen=True)
class SourceColumn:
    heading: str
    position: int  # from 1
    cells: "pa.ChunkedArray | pd.Series"  # text to be read, or a finished column
    stored_numbers: "pa.Array | None" = None  # texts that the file held as numbers, so their point is sure
    label: str = ""
    value_labels: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()  # the file's own codes for a missing value, already blanked
    caveats: tuple[Caveat, ...] = ()
    na_is_missing: bool = False  # even where it could be a code


@dataclass(frozen=True)
class Source:
    columns: Sequence[SourceColumn]
    row_numbers: Ints | range  # each row's number in the file
    reading: Reading
