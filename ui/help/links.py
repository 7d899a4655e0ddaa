"""The app's links to the manual. They open a tab of plain HTML, so the work and its jobs go on."""

import streamlit as st

from .serving import PATH, add_routes

# By the URL of the app's page; any other has the manual's page of its own name.
_TOPICS = {
    "": "preparing",
    "explore": "preparing#exploring",
    "model": "models",
    "roc": "validation",
    "report": "reports",
}

# The manual cannot ask Streamlit whether the user chose light or dark.
_SHARE_THEME = """<script>window.logitlabTheme ??= ["pointerdown", "keydown"].map((type) =>
  addEventListener(type, ({ target }) => target.closest?.(".ll-to-manual") &&
    localStorage.setItem("logitlab theme", getComputedStyle(target).colorScheme)));</script>"""


def topic_of(page: str, has_work: bool) -> str:
    return _TOPICS.get(page, page) if page or has_work else "files"


def help_link(page: str, has_work: bool) -> None:
    """At the top right of every page."""
    add_routes()
    st.html(_link(topic_of(page, has_work), "Help", "Help with this page, in a new tab", "ll-page-help"))
    st.html(_SHARE_THEME, unsafe_allow_javascript=True)


def walkthroughs_link() -> None:
    st.html(_link("", "Or follow a walk-through", "Four walk-throughs, in a new tab"), width="content")


def _link(topic: str, label: str, title: str, style: str = "") -> str:
    # Relative, so that it holds under any base path or proxy.
    return (
        f'<a class="ll-to-manual {style}" href="{PATH}/{topic}" target="_blank" title="{title}">{label}</a>'
    )
