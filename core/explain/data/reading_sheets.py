"""How a file was read, as a sentence and as a sheet."""

from collections.abc import Iterator

from ...errors import counted, listed
from ...table.reading import ColumnReading, Reading
from ...table.reading.questions import shown
from ...table.reading.summary import decisions
from ..sheet import Cell, Heading, Sheet

_KINDS = {"numeric": "Numbers", "categorical": "Categories", "date": "Dates"}
_MOST_COLUMNS = 500


def decision_line(reading: Reading) -> str:
    (_, kind), *others = decisions(reading)
    return " ".join([f"{kind}.", *(f"{topic}: {decided}." for topic, decided in others)])


def column_reading_sheet(reading: Reading) -> Sheet:
    unlisted = len(reading.columns) - _MOST_COLUMNS
    return Sheet(
        "How each column was read",
        [Heading("Column"), Heading("Read as", is_text=True), Heading("Details", is_text=True)],
        [
            [Cell(column.name), Cell(_KINDS[column.read_as]), Cell("; ".join(_details(column)))]
            for column in reading.columns[:_MOST_COLUMNS]
        ],
        f"Not listed: {counted(unlisted, 'more column')}." if unlisted > 0 else "",
    )


def _details(column: ColumnReading) -> Iterator[str]:
    if column.decimal:
        yield f"decimal {column.decimal}"
    if column.symbol:
        yield f"{column.symbol} taken off"
    if column.date_order:
        yield "day first" if column.date_order == "dmy" else "month first"
    if column.ticks:
        yield f"{shown(column.ticks[0])} as Yes, and a blank as No"
    if column.missing:
        yield f"{listed(map(shown, column.missing), 5)} as missing"
    for pairs in (column.recoded, column.value_labels):
        if pairs:
            yield listed((f"{shown(old)} as {shown(new)}" for old, new in pairs), 5)
