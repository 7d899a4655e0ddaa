"""Brings saved work of an earlier format up to date, as plain JSON and one format at a time.

A migration imports none of today's classes, so it reads its format the same way for ever.
"""

from collections.abc import Callable
from typing import Any

from . import format_1

Record = dict[str, Any]

# By the format that each reads. Any change to what is saved needs one more.
_MIGRATIONS: dict[int, Callable[[Record], None]] = {1: format_1.upgrade}
FORMAT = len(_MIGRATIONS) + 1


def upgraded(record: Record) -> Record:
    """Changes `record` in place."""
    for number in range(record["format"], FORMAT):
        _MIGRATIONS[number](record)
    record["format"] = FORMAT
    return record
