"""Work that is quick on a small table, and needs none of the slow libraries that a job first loads."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from core.jobs import Progress, unwatched
from core.table.table import Table

from .background import when_ready
from .cache import cached

Result = TypeVar("Result")

_MOST_CELLS_AT_ONCE = 1_000_000


def compute(table: Table, choices: Hashable, work: Callable[[Progress], Result], doing: str) -> Result | None:
    """At once for a small table. For a large one, None while a job runs."""
    key = doing, table, choices
    if table.frame.size <= _MOST_CELLS_AT_ONCE:
        return cached(key, lambda: work(unwatched))
    return when_ready(key, work, doing)
