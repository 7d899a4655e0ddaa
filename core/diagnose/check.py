"""What every check gives: a status and its remedies, or the reason that it does not apply."""

from dataclasses import dataclass
from typing import Literal

from ..workspace.remedies import Refit

# A note is a fact worth knowing about a model that may well be sound. Only a warning is an alarm.
Status = Literal["warning", "note", "fine", "skipped"]

MOST_REMEDIES = 3


@dataclass(frozen=True, eq=False)
class Check:
    """The result of one diagnostic check. Each subclass adds its own evidence."""

    status: Status
    remedies: tuple[Refit, ...]


@dataclass(frozen=True, eq=False)
class Skipped(Check):
    reason: str


def skipped(reason: str) -> Skipped:
    return Skipped("skipped", (), reason)


def warning_if(found: object) -> Status:
    return "warning" if found else "fine"
