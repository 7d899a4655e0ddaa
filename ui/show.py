"""Puts text, tables and charts on the page.

Streamlit reads its labels, alerts and captions as Markdown, so a user's text reaches the page only
through these functions, as a select box's option, or inside `code`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from core.errors import InputError, Notice
from core.explain.glossary import GLOSSARY
from core.explain.sheet import Cell, Sheet, csv_bytes
from core.learn.lessons import EXPLAINED_BY
from core.web.assets import bundle
from core.web.markup import notice_html, sheet_html, tiles_html

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    from streamlit.delta_generator import DeltaGenerator


def code(text: str) -> str:
    """A user's text for a Markdown label."""
    line = " ".join(text.split()) or " "
    if re.fullmatch(r"[^\W\d_][^\W_]*([ _][^\W_]+)*", line):
        return line
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    # A zero-width space stops Streamlit's own :directives: and $maths$, which ignore code spans.
    return f"{fence} {line.replace(':', ':' + chr(0x200B))} {fence}"


def help_for(key: str) -> str:
    lesson = EXPLAINED_BY.get(key)
    return GLOSSARY[key].help + (f" [Lesson: {lesson.title}]({lesson.link})" if lesson else "")


def _with_lesson_links(markup: str) -> str:
    """Follows each glossary term with a link to its lesson, in a new tab so that the page stays."""

    def linked(term: re.Match[str]) -> str:
        lesson = EXPLAINED_BY.get(term[1])
        if lesson is None:
            return term[0]
        name = escape(f"Lesson: {lesson.title}")
        attributes = f'href="{lesson.link}" target="_blank" aria-label="{name}" title="{name}"'
        return f'{term[0]}<a class="ll-lesson-link" {attributes}></a>'

    return re.sub(r'<span class="ll-help" data-term="(\w+)".*?</span>', linked, markup)


def answer(sentence: str) -> None:
    """The sentence that opens a page or a section."""
    st.html(f'<p class="ll-answer">{escape(sentence)}</p>')


def heading(text: str) -> None:
    st.html(f'<h2 class="ll-title">{escape(text)}</h2>')


def note(text: str) -> None:
    st.html(f'<p class="ll-note" style="margin:0">{escape(text)}</p>')


def bullets(sentences: Iterable[str]) -> None:
    st.html(f'<ul class="ll-list">{"".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)}</ul>')


def error(message: str) -> None:
    st.html(f'<div class="ll-notice ll-error" role="alert">{escape(message)}</div>')


def notice(found: Notice) -> None:
    st.html(notice_html(found))


def notices(found: Iterable[Notice]) -> None:
    for one in dict.fromkeys(found):
        notice(one)


def progress(text: str, share_done: float) -> None:
    value = f' value="{share_done:.3f}"' if share_done else ""
    st.html(f'<label class="ll-progress">{escape(text)}<progress{value}></progress></label>')


def tiles(figures: Iterable[tuple[Cell, Cell]]) -> None:
    st.html(_with_lesson_links(tiles_html(figures)))


def copyable(name: str) -> DeltaGenerator:
    """A place for one table, which `download_tools` gives its Copy button. `name` is unique on the page."""
    return st.container(gap=None, key=f"ll-table-{name}")


def sheet(table: Sheet, key: str = "") -> None:
    """A table under its title, with its CSV download. `key` tells apart two of one title."""
    with copyable(f"{table.title} {key}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading(table.title)
            download("CSV", table.to_frame, table.title, key=key, type="tertiary")
        st.html(_with_lesson_links(sheet_html(table)))


def download(label: str, frame: Callable[[], pd.DataFrame], name: str, key: str = "", **style: Any) -> None:
    """The file is made only when the button is clicked."""
    st.download_button(
        label,
        lambda: csv_bytes(frame()),
        f"{file_stem(name)}.csv",
        "text/csv",
        key=f"download {name} {key}",
        on_click="ignore",
        icon=":material/download:",
        size="small",
        **style,
    )


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-") or "logitlab"


def chart(figure: go.Figure, name: str, rows: str, **options: Any) -> Any:
    """`name` describes the picture to screen readers, names its file, and is unique on the page.

    `rows` says which rows it shows, beneath the downloaded picture. See core/explain/rows_shown.py.
    """
    config = {
        "displaylogo": False,
        "modeBarButtons": [["resetScale2d"]],
        "toImageButtonOptions": {
            "filename": file_stem(name),
            "caption": f"{name}. {rows}",
        },  # read by `download_tools`
    }
    return st.plotly_chart(figure, key=f"chart {name}", config=config, alt=name, **options)


def download_tools() -> None:
    """Gives every picture its PNG, SVG and CSV buttons, every table Copy, and every term its help."""
    # Streamlit drops a script that has a tag in it, even inside a string.
    tools = re.sub(r"<(?=[/\w])", r"\\x3c", bundle("captions.js", "copying.js", "saving.js", "help.js"))
    script = f'if (!document.querySelector(".ll-saving")) (() => {{\n{tools}}})();'
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def lazy_tabs(key: str, views: Mapping[str, Callable[..., None]], *arguments: object) -> None:
    """One tab a view. Only the open one runs, and a refusal stays inside its tab."""
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    view(*arguments)
                except InputError as refusal:
                    error(str(refusal))


def link(page: str, label: str) -> None:
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", icon_position="right")


def dead_end(lack: str, page: str, label: str) -> NoReturn:
    """Says what the page lacks, links to where to get it, and stops."""
    answer(lack)
    link(page, label)
    st.stop()
