"""What each format's reader hands on: named columns, some of them still text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from .formats.cell_formats import as_shown
from .record import Caveat, Clock, Reading, Storage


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
    shown_as: str = ""  # a sheet's number format, as `column_formats` gives it
    missing_ranges: tuple[tuple[float, float], ...] = ()
    missing_words: tuple[str, ...] = ()
    written: Callable[[], pd.Series] | None = None  # the file's own cells, where `cells` has lost some
    invalid_values: tuple[str, ...] = ()  # those of `missing` that the file does not declare
    levels: tuple[str, ...] = ()  # that the file declares for a column of text, in order
    untidy: bool = False  # a finished column's levels had to be tidied
    clock: Clock | None = None
    stored_as: Storage | None = None

    def as_written(self) -> pd.Series:
        """The cells as the user sees them in the file."""
        if self.written:
            return self.written()
        if isinstance(self.cells, pd.Series):
            return self.cells
        cells, numbers = self.cells, self.stored_numbers
        if self.shown_as and numbers is not None:
            shown = pa.array([as_shown(text, self.shown_as) for text in numbers.to_pylist()], pa.string())
            cells = pc.coalesce(shown.take(pc.index_in(cells, numbers)), cells)
        return pd.Series(cells.to_pandas(), dtype=str)


@dataclass(frozen=True)
class Source:
    columns: Sequence[SourceColumn]
    row_numbers: Ints | range  # each row's number in the file
    reading: Reading
    # Where every row is kept, as `NewRows` has them.
    lines_above: tuple[tuple[str, ...], ...] = ()
    not_cases: Mapping[str, Ints] = field(default_factory=dict)
    notes: Ints = field(default_factory=lambda: np.empty(0, int))
