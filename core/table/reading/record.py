"""What was decided about a file: enough to say so, and for a script to read it the same way."""

from dataclasses import dataclass
from typing import Literal

from ..columns import Kind
from ..table import Table
from .options import DateOrder, Decimal, ReadOptions
from .origin import Origin

LAST_SHORT_YEAR = 2039
PASTED = "Pasted cells"  # in place of a file's name

Format = Literal[
    "text",
    "xlsx",
    "xls",
    "xlsb",
    "ods",
    "sav",
    "dta",
    "sas7bdat",
    "xpt",
    "parquet",
    "por",
    "rds",
    "rdata",
    "json",
    "jsonl",
    "arff",
    "sqlite",
    "database",
]
WORKBOOKS: tuple[Format, ...] = ("xlsx", "xls", "xlsb", "ods")
LABELLED: tuple[Format, ...] = ("sav", "dta", "sas7bdat", "xpt", "por")
OF_TABLES: tuple[Format, ...] = (*WORKBOOKS, "rds", "rdata", "json", "sqlite")  # those that can hold several
WITH_ENCODING: tuple[Format, ...] = ("text", "arff", "json", "rds", "rdata", "sav", "dta", "sas7bdat", "xpt")
Packing = Literal["gzip", "bzip2", "xz", "zip"]
RowReason = Literal["title", "header", "empty", "totals", "note", "chosen"]
Storage = Literal["single", "integer64"]
Size = Literal["up_to_one", "large"]
ColumnReason = Literal["empty", "row_names", "nested"]
Caveat = Literal[
    "leading_zeros",
    "long_digits",
    "mixed",
    "unasked",
    "case_kept",
    "na_kept",
    "partly_labelled",
    "zeros_dropped",
    "maybe_ticks",
    "trailing_zeros",
    "zeros_merged",
]


@dataclass(frozen=True)
class RowsLeftOut:
    reason: RowReason
    count: int
    rows: tuple[int, ...]  # all of them, but only the first few empty ones


@dataclass(frozen=True)
class ColumnLeftOut:
    reason: ColumnReason
    name: str
    position: int


@dataclass(frozen=True)
class Calendar:
    """What the dates in a column of text leave unsaid."""

    last_year: int = LAST_SHORT_YEAR  # a two-digit year is in the hundred years that end here
    day_zero: str = "1899-12-30"  # of a spreadsheet's day numbers


USUAL_CALENDAR = Calendar()


@dataclass(frozen=True)
class Clock:
    """How a typed file counts its dates."""

    origin: str
    seconds: float  # in one unit
    zone: str = "UTC"  # whose wall clock is read


@dataclass(frozen=True)
class ColumnReading:
    """A cell is trimmed, its inner spaces and accents made uniform (NFC), and then looked up in
    `missing` and `recoded`; what is left is read as `read_as` says."""

    name: str
    position: int  # among the file's columns, from 1
    heading: str  # the name as the file has it; empty when it has none
    read_as: Kind = "numeric"
    decimal: Decimal | None = None  # None when no cell of text has a decimal or thousands mark
    formatted: bool = False  # some number has thousands marks, a symbol, or brackets or a trailing minus
    symbol: str = ""  # the currency, unit or % that was taken off; 12% is 12
    date_order: DateOrder | None = None
    date_formats: tuple[str, ...] = ()  # strptime's or `SERIAL`, in turn; %z goes to UTC
    missing: tuple[str, ...] = ()  # the texts or codes read as missing, besides a blank
    invalid_values: tuple[str, ...] = ()  # those of `missing` that are no usual mark of a missing value
    recoded: tuple[tuple[str, str], ...] = ()  # (text, what it was read as): merged levels, corrections
    value_labels: tuple[tuple[str, str], ...] = ()  # (code, level), in the levels' order
    caveats: tuple[Caveat, ...] = ()
    untidy: bool = False  # some cell had stray spaces or a differently composed accent
    percent_format: bool = False  # a workbook shows it as percentages; 12% is 0.12
    factor: float = 1  # what its numbers were multiplied by, to be on the training file's scale
    size: Size | None = None  # of its numbers, kept only where the rows are not
    # What the file declares to be missing, whether or not a row has it, for new rows to follow.
    missing_ranges: tuple[tuple[float, float], ...] = ()
    missing_words: tuple[str, ...] = ()  # codes that are text, and the labels of missing codes
    calendar: Calendar = USUAL_CALENDAR
    ticks: tuple[str, ...] = ()  # of a tick box: what was read as Yes in the end, with missing cells as No
    clock: Clock | None = None
    stored_as: Storage | None = None
    shortened: bool = False  # it has cells past `LONGEST_CELL`, which `cells.truncated` cut after tidying


@dataclass(frozen=True)
class Reading:
    """Rows are numbered as in `ReadOptions`. Fields that a format does not have keep their default."""

    file: str
    format: Format
    options: ReadOptions  # reading the same bytes with these gives the same table
    rows: int = 0
    columns: tuple[ColumnReading, ...] = ()
    sheet: str | None = None  # or the table of any other file that can hold several
    sheets: tuple[str, ...] = ()
    encoding: str | None = None  # Python's name for it
    separator: str | None = None
    quote: str | None = None
    escape: str | None = None  # what precedes a quotation mark inside a cell, if it is not doubled
    header_row: int | None = None  # 0 when the file has no names
    first_row: int | None = None  # the first and last rows of data
    last_row: int | None = None
    short_rows: int = 0  # rows that end early, whose last cells are missing
    rows_left_out: tuple[RowsLeftOut, ...] = ()
    columns_left_out: tuple[ColumnLeftOut, ...] = ()
    padded: bool = False  # any cell or name may have spaces around it, even if no column is `untidy`
    merged_cells: tuple[tuple[int, int, int], ...] = ()  # column, top and bottom row of each merge down one
    like: str | None = None  # the name of the table that it was read like
    packing: Packing | None = None
    member: str | None = None  # the file in a zip archive
    doubtful_words: str = ""  # where the encoding is a guess: some words, as it spells them
    uncomputed: tuple[tuple[int, int], ...] = ()  # (column, count) of formulas that have no saved value
    day_zero: str = USUAL_CALENDAR.day_zero  # older workbooks from a Mac count from 1904
    needs_r: bool = False  # an R file with objects that Python's rdata alone does not read
    origin: Origin | None = None  # where the rows came from a named database

    @property
    def inner_sheet(self) -> str:
        """Without the name of the archive's file."""
        if self.sheet == self.member:
            return ""
        return (self.sheet or "").removeprefix(f"{self.member}/" if self.member else "")

    @property
    def table_noun(self) -> str:
        return "Sheet" if self.format in WORKBOOKS and not self.member else "Table"

    def column(self, name: str) -> ColumnReading | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTable(Table):
    """A table with the record of how its file was read."""

    reading: Reading


def reading_of(table: Table) -> Reading | None:
    """How the table was read, if it came from a file."""
    return table.reading if isinstance(table, FileTable) else None


def origin_of(table: Table) -> Origin | None:
    return table.reading.origin if isinstance(table, FileTable) else None


def labelled_event(table: Table, name: str) -> str | None:
    """The label of 1, in a column that a labelled file codes as 0 and 1."""
    reading = reading_of(table)
    column = reading.column(name) if reading else None
    labels = dict(column.value_labels) if column else {}
    return labels["1"] if set(labels) == {"0", "1"} else None
