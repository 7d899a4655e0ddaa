"""Choosing a database's table or query, and fetching its rows. The work changes only once all have come."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from core.errors import InputError
from core.jobs import Progress
from core.table.additions import first_file
from core.table.database.fetching import TooLargeError, columns_of, contents_of, fetched
from core.table.reading import ReadOptions, reading_of
from core.table.reading.origin import Extract
from core.workspace.workspace import Workspace

from .. import show
from ..runtime.background import when_ready
from ..runtime.cache import Key, Topic, forget
from ..widgets import button, scoped
from . import reading_attempt
from .attempts import Purpose
from .databases import named_databases
from .reading_options import Upload

Result = TypeVar("Result")

_QUERY = "A query of my own"

_ASKED: Topic[Any] = Topic(lasts="tab")


@dataclass(frozen=True, eq=False)
class _Fetch:
    """One click. It counts by identity, so that the next asks the database again."""

    selection: Extract
    options: ReadOptions


def form(names: list[str]) -> None:
    name = names[0] if len(names) == 1 else st.selectbox("Database", names, key=scoped("database"))
    if (contents := _answer(_ASKED.key(scoped(name)), lambda _: contents_of(name), "Connecting")) is None:
        return
    table = st.selectbox(
        f"Table in {show.code(name)}",
        ["", *contents.tables],
        None,
        lambda one: one or _QUERY,
        key=scoped(f"table in {name}"),
        placeholder="Choose a table, or write a query",
    )
    if table is None:
        return
    selection = Extract(name, table)
    if not table:
        if contents.why_no_queries:
            show.note(contents.why_no_queries)
            return
        hint = "SELECT * FROM loans WHERE year >= 2020"
        query = st.text_area(
            "Query", key=scoped(f"query of {name}"), placeholder=hint, help="It can only read."
        )
        selection = replace(selection, query=query)
    if st.checkbox("Only a sample, which keeps all the events", key=scoped("database sample")):
        selection = _sample(selection)
    # The click is acted on here, where the selection includes whatever was typed just before it.
    button(
        "Read the rows",
        st.session_state.update,
        {scoped("open clicked"): True},
        key="open table",
        type="primary",
    )
    if st.session_state.pop(scoped("open clicked"), False):
        if not (selection.table or selection.query.strip()):
            show.error("Write the query first.")
        elif st.session_state.get(scoped("database sample")) and not selection.outcome:
            show.error("Choose the outcome to sample by.")
        else:
            _begin("open", selection, ReadOptions())
    fetch: _Fetch | None = st.session_state.get(scoped("fetch to open"))
    if fetch and fetch.selection != selection:  # its rows, or its error, are no longer wanted
        forget(_ASKED.key("open", st.session_state.pop(scoped("fetch to open"))))
    _follow("open")


def refresh(workspace: Workspace) -> None:
    """As a corrected file, so that steps, split and models are kept."""
    reading = reading_of(first_file(workspace.source))
    if reading and reading.origin and (selection := reading.origin.selection).connection in named_databases():
        with st.container(horizontal=True, vertical_alignment="center"):
            options = reading.options.for_another_version()
            button("Refresh", _begin, "correct", selection, options, icon=":material/refresh:", size="small")
            query = " ".join(selection.query.split())[:200]
            show.note(f"Reads {query or selection.table} from the database {selection.connection} again.")
        _follow("correct")


def _sample(selection: Extract) -> Extract:
    if not (selection.table or selection.query.strip()):
        return selection
    names = _answer(_ASKED.key(selection), lambda _: columns_of(selection), "Reading the names")
    with st.container(horizontal=True):
        outcome = st.selectbox(
            "Outcome to sample by",
            names or [],
            None,
            key=scoped("sampled by"),
            placeholder="Choose a column with two values",
            help="Every row of its rarer value is kept. Probabilities follow the whole table's rate.",
        )
        others = st.number_input(
            "Other rows, about", 100, None, selection.others, 10_000, key=scoped("others")
        )
    return replace(selection, outcome=outcome or "", others=others)


def _begin(purpose: Purpose, selection: Extract, options: ReadOptions) -> None:
    st.session_state[scoped(f"fetch to {purpose}")] = _Fetch(selection, options)


def _follow(purpose: Purpose) -> None:
    fetch: _Fetch | None = st.session_state.get(scoped(f"fetch to {purpose}"))
    if fetch is None:
        return
    key = _ASKED.latest(purpose, fetch)
    if data := _answer(key, lambda progress: fetched(fetch.selection, progress), "Fetching the rows"):
        del st.session_state[scoped(f"fetch to {purpose}")]
        forget(key)
        reading_attempt.start(purpose, Upload(data, fetch.selection.name), fetch.options)
        st.rerun()


def _answer(key: Key[Any], ask: Callable[[Progress], Result], doing: str) -> Result | None:
    """None while the page shows progress instead, or why the database gave none."""
    try:
        found: Result | None = when_ready(key, ask, doing)
    except TooLargeError as refusal:
        show.error(f"{refusal} Open a sample of it, or fewer rows and columns by a query.")
    except InputError as refusal:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.error(str(refusal))
            button("Try again", forget, key, key=f"try again {hash(key)}")
    else:
        return found
    return None
