"""Rows to score, both as the model reads them and as the user wrote them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from ..errors import Notice
from ..table.reading import FileTable, ReadOptions


@dataclass(frozen=True, eq=False)
class NewRows:
    frame: pd.DataFrame  # laid out like the source table
    written: pd.DataFrame  # the same rows, to give back
    invalid_values: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # by column: words read as missing
    notices: tuple[Notice, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "NewRows":
        return cls(frame, frame)

    @classmethod
    def from_file(cls, table: FileTable, read_again: Callable[[ReadOptions], FileTable]) -> "NewRows":
        """Columns whose text the reader changed or left out are read once more, as text."""
        reading = table.reading
        changed = [
            column for column in reading.columns if column.invalid_values or column.recoded or column.symbol
        ]
        options, written = replace(reading.options, keep_row_names=True), table.frame
        for column in changed:
            options = options.with_column(
                column.name, read_as="categorical", merge_case=False, corrections=()
            )
        if changed or any(column.reason == "row_names" for column in reading.columns_left_out):
            written = read_again(options).frame
        return cls(
            table.frame, written, {column.name: column.invalid_values for column in changed}, table.notices
        )
