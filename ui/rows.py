"""A long result: as many of its first rows as belong on a page."""

import json
import math
from collections.abc import Collection
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import counted

from . import show
from .widgets import scoped

MOST_ROWS = 1_000
MOST_COLUMNS = 200
_FEWEST_ROWS = 5
_MOST_CELLS = 15_000
_MOST_TEXT_BYTES = 300_000


def some_columns(count: int, most: int, key: str) -> slice:
    """Where a table has over `most` columns, draws a box to choose which of them are shown."""
    start = 0
    if count > most:
        start = st.selectbox(
            "Columns shown",
            range(0, count, most),
            format_func=lambda first: f"Columns {first + 1:,} to {min(first + most, count):,} of {count:,}",
            key=scoped(f"{key} columns of {count}"),
            label_visibility="collapsed",
            width=290,
        )
    return slice(start, start + most)


def sendable(frame: pd.DataFrame, most_cells: int = _MOST_CELLS) -> pd.DataFrame:
    """As many of the first rows as the browser should get."""
    shown = frame.head(min(MOST_ROWS, max(most_cells // len(frame.columns), _FEWEST_ROWS)))
    # A categorical column would carry every one of its levels to the browser.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category").columns, "string"))
    sizes = _texts(shown).map(lambda text: len(str(text).encode())).sum(axis=1)
    return shown.head(max((sizes.cumsum() <= _MOST_TEXT_BYTES).sum(), _FEWEST_ROWS))


def _texts(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.select_dtypes(["string", "object"])


def grid(shown: pd.DataFrame, description: str, **options: Any) -> Any:
    """Rows to scroll through. The grid is a canvas, so the Copy button gets its cells beside it."""
    dates = shown.select_dtypes("datetime").columns
    cells = shown.astype(dict.fromkeys(dates, "string")).astype(object)
    cells = cells.where(shown.notna(), "").replace({math.inf: "∞", -math.inf: "−∞"})
    rows = json.dumps([list(shown.columns), *cells.to_numpy().tolist()], separators=(",", ":"), default=str)
    with show.copyable(description):
        chosen = st.dataframe(shown, placeholder="", alt=description, **options)
        # In single quotation marks, or each double one would take six bytes.
        quoted = escape(rows, quote=False).replace("'", "&#39;")
        st.html(f"<span hidden data-grid='{quoted}'></span>")
    return chosen


def first_rows(frame: pd.DataFrame, total: int, description: str, rounded: Collection[str] = ()) -> None:
    """`frame` begins a result of `total` rows. Only the `rounded` columns lose digits."""
    shown = sendable(frame.iloc[:, :MOST_COLUMNS])
    formats: dict[Any, Any] = {
        name: st.column_config.NumberColumn(format="%.4g" if name in rounded else "%g")
        for name in shown.select_dtypes("float").columns
    }
    # The grid sizes a column by a few of its rows, and would clip one that is mostly blank.
    for name, texts in _texts(shown).items():
        longest = max(len(str(text)) for text in [name, *texts.dropna()])
        formats[name] = st.column_config.TextColumn(width=min(24 + 7 * longest, 320))
    grid(
        shown,
        description,
        column_config=formats,
        hide_index=True,
        height=390 if len(shown) > 10 else "content",
    )
    sizes = zip(shown.shape, (total, len(frame.columns)), ("row", "column"), strict=True)
    if parts := [f"{some:,} of {counted(whole, noun)}" for some, whole, noun in sizes if some < whole]:
        show.note(f"The first {', and '.join(parts)}. The download has them all.")
