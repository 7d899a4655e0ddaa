"""Matching a second or new file's columns, and its outcome's values, with the training file's."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import streamlit as st

from core.errors import quoted
from core.table.columns import levels_of
from core.table.lookups import keys_in_place_of
from core.table.reading import ReadOptions, Source, read_source, reading_of
from core.table.reading.assemble import column_names
from core.table.reading.mapping import same_value, values_of
from core.table.reading.vocabulary import MISSING_ANYWHERE
from core.table.table import Table

from . import show, uploads
from .runtime.background import when_ready
from .runtime.cache import Topic
from .widgets import button, scoped

_MOST_VALUES = 8
_MOST_OPTIONAL = 12
_UNANSWERED = "\0"
_SOURCE_VALUES: Topic[tuple[list[str], list[str]]] = Topic()


def _unread(file: uploads.HeldFile, like: Table) -> Source:
    return read_source((file.data, file.name), file.options, like=like, asks_encoding=True)


def is_matched(
    file: uploads.HeldFile, like: Table, needed: Sequence[str], outcome: str = "", useful: Sequence[str] = ()
) -> bool:
    """False while the page asks which of the file's columns and values are the `needed` ones.

    It also asks for the first few `useful` ones, if the file has columns to spare.
    """
    if file.matched:
        return True
    if (source := uploads.when_read(file, like, _unread)) is None:
        return False
    columns = dict(zip(column_names(source.columns, like), source.columns, strict=True))
    joined = (
        names for keys, names in keys_in_place_of(like, [*needed, *useful]) if set(keys) <= set(columns)
    )
    found = {*columns, *(name for names in joined for name in names)}
    spare = [name for name in columns if name not in like.frame]
    absent = [name for name in dict.fromkeys(needed) if name not in found] if spare else []
    optional = [name for name in dict.fromkeys(useful) if name not in found and name not in needed]
    absent += optional[:_MOST_OPTIONAL] if len(spare) > len(absent) else []
    if not absent and outcome not in columns:
        return True
    intro, key = st.container(), scoped(f"match {id(file)}")
    chosen = _pickers(absent, spare, f"{key} column", needed)
    renames = tuple((theirs, ours) for ours, theirs in chosen.items() if theirs)
    recodes: tuple[tuple[str, str, str], ...] = ()
    if column := columns.get(chosen.get(outcome) or outcome):
        seen = when_ready(
            _SOURCE_VALUES.key(file, like, outcome, column.position),
            lambda _: (values_of(column), levels_of(like.column(outcome))),
            "Reading the outcome",
            quick_on=like,
        )
        if seen is None:
            return False
        if not (absent or _are_strange(*seen, like, outcome)):
            return True
        if _are_strange(*seen, like, outcome):
            recodes = _recodes(*seen, outcome, f"{key} {column.position}")
    with intro:
        what = "columns" if absent else "outcome's values"
        show.answer(f"{quoted(file.name)} does not have the same {what}. Say which is which.")
    options = replace(file.options or ReadOptions(), renames=renames, recodes=recodes)
    twice = len(dict(renames)) < len(renames)
    if twice:
        show.error("A column of the file can stand for only one.")
    waits = twice or (outcome in absent and not column) or any(one[2] == _UNANSWERED for one in recodes)
    with st.container(horizontal=True):
        button("Use this file", _use, file, options, type="primary", key=f"use {file.label}", disabled=waits)
        button("Choose another", uploads.hold, file.label, None, key=f"drop {file.label}")
    return False


def _pickers(
    absent: Sequence[str], spare: list[str], key: str, needed: Sequence[str]
) -> dict[str, str | None]:
    """A name that contains ours, or is nearly the same, is suggested."""
    chosen: dict[str, str | None] = {}
    if not absent:
        return chosen
    with st.container(horizontal=True):
        for name in absent:
            free = [one for one in spare if one not in chosen.values()]
            alike = [one for one in free if len(name) > 2 and name.casefold() in one.casefold()]
            guess = alike if len(alike) == 1 else get_close_matches(name, free, 1, 0.8)
            chosen[name] = st.selectbox(
                show.code(f"Column for {quoted(name)}" + " (optional)" * (name not in needed)),
                spare,
                spare.index(guess[0]) if guess else None,
                key=f"{key} {name}",
                placeholder="Not in this file",
                width=240,
            )
    return chosen


def _are_strange(theirs: list[str], ours: list[str], like: Table, outcome: str) -> bool:
    """Where both files have a few values, and the reader would not know this file's."""
    reading = reading_of(like)
    record = reading.column(outcome) if reading else None
    codes = [code for code, _ in (*record.value_labels, *record.recoded)] if record else []
    known = set(map(same_value, [*ours, *codes]))
    present = set(map(same_value, theirs)) - set(map(same_value, [*MISSING_ANYWHERE, "NA"]))
    return max(len(theirs), len(ours)) <= _MOST_VALUES and bool(present - known)


def _recodes(theirs: list[str], ours: list[str], outcome: str, key: str) -> tuple[tuple[str, str, str], ...]:
    """Nothing is filled in: a 1 beside a 2 need not mean what a 1 beside a 0 does."""
    recodes = []
    with st.container(horizontal=True):
        for value in sorted(one for one in theirs if one not in (*MISSING_ANYWHERE, "NA")):
            level = st.selectbox(
                show.code(f"Its {quoted(value)} means"),
                [*ours, ""],
                None,
                format_func=lambda level: f"{outcome} = {level}" if level else "Not known",
                key=f"{key} {value}",
                placeholder="Choose",
                width=240,
            )
            recodes.append((outcome, value, _UNANSWERED if level is None else level))
    return tuple(recodes)


def _use(file: uploads.HeldFile, options: ReadOptions) -> None:
    uploads.hold(file.label, replace(file, options=options, matched=True))
