"""The record of a reading, in words."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ...errors import Notice, counted, listed, named, quoted
from .formats.encodings import LEGACY
from .limits import LONGEST_CELL
from .options import SEPARATORS
from .questions import shown
from .record import Caveat, ColumnLeftOut, ColumnReading, Format, Reading, RowReason, RowsLeftOut
from .values.cells import tidy, truncated

FORMATS: dict[Format, str] = {
    "text": "Text",
    "xlsx": "Excel workbook",
    "xls": "Excel workbook",
    "xlsb": "Excel workbook",
    "ods": "OpenDocument spreadsheet",
    "sav": "SPSS",
    "dta": "Stata",
    "sas7bdat": "SAS",
    "xpt": "SAS transport",
    "parquet": "Parquet",
    "sqlite": "SQLite",
    "database": "Database",
    "por": "SPSS portable",
    "rds": "R data",
    "rdata": "R data",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "arff": "ARFF",
}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    **LEGACY,
    "utf_16le": "UTF-16 without a byte-order mark",
}
ROW_REASONS: dict[RowReason, str] = {
    "title": "above the table",
    "header": "units or extra headings",
    "empty": "empty",
    "totals": "totals",
    "note": "notes",
    "chosen": "your choice",
}
_CAVEATS: dict[Caveat, str] = {
    "leading_zeros": "Kept as codes, because numbers would lose their leading zeros: {}.",
    "zeros_dropped": "Read as numbers, as in the first file, so that 007 is the same as 7: {}.",
    "long_digits": "Kept as codes, because numbers this long would be rounded: {}.",
    "trailing_zeros": "Kept as codes, because numbers would not tell 250.0 from 250.00: {}.",
    "zeros_merged": "Read as numbers, so spellings such as 2.5 and 2.50 are one value: {}. "
    "If they are different codes, choose to read them as categories.",
    "maybe_ticks": "Blank cells were read as missing, though all the others hold one value: {}. "
    "If a blank means no, choose to read the column as a tick box.",
    "mixed": "Read as categories, because words stand among the numbers: {}.",
    "unasked": "Not used here, and left as text because of a stray word or an unclear number or date: {}.",
    "case_kept": "Levels that differ only in case look like codes, and were kept apart in {}.",
    "na_kept": "“NA” stands among codes like itself, and was kept as a level in {}.",
    "partly_labelled": "Read without value labels, because most values have none: {}. "
    "Check that no labelled code means missing.",
}


def decisions(reading: Reading) -> list[tuple[str, str]]:
    """(topic, what was decided), for those topics that the file has."""
    columns = reading.columns
    separators = {mark: name for name, mark in SEPARATORS.items()}
    orders = {"dmy": "day first", "mdy": "month first"}
    found = {
        "Format": FORMATS[reading.format] + (f", packed as {reading.packing}" if reading.packing else ""),
        reading.table_noun: reading.sheet or reading.member,
        "Encoding": reading.encoding and ENCODINGS.get(reading.encoding, reading.encoding),
        "Separator": None
        if reading.separator is None
        else separators.get(reading.separator, reading.separator),
        "Decimal mark": listed(sorted({column.decimal for column in columns if column.decimal})),
        "Dates": listed(sorted({orders[column.date_order] for column in columns if column.date_order})),
        "Header row": None if reading.header_row is None else str(reading.header_row or "none"),
        "Rows left out": f"{sum(rows.count for rows in reading.rows_left_out):,}",
        "Read as missing": listed(map(shown, missing_marks(reading))),
        "Symbols taken off": listed(f"{c.symbol} in {quoted(c.name)}" for c in columns if c.symbol),
        "Value labels": named(column.name for column in columns if column.value_labels),
    }
    return [(topic, text) for topic, text in found.items() if text]


def missing_marks(reading: Reading) -> list[str]:
    """The texts that were read as missing, each once."""
    return list(dict.fromkeys(mark for column in reading.columns for mark in column.missing))


def merged_levels(column: ColumnReading) -> list[tuple[str, str]]:
    if column.read_as != "categorical":
        return []
    return [(old, new) for old, new in column.recoded if new not in ("TRUE", "FALSE")]


def notices_of(reading: Reading) -> tuple[Notice, ...]:
    """The decisions that change what a model sees. A clean file has none."""
    return (*_layout_notices(reading), *_column_notices(reading), *_cell_notices(reading))


def notices_about(reading: Reading, columns: Collection[str]) -> tuple[Notice, ...]:
    """For a file of which only these columns matter."""
    kept = tuple(column for column in reading.columns if column.name in columns)
    nested = tuple(column for column in reading.columns_left_out if column.reason == "nested")
    return notices_of(replace(reading, columns=kept, columns_left_out=nested))


def _layout_notices(reading: Reading) -> Iterator[Notice]:
    if (origin := reading.origin) and origin.total > reading.rows:
        yield Notice(
            "sampled",
            f"This is a sample of the database's {counted(origin.total, 'row')} with an outcome. It has all "
            f"{origin.events:,} where {quoted(origin.selection.outcome)} is {shown(origin.event)}, so the "
            f"real prevalence of that is {100 * origin.events / origin.total:.3g}%.",
        )
    if (
        len(reading.sheets) > 1
        and reading.sheet
        and reading.options.sheet in (None, reading.member)
        and reading.sheet != reading.member
    ):
        others = named(sheet for sheet in reading.sheets if sheet != reading.sheet)
        yield Notice("sheet_chosen", f"Read the sheet {quoted(reading.sheet)}. The file also has {others}.")
    if reading.doubtful_words:
        yield Notice(
            "encoding",
            "The file does not say which alphabet it uses, and was read as Western (Windows-1252): "
            f"{quoted(reading.doubtful_words)}. If that is misspelled, choose the encoding, as with "
            "--encoding cp1251 for Cyrillic.",
        )
    yield from _formula_notices(reading)
    if reading.header_row == 0:
        yield Notice("no_header", "The file has no row of names, so its columns are V1, V2 and so on.")
    if reading.rows_left_out:
        total = counted(sum(rows.count for rows in reading.rows_left_out), "row")
        places = "; ".join(map(_rows_phrase, reading.rows_left_out))
        yield Notice("rows_left_out", f"Left out {total} of the file: {places}.")
    if reading.short_rows:
        yield Notice(
            "short_rows",
            f"In {counted(reading.short_rows, 'row')} there are fewer cells than columns. "
            "The last columns are missing there.",
        )


def _formula_notices(reading: Reading) -> Iterator[Notice]:
    columns: tuple[ColumnReading | ColumnLeftOut, ...] = (*reading.columns, *reading.columns_left_out)
    names = {column.position: column.name for column in columns if column.name}
    if counts := {names[at]: count for at, count in reading.uncomputed if at in names}:
        yield Notice(
            "formulas_without_values",
            f"The workbook has no saved result for {counted(sum(counts.values()), 'formula')} in "
            f"{named(counts)}, so those cells are blank or 0. Open it in Excel or LibreOffice, save it, "
            "and load it again.",
            tuple(column.name for column in reading.columns if column.name in counts),
            serious=True,
        )


def _rows_phrase(left_out: RowsLeftOut) -> str:
    count, rows = left_out.count, [str(row) for row in left_out.rows[:5]]
    more = [f"{count - len(rows):,} more"] if count > len(rows) else []
    return f"{'row' if count == 1 else 'rows'} {listed(rows + more)} ({ROW_REASONS[left_out.reason]})"


def _column_notices(reading: Reading) -> Iterator[Notice]:
    for reason, sentence in (
        ("empty", "Left out for holding no values: {}."),
        ("row_names", "Left out the first column, which only names or numbers the rows."),
        ("nested", "Left out for holding lists, records or raw bytes: {}."),
    ):
        if names := [
            column.name for column in reading.columns_left_out if column.reason == reason and column.name
        ]:
            yield Notice("columns_left_out", sentence.format(named(names)))
    renamed = [
        c for c in reading.columns if reading.header_row != 0 and c.name != c.heading and _is_made_up(c)
    ]
    if renamed:
        names = [column.name for column in renamed]
        yield Notice(
            "names_made", f"Columns with a repeated name or none became {named(names)}.", tuple(names)
        )
    if names := [column.name for column in reading.columns if column.shortened]:
        message = f"Shortened the cells of more than {LONGEST_CELL:,} characters in {named(names)}."
        yield Notice("cells_shortened", message, tuple(names))
    for caveat, sentence in _CAVEATS.items():
        if names := [column.name for column in reading.columns if caveat in column.caveats]:
            yield Notice(caveat, sentence.format(named(names)), tuple(names))


def _is_made_up(column: ColumnReading) -> bool:
    return truncated([tidy(column.heading)])[0].casefold() != column.name.casefold()


def _cell_notices(reading: Reading) -> Iterator[Notice]:
    commas = [column.name for column in reading.columns if column.decimal == "comma"]
    if commas and reading.format == "text" and any(column.decimal == "point" for column in reading.columns):
        yield Notice(
            "mixed_decimals",
            f"The commas in {named(commas)} were read as decimal marks, though other columns use points.",
            tuple(commas),
        )
    if merged := [column for column in reading.columns if merged_levels(column)]:
        pairs = (
            f"{shown(old)} as {shown(new)} in {quoted(c.name)}"
            for c in merged
            for old, new in merged_levels(c)
        )
        yield Notice("levels_merged", f"Read {listed(pairs, 6)}.", tuple(column.name for column in merged))
    blanked = {c.name: c.missing if c.read_as == "categorical" else c.invalid_values for c in reading.columns}
    if blanked := {name: words for name, words in blanked.items() if set(words) - {"NA"}}:
        places = (f"{listed(map(shown, words), 4)} in {quoted(name)}" for name, words in blanked.items())
        yield Notice("words_as_missing", f"Read as missing: {listed(places, 6)}.", tuple(blanked))
    if scaled := [column for column in reading.columns if column.factor != 1]:
        factors = listed(f"{quoted(column.name)} by {column.factor:g}" for column in scaled)
        message = f"Multiplied {factors}, to be on the scale of the original file."
        yield Notice("rescaled", message, tuple(column.name for column in scaled))
    short = [column for column in reading.columns if any("%y" in f for f in column.date_formats)]
    for last in sorted({column.calendar.last_year for column in short}):
        names = [column.name for column in short if column.calendar.last_year == last]
        message = f"The two-digit years in {named(names)} were taken to lie between {last - 99} and {last}."
        yield Notice("short_years", message, tuple(names))
    if names := [column.name for column in reading.columns if column.ticks]:
        message = f"Read as tick boxes, with a blank as No even if the question was skipped: {named(names)}."
        yield Notice("tick_boxes", message, tuple(names))
