"""A file that is read like the training file: one to score, or one to validate on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from core.table.lookups import looked_up_rows
from core.table.reading import FileTable, NewRows, Question, ReadOptions, read_bytes, read_new_rows
from core.table.table import Table

from . import show
from .runtime.background import when_ready
from .runtime.cache import Topic, forget_derived_from
from .upload_box import upload_box
from .widgets import button, scoped

Result = TypeVar("Result")

_READ: Topic[Any] = Topic(lasts="tab")


@dataclass(frozen=True, eq=False)
class HeldFile:
    """An upload box gives up its file at once, so the session holds it."""

    label: str  # of the box
    name: str
    data: bytes
    options: ReadOptions | None = None  # the answers to the reader's questions
    matched: bool = False  # the user has said which of its columns are which

    def table(self, like: Table) -> FileTable:
        return read_bytes(self.data, self.name, self.options, like=like, asks_encoding=True)

    def new_rows(self, like: Table) -> NewRows:
        rows = read_new_rows((self.data, self.name), self.options, like=like, asks_encoding=True)
        return looked_up_rows(rows, like)


def held(label: str) -> HeldFile | None:
    file: HeldFile | None = st.session_state.get(scoped(f"held {label}"))
    return file


def hold(label: str, file: HeldFile | None) -> None:
    if earlier := held(label):
        forget_derived_from(earlier)
    st.session_state[scoped(f"held {label}")] = file


def uploader(label: str, **look: Any) -> None:
    upload_box(label, lambda data, name: hold(label, HeldFile(label, name, data)), **look)


def when_read(file: HeldFile, like: Table, read: Callable[[HeldFile, Table], Result]) -> Result | None:
    """None while the page shows progress instead, or a question about the file."""
    try:
        key = _READ.key(file, like, read.__qualname__)  # one file is read in several ways
        return when_ready(key, lambda _: read(file, like), "Reading the file")
    except Question as question:
        show.answer(f"{file.name}: {question.asks}")
        with st.container(horizontal=True):
            for choice in question.choices:
                answered = replace(file, options=choice.options)
                button(show.code(choice.label), hold, file.label, answered, key=f"answer {choice.flag}")
        return None
