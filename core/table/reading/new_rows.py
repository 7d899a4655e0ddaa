"""Rows to score: every line of a file, both as the model reads it and as the user wrote it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ..columns import coded_column
from ..table import Table
from .assemble import as_text, column_names, table_of_columns
from .layout.totals import totals_in
from .record import ColumnReading, FileTable, Reading, reading_of
from .source import Source, SourceColumn
from .summary import notices_about
from .values.cells import Cells

_TOTALS = "it is a total of the rows above"


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table  # laid out like the source table
    written: pd.DataFrame  # the same rows, to give back
    training: Reading | None = None  # how the file that they were read like was read
    lines_above: tuple[tuple[str, ...], ...] = ()  # titles and the like, down to the row of names
    not_cases: Mapping[str, Ints] = field(default_factory=dict)  # places, by why they get no score
    unreadable: Mapping[str, pd.Series] = field(default_factory=dict)  # by column: the words read as missing
    notes: Ints = field(default_factory=lambda: np.empty(0, int))  # places of rows that look like footnotes

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "NewRows":
        return cls(Table(frame), frame)

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame


def new_rows(source: Source, like: Table, needed: Callable[[str], bool]) -> NewRows:
    """`source` has every row below the names."""
    columns = dict(zip(column_names(source.columns, like), source.columns, strict=True))
    table = table_of_columns(source, like, needed)
    unreadable = {
        record.name: _unreadable(columns[record.name], record, table)
        for record in table.reading.columns
        if record.invalid_values and record.name in like.frame
    }
    not_cases = dict(source.not_cases)
    if table.reading.last_row:  # a sheet or a text file
        not_cases[_TOTALS] = _totals(table.frame, unreadable, not_cases)
    written = pd.DataFrame({name: column.as_written() for name, column in columns.items()}, copy=False)
    table = replace(table, notices=notices_about(table.reading, like.columns))
    return NewRows(table, written, reading_of(like), source.lines_above, not_cases, unreadable, source.notes)


def _unreadable(column: SourceColumn, record: ColumnReading, table: FileTable) -> pd.Series:
    cells = Cells.of(as_text(column).cells, table.reading.options.column(record.name).corrections)
    words = pa.array(record.invalid_values)
    codes = pc.index_in(cells.texts, words).fill_null(-1).to_numpy()[cells.codes]
    return coded_column(codes, record.invalid_values, table.frame.index)


def _totals(frame: pd.DataFrame, unreadable: Mapping[str, pd.Series], not_cases: Mapping[str, Ints]) -> Ints:
    """Only by their arithmetic: a label alone, or a lone number that happens to be the sum, may be a case."""
    others = np.concatenate([np.empty(0, int), *not_cases.values()])
    rows = pd.DataFrame(dict(enumerate([*(frame[name] for name in frame), *unreadable.values()])), copy=False)
    rows = rows.drop(index=pd.Index(others)) if len(others) else rows
    found = rows.iloc[totals_in(rows)] if len(rows) else rows
    return np.asarray(found.index[found.notna().sum(axis=1) > 1], int)
