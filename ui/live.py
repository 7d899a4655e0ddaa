"""Hosts a live picture from core/web on a page: the only JavaScript that knows Streamlit."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.web.assets import bundle

from .runtime import inbox
from .widgets import scoped

# A state, since the browser repeats it with every rerun. A trigger is lost if the next rerun is on its heels.
_ADAPTER = """
const mounted = new WeakMap();

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".ll-live");
  if (!mounted.has(root)) {
    const link = {};
    link.picture = mount(root, (message) => link.send("message", { ...message, sent: performance.now() }));
    mounted.set(root, link);
  }
  root.dataset.rows = data.rowsShown;
  mounted.get(root).send = setStateValue;
  mounted.get(root).picture.update(data);
}
"""


def live_picture(
    name: str,
    scripts: tuple[str, ...],
    styles: tuple[str, ...],
    data: Mapping[str, object],
    on_message: Callable[[dict[str, Any]], object],
    rows: str,
) -> None:
    """`data` must be plain JSON: one NumPy number, NaN or infinity spoils all of it.

    `rows` says which rows it shows, beneath each downloaded picture.
    """
    key = scoped(f"live {name}")

    def receive(told: dict[str, Any]) -> None:
        if message := told.get("message"):
            st.session_state[f"{key} seen"] = message.get("id", 0)
            on_message(message)

    # Registering again is cheap, and each Streamlit runtime keeps a registry of its own.
    component = st.components.v2.component(
        name,
        html='<div class="ll-live">\n</div>',
        css=bundle(*styles),
        js=bundle(*scripts) + _ADAPTER,
        isolate_styles=False,
    )
    seen = st.session_state.get(f"{key} seen", 0)
    component(
        key=key,
        data={**data, "seen": seen, "rowsShown": rows},
        on_message_change=inbox.callback(key, receive),
    )
