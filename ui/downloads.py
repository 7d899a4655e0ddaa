"""A download whose file may take over a second to make."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.explain.sheet import csv_bytes
from core.jobs import Progress

from . import show
from .runtime.background import when_ready
from .runtime.cache import Topic, cached
from .widgets import button

# This many are written as CSV in well under a second.
_CELLS_AT_ONCE = 300_000

# Streamlit cannot start a download, so this presses the real button once the browser has drawn it.
_PRESS = """<script>(function press(tries) {{
  const button = document.querySelector(".st-key-{} [data-testid=stDownloadButton] button:enabled");
  if (button) button.click(); else if (tries) setTimeout(press, 100, tries - 1);
}})(100);</script>"""


@dataclass(eq=False)
class _Order:
    placed: bool = False
    delivered: bool = False

    def place(self) -> None:
        self.placed = True


_ORDER: Topic[_Order] = Topic()
_FILE: Topic[bytes] = Topic(lasts="tab")


def slow_download(
    label: str,
    make: Callable[[Progress], bytes],
    file_name: str,
    mime: str,
    *,
    source: Hashable,
    doing: str,
    status: DeltaGenerator,
    **look: Any,
) -> None:
    """One click makes the file as a job, with its progress in `status`, and then saves it.

    `source` is what the file is made from: the file is forgotten when that changes.
    """
    key = _ORDER.latest((st.session_state["page"], label), source)
    order, name, content = cached(key, _Order), show.file_stem(label), None
    look["icon"] = ":material/download:"
    if order.placed:
        with status:
            try:
                content = when_ready(_FILE.key(order), make, doing)
            except InputError as refusal:
                show.error(str(refusal))
    with st.container(key=name, width="content", gap=None):
        if content is None:
            button(label, order.place, key=f"order {name}", disabled=order.placed, **look)
            return
        st.download_button(label, lambda: content, file_name, mime, on_click="ignore", **look)
        if not order.delivered:
            st.html(_PRESS.format(name), width="content", unsafe_allow_javascript=True)
            order.delivered = True


def download_all(
    label: str, frame: Callable[[], pd.DataFrame], name: str, cells: int, source: Hashable, **look: Any
) -> None:
    """As `show.download`, but a file of many `cells` is written by a job."""
    if cells <= _CELLS_AT_ONCE:
        show.download(label, frame, name, **look)
        return
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        button, status = st.container(width="content"), st.container(width="content")
    with button:
        slow_download(
            label,
            lambda progress: _csv(frame(), progress),
            f"{show.file_stem(name)}.csv",
            "text/csv",
            source=source,
            doing="Writing the file",
            status=status,
            size="small",
            **look,
        )


def _csv(frame: pd.DataFrame, progress: Progress) -> bytes:
    header, step = csv_bytes(frame.head(0)), max(_CELLS_AT_ONCE // len(frame.columns), 1)
    parts = [header]
    for start in range(0, len(frame), step):
        progress(start / len(frame))
        parts.append(csv_bytes(frame.iloc[start : start + step]).removeprefix(header))
    return b"".join(parts)
