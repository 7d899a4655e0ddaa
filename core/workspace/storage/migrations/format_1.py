"""From format 1 to format 2."""

from collections.abc import Callable
from typing import Any

Record = dict[str, Any]

_CHANGES: tuple[Callable[[Record], None], ...] = ()


def upgrade(record: Record) -> None:
    for change in _CHANGES:
        change(record)
