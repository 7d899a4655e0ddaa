"""The widgets that override the reader's decisions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.table.reading import Reading, ReadOptions
from core.table.reading.glimpse import Glimpse, glimpse
from core.table.reading.options import QUOTES, SEPARATORS
from core.table.reading.record import WITH_ENCODING, WORKBOOKS
from core.table.reading.summary import ENCODINGS, decisions

from ..widgets import bound

Retry = Callable[[ReadOptions], None]

_DECIMALS = {"point": "Point (1.5)", "comma": "Comma (1,5)"}
_DATE_ORDERS = {"dmy": "Day first (31/12)", "mdy": "Month first (12/31)"}


@dataclass(frozen=True, eq=False)
class Upload:
    data: bytes
    name: str
    _glimpses: dict[tuple[str | None, str | None], Glimpse] = field(default_factory=dict)

    def glimpse(self, options: ReadOptions) -> Glimpse:
        key = options.sheet, options.encoding
        if key not in self._glimpses:
            self._glimpses[key] = glimpse(self.data, options)
        return self._glimpses[key]


def sheet_picker(
    sheets: tuple[str, ...], shown: str | None, retry: Retry, key: str, noun: str = "Table", **style: Any
) -> None:
    """What was said about one sheet or table does not hold for another."""
    bound(
        st.selectbox,
        noun,
        shown,
        lambda sheet: retry(ReadOptions(sheet=sheet)),
        key=f"sheet {key}",
        options=sheets,
        placeholder=f"Choose a {noun.lower()}",
        **style,
    )


def file_options(
    seen: Glimpse, options: ReadOptions, reading: Reading | None, retry: Retry, key: str
) -> None:
    """Those that hold for the whole file. Each says what "Automatic" came to."""
    decided = dict(decisions(reading)) if reading else {}

    def choice(label: str, option: str, names: Mapping[Any, str], base: ReadOptions = options) -> None:
        value = getattr(options, option)
        automatic = f"Automatic: {decided[label]}" if value is None and label in decided else "Automatic"
        labels = {automatic: None} | {name: choice for choice, name in names.items()}
        if value not in labels.values():
            labels[str(value)] = value
        bound(
            st.selectbox,
            label,
            next(name for name, choice in labels.items() if choice == value),
            lambda name: retry(base.with_option(option, labels[name])),
            key=f"{option} {key}",
            options=list(labels),
        )

    afresh = options.for_another_layout()
    with st.grid(min_column_width=210):
        if reading and len(reading.sheets) > 1:
            sheet_picker(reading.sheets, reading.sheet, retry, key, reading.table_noun)
        elif len(seen.sheets) > 1:
            shown = options.sheet if options.sheet in seen.sheets else None
            sheet_picker(seen.sheets, shown, retry, key, "Sheet" if seen.format in WORKBOOKS else "Table")
        if seen.format == "text":
            choice(
                "Separator",
                "separator",
                {mark: name.capitalize() for name, mark in SEPARATORS.items()},
                afresh,
            )
        if seen.format in ("text", *WORKBOOKS):
            rows = {0: "No header"} | {row: f"Row {row}" for row in range(1, 201)}
            choice("Header row", "header_row", rows, afresh)
        choice("Decimal mark", "decimal", _DECIMALS)
        choice("Dates", "date_order", _DATE_ORDERS)
        if seen.format in WITH_ENCODING:
            choice("Encoding", "encoding", ENCODINGS, replace(options, columns=()))
        if seen.format == "text":
            choice(
                "Quotation marks", "quote", {mark: name.capitalize() for name, mark in QUOTES.items()}, afresh
            )


def top_of_file(seen: Glimpse) -> None:
    if seen.lines:
        st.code("\n".join(line or " " for line in seen.lines), None, line_numbers=True)
