"""A download whose file may take over a second to make."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.jobs import Progress

from .. import show
from ..background import when_ready
from ..latest import keep_only
from ..memory import Key, remembered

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


def slow_download(
    label: str,
    make: Callable[[Progress], bytes],
    file_name: str,
    mime: str,
    *,
    source: Key,
    doing: str,
    status: DeltaGenerator,
    **look: Any,
) -> None:
    """One click makes the file as a job, with its progress in `status`, and then saves it.

    `source` is what the file is made from: the file is forgotten when that changes.
    """
    keep_only(key := ("download", label, source))
    order, name, content = remembered(key, _Order), show.file_stem(label), None
    look["icon"] = ":material/download:"
    if order.placed:
        with status:
            try:
                content = when_ready(("file", order), make, doing)
            except InputError as refusal:
                show.error(str(refusal))
    with st.container(key=name, width="content", gap=None):
        if content is None:
            st.button(label, on_click=order.place, disabled=order.placed, **look)
            return
        st.download_button(label, lambda: content, file_name, mime, on_click="ignore", **look)
        if not order.delivered:
            st.html(_PRESS.format(name), width="content", unsafe_allow_javascript=True)
            order.delivered = True
