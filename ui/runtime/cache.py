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


def cached(key: Key, compute: Callable[[], Result]) -> Result:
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
    if found is not None and not isinstance(found, str | float | int | tuple):
        forget_derived_from(found)


def forget_where(unwanted: Callable[[Key], bool]) -> None:
    for key in list(filter(unwanted, entries())):
        forget(key)


def forget_derived_from(source: object) -> None:
    forget_where(lambda key: _mentions(key, source))


def cancel_work_on(key: Key) -> None:
    """Stops this entry's job, or the jobs that work from its result. Whatever has finished stays."""
    memory = entries()
    result = found.value if isinstance(found := memory.get(key), Job) else found

    def unwanted(other: Key) -> bool:
        running = isinstance(job := memory[other], Job) and not job.finished()
        return running and (other == key or (result is not None and _mentions(other, result)))

    forget_where(unwanted)


def forget_all_but(source: object) -> None:
    """Keeps only the entries whose keys hold `source`."""
    forget_where(lambda key: not _mentions(key, source))


def _mentions(part: object, source: object) -> bool:
    if isinstance(part, tuple | frozenset):
        return any(_mentions(inner, source) for inner in part)
    return part is source
