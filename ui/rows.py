"""A long result: its first rows on the page, and all of them in a download."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import counted
from core.explain.sheet import csv_bytes
from core.jobs import Progress

from . import show
from .background import asked_for, when_ready
from .latest import keep_only
from .memory import Key

MOST_ROWS = 1_000
_FEWEST_ROWS = 5
_MOST_CELLS = 15_000
_MOST_TEXT_BYTES = 300_000
# This many are written as CSV in well under a second.
_CELLS_AT_ONCE = 300_000


def sendable(frame: pd.DataFrame, most_cells: int = _MOST_CELLS) -> pd.DataFrame:
    """As many of the first rows as the browser should get."""
    shown = frame.head(min(MOST_ROWS, max(most_cells // len(frame.columns), _FEWEST_ROWS)))
    # A categorical column would carry every one of its levels to the browser.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category").columns, "string"))
    sizes = _texts(shown).map(lambda text: len(str(text).encode())).sum(axis=1)
    return shown.head(max((sizes.cumsum() <= _MOST_TEXT_BYTES).sum(), _FEWEST_ROWS))


def _texts(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.select_dtypes(["string", "object"])


def first_rows(frame: pd.DataFrame, total: int, description: str, rounded: Collection[str] = ()) -> None:
    """`frame` begins a result of `total` rows. Only the `rounded` columns lose digits."""
    shown = sendable(frame)
    formats: dict[Any, Any] = {
        name: st.column_config.NumberColumn(format="%.4g" if name in rounded else "%g")
        for name in shown.select_dtypes("float").columns
    }
    # The grid sizes a column by a few of its rows, and would clip one that is mostly blank.
    for name, texts in _texts(shown).items():
        longest = max(len(str(text)) for text in [name, *texts.dropna()])
        formats[name] = st.column_config.TextColumn(width=min(24 + 7 * longest, 320))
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


def download_all(
    label: str, frame: Callable[[], pd.DataFrame], name: str, cells: int, source: Key, **style: Any
) -> None:
    """As `show.download`, but a file of many `cells` is first written by a job, when the user asks.

    `source` is the key of what the frame is made from.
    """
    keep_only(key := ("csv", name, source))
    if cells <= _CELLS_AT_ONCE:
        show.download(label, frame, name, **style)
        return
    icon = ":material/download:"
    if not asked_for(key, label, icon=icon, **style):
        return
    place = st.empty()
    with place.container(width=380):
        written = when_ready(key, lambda progress: _csv(frame(), progress), "Writing the file")
    if written:
        place.download_button(
            f"Save the file ({len(written) / 1e6:,.0f} MB)",
            lambda: written,
            f"{show.file_stem(name)}.csv",
            "text/csv",
            key=f"save {name}",
            on_click="ignore",
            type="primary",
            icon=icon,
            size="small",
        )


def _csv(frame: pd.DataFrame, progress: Progress) -> bytes:
    header, step = csv_bytes(frame.head(0)), max(_CELLS_AT_ONCE // len(frame.columns), 1)
    parts = [header]
    for start in range(0, len(frame), step):
        progress(start / len(frame))
        parts.append(csv_bytes(frame.iloc[start : start + step]).removeprefix(header))
    return b"".join(parts)
