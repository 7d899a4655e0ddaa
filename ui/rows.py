"""The first rows of a long result."""

from collections.abc import Collection

import pandas as pd
import streamlit as st

from core.errors import counted

from . import show

MOST_ROWS = 1_000
_MOST_CELLS = 15_000


def sendable(frame: pd.DataFrame, most_cells: int = _MOST_CELLS) -> pd.DataFrame:
    """As many of the first rows as the browser should get."""
    shown = frame.head(min(MOST_ROWS, max(most_cells // len(frame.columns), 5)))
    # A categorical column would carry every one of its levels to the browser.
    return shown.astype(dict.fromkeys(shown.select_dtypes("category").columns, "string"))


def first_rows(frame: pd.DataFrame, total: int, description: str, rounded: Collection[str] = ()) -> None:
    """`frame` begins a result of `total` rows. Only the `rounded` columns lose digits."""
    shown = sendable(frame)
    formats = {
        name: st.column_config.NumberColumn(format="%.4g" if name in rounded else "%g")
        for name in shown.select_dtypes("float").columns
    }
    st.dataframe(
        shown,
        column_config=formats,
        hide_index=True,
        placeholder="",
        height=390 if len(shown) > 10 else "content",
        alt=description,
    )
    if len(shown) < total:
        show.note(f"The first {len(shown):,} of {counted(total, 'row')}. The download has them all.")
