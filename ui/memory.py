"""Results that a session has already computed. No other session can see them.

Keys are tuples of frozen values; tables, assessments and scores in them count by identity, so no
look-up ever reads a cell.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from core.jobs import Job

Result = TypeVar("Result")
Key = tuple[Hashable, ...]

_MOST_ENTRIES = 400


def entries() -> OrderedDict[Key, Any]:
    """The least recently used first."""
    found: OrderedDict[Key, Any] = st.session_state.setdefault("memory", OrderedDict())
    return found


def remembered(key: Key, compute: Callable[[], Result]) -> Result:
    memory = entries()
    if key not in memory:
        memory[key] = compute()
        if len(memory) > _MOST_ENTRIES:
            forget(next(iter(memory)))
    memory.move_to_end(key)
    result: Result = memory[key]
    return result


def forget(key: Key) -> None:
    """Also forgets whatever was computed from this entry, which would keep it alive."""
    found = entries().pop(key, None)
    if isinstance(found, Job):
        found.cancel()
        found = found.value
    if found is not None and not isinstance(found, str | float | int):
        forget_derived_from(found)


def forget_derived_from(source: object) -> None:
    def mentions(part: object) -> bool:
        return part is source or (isinstance(part, tuple) and any(map(mentions, part)))

    for key in [key for key in entries() if mentions(key)]:
        forget(key)
