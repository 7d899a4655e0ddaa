"""What the user can say about a file. Whatever is left at None, the reader decides."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ..columns import Kind

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy"]

WHITESPACE = " "  # as a separator: any run of spaces and tabs
ONE_COLUMN = ""  # as a separator: none
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": WHITESPACE,
    "none": ONE_COLUMN,
}
CellMeaning = Literal["codes", "labels"]
CELL_MEANINGS: tuple[CellMeaning, ...] = ("codes", "labels")
QUOTES = {"double": '"', "single": "'", "none": ""}


@dataclass(frozen=True)
class ColumnOptions:
    name: str
    read_as: Kind | None = None  # as numbers or dates, any other cell is missing
    merge_case: bool | None = None  # whether yes, Yes and YES are one level
    corrections: tuple[tuple[str, str], ...] = ()  # (a cell's text, what to read instead)
    tick_box: bool = False  # its one value is a yes, and a blank is a no
    last_year: int | None = None  # two-digit years lie in the hundred that end here


@dataclass(frozen=True)
class ReadOptions:
    """Rows are numbered as a spreadsheet would show the file: from 1, empty ones included."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    quote: str | None = None  # "" when quotation marks are ordinary characters
    header_row: int | None = None  # 0 when the file has no names
    keep_rows: tuple[int, ...] = ()  # data, though they look like units, totals or notes
    skip_rows: tuple[int, ...] = ()
    keep_row_names: bool = False
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()  # more words that mean missing
    not_missing: tuple[str, ...] = ()  # usual marks of a missing value that are levels here
    value_labels: bool = True  # False reads the codes of a labelled file
    user_missing: bool = True  # False keeps the codes that an SPSS file declares missing
    columns: tuple[ColumnOptions, ...] = ()
    rescale: tuple[tuple[str, float], ...] = ()  # (column, factor), in a file that is read like another
    holds: tuple[tuple[str, CellMeaning], ...] = ()  # by column, where that file has value labels
    renames: tuple[tuple[str, str], ...] = ()  # (this file's name for a column, that file's)
    recodes: tuple[tuple[str, str, str], ...] = ()  # (that file's column, a value here, its value there)

    def column(self, name: str) -> ColumnOptions:
        return next((column for column in self.columns if column.name == name), ColumnOptions(name))

    def with_option(self, option: str, value: Any) -> "ReadOptions":
        return replace(self, **{option: value})

    def for_another_layout(self) -> "ReadOptions":
        """Without what names rows or columns, for when those may have moved."""
        return replace(self, header_row=None, keep_rows=(), skip_rows=(), columns=())

    def for_another_version(self) -> "ReadOptions":
        """What still holds for a corrected file, whose rows may have moved."""
        return replace(self.for_another_layout(), columns=self.columns, separator=None, quote=None)

    def with_column(self, name: str, **changes: Any) -> "ReadOptions":
        changed = replace(self.column(name), **changes)
        others = tuple(column for column in self.columns if column.name != name)
        return replace(self, columns=others if changed == ColumnOptions(name) else (*others, changed))
