"""A scorecard's scale: points in place of log-odds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from ..arrays import Floats
from ..errors import InputError

Number = TypeVar("Number", float, Floats)

MOST_RISK_POINTS = 100


@dataclass(frozen=True)
class PointScale:
    """`points` stand for `odds` to 1 against the event, and `doubling` more double those odds."""

    points: float = 600.0
    odds: float = 50.0
    doubling: float = 20.0

    @property
    def factor(self) -> float:
        """The points lost for each unit of log-odds."""
        return self.doubling / math.log(2)

    @property
    def offset(self) -> float:
        """The points at even odds."""
        return self.points - self.factor * math.log(self.odds)

    def of(self, log_odds: Number) -> Number:
        return self.offset - self.factor * log_odds

    def log_odds(self, points: Number) -> Number:
        return (self.offset - points) / self.factor

    @property
    def fault(self) -> str:
        if abs(self.points) <= 1e6 and 1e-6 <= self.odds <= 1e6 and 0.01 <= self.doubling <= 1e6:
            return ""
        return (
            "A scale takes points, odds above 0, and at least 0.01 points to double the odds, as in "
            "600, 50, 20; none beyond a million."
        )


def typed_scale(typed: str | Iterable[float]) -> PointScale:
    """From three numbers, or text such as "600,50,20"."""
    try:
        points, odds, doubling = map(float, typed.split(",") if isinstance(typed, str) else typed)
    except (TypeError, ValueError):
        raise InputError(
            "A scale is three numbers, as in 600,50,20: the points, the odds against the event that they "
            "stand for, and the points that double those odds."
        ) from None
    return PointScale(points, odds, doubling)
