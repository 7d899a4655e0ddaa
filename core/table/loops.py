"""Loops over a large table's columns and values, which stop when their job is cancelled."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from ..jobs import checkpoint

Column = TypeVar("Column")
Value = TypeVar("Value")
Result = TypeVar("Result")

_LONG = 50_000  # rows
_MOST_THREADS = 8  # each holds a few copies of its column


def by_column(work: Callable[[Column], Result], columns: Iterable[Column], rows: int) -> list[Result]:
    """Long columns are taken side by side, since pyarrow and NumPy let go of the interpreter."""

    def unless_cancelled(column: Column) -> Result:
        checkpoint()
        return work(column)

    if rows <= _LONG:
        return list(map(unless_cancelled, columns))
    job = copy_context()  # a new thread would not know which job it works for
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(lambda column: job.copy().run(unless_cancelled, column), columns))


def by_value(work: Callable[[Value], Result], values: Sequence[Value]) -> list[Result]:
    """As `map`, but a cancelled job stops part way."""
    results: list[Result] = []
    for start in range(0, len(values), _LONG):
        checkpoint()
        results += map(work, values[start : start + _LONG])
    return results
