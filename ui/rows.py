"""The first rows of a long result."""

import pandas as pd
import streamlit as st

from core.errors import counted

from . import show

_MOST_ROWS = 1_000
_MOST_CELLS = 15_000


def first_rows(frame: pd.DataFrame, total: int, description: str) -> None:
    """`frame` is the result or its beginning, and `total` its whole length."""
    shown = frame.head(min(_MOST_ROWS, max(_MOST_CELLS // len(frame.columns), 5)))
    # A categorical column would carry every one of its levels to the browser.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category").columns, "string"))
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="",
        height=min(390, 38 + 35 * len(shown)),
        alt=description,
    )
    if len(shown) < total:
        show.note(f"The first {len(shown):,} of {counted(total, 'row')}. The download has them all.")
