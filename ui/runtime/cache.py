"""Results that a session has already computed. No other session can see them.

A key's inputs are frozen values; tables, assessments and scores among them count by identity, so no
look-up ever reads a cell.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import streamlit as st

from core.jobs import Job

Result = TypeVar("Result")

_MOST_ENTRIES = 400


@dataclass(frozen=True)
class Key(Generic[Result]):
    """Names one result in the cache, and carries its type."""

    topic: "Topic[Result]"
    inputs: tuple[Hashable, ...]  # all that the result depends on


class Topic(Generic[Result]):
    """One kind of result. Its keys can equal no other topic's, and they give the result its type."""

    def __init__(self, lasts: Literal["page", "tab", "session"] = "page") -> None:
        """Its jobs go on while a page shows them, while the tab is open, or for as long as the session."""
        self.lasts = lasts

    def key(self, *inputs: Hashable) -> Key[Result]:
        return Key(self, inputs)

    def latest(self, about: Hashable, *inputs: Hashable) -> Key[Result]:
        """Where the next choice makes a result worthless: forgets and cancels the others `about` this."""
        key = self.key(about, *inputs)
        for other in self.held():
            if other.inputs[0] == about and other != key:
                forget(other)
        return key

    def held(self) -> list[Key[Result]]:
        """The least recently used first."""
        return [key for key in entries() if key.topic is self]


def entries() -> OrderedDict[Key[Any], Any]:
    """The least recently used first."""
    found: OrderedDict[Key[Any], Any] = st.session_state.setdefault("memory", OrderedDict())
    return found


def in_use() -> set[Key[Any]]:
    """What this run of the page has asked for."""
    found: set[Key[Any]] = st.session_state.setdefault("in use", set())
    return found


def is_running(entry: object) -> bool:
    return isinstance(entry, Job) and not entry.finished()


def result_of(entry: object) -> object:
    return entry.value if isinstance(entry, Job) else entry


def cached(key: Key[Result], compute: Callable[[], Result]) -> Result:
    """The result under `key`, computed if absent. The least recently used one makes room."""
    memory = entries()
    if key not in memory:
        memory[key] = compute()
        if len(memory) > _MOST_ENTRIES:
            forget(next(iter(memory)))
    memory.move_to_end(key)
    in_use().add(key)
    result: Result = memory[key]
    return result


def forget(key: Key[Any]) -> None:
    """Also forgets whatever was computed from this entry, which would keep it alive."""
    memory = entries()
    for unwanted in with_derived(key):
        if isinstance(found := memory.pop(unwanted, None), Job):
            found.cancel()


def with_derived(key: Key[Any]) -> list[Key[Any]]:
    """This key, and those of whatever was computed from its entry, however indirectly."""
    memory, keys = entries(), [key]
    for one in keys:
        found = result_of(memory.get(one))
        if found is not None and not isinstance(found, str | float | int | tuple):
            keys += [other for other in memory if _mentions(other, found) and other not in keys]
    return keys


def _forget_where(unwanted: Callable[[Key[Any]], bool]) -> None:
    for key in list(filter(unwanted, entries())):
        forget(key)


def forget_derived_from(source: object) -> None:
    _forget_where(lambda key: _mentions(key, source))


def cancel_work_on(key: Key[Any]) -> None:
    """Stops this entry's job, or the jobs that work from its result. Whatever has finished stays."""
    memory = entries()
    result = result_of(memory.get(key))

    def unwanted(other: Key[Any]) -> bool:
        running = is_running(memory[other])
        return running and (other == key or (result is not None and _mentions(other, result)))

    _forget_where(unwanted)


def forget_all_but(source: object) -> None:
    """Keeps only the entries whose keys hold `source`."""
    _forget_where(lambda key: not _mentions(key, source))


def _mentions(part: object, source: object) -> bool:
    if isinstance(part, Key):
        return _mentions(part.inputs, source)
    if isinstance(part, tuple | frozenset):
        return any(_mentions(inner, source) for inner in part)
    return part is source
