"""Comparable steps: a low and a high value of each predictor, whatever its units."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..design.coding import Factor
from ..table.rounding import LEAST_GROUP, Rounding
from .changes import Pair
from .predictor import Predictor, Value

# Each column's rounding, where no individual's own value may be shown.
Roundings = Callable[[str], Rounding] | None

_COMMON = 0.05  # of the rows. Like a number's tails, a rarer level is extreme by chance.
_MOST_LEVELS = 20


def comparable_pair(predictor: Predictor, roundings: Roundings = None) -> Pair:
    """A number's quartiles; where those tie, its 10th and 90th percentiles, and then its extremes."""
    if predictor.levels and not predictor.is_factor:
        return Pair(0.0, 1.0)
    for share in (0.25, 0.1):
        low, high = values_at(predictor, (share, 1 - share), roundings)
        if low < high:
            return Pair(low, high)
    return Pair(*(roundings(predictor.name).range if roundings else predictor.quantiles(0, 1)))


def values_at(predictor: Predictor, shares: Sequence[float], roundings: Roundings = None) -> list[float]:
    found = predictor.quantiles(*shares)
    return list(map(roundings(predictor.name).near, found)) if roundings else found


def comparable_values(predictor: Predictor, roundings: Roundings = None) -> list[Value]:
    """A number's two values, or a factor's common levels in their own order."""
    if not predictor.levels:
        pair = comparable_pair(predictor, roundings)
        return [pair.base, pair.value]
    factor = next((coding for coding in predictor.codings if isinstance(coding, Factor)), None)
    if factor is None or len(factor.levels) <= 2:
        return list(predictor.levels)
    sizes = np.bincount(
        factor.codes(predictor.frame[predictor.name]), predictor.model.cases.individuals, len(factor.levels)
    )
    least = min(_COMMON * sizes.sum(), sizes.mean() / 2)
    common = int((sizes >= max(least, LEAST_GROUP)).sum())
    largest = np.argsort(-sizes, kind="stable")[: min(max(common, 2), _MOST_LEVELS)]
    return [factor.levels[at] for at in sorted(largest)]


def readable(values: Sequence[Value]) -> list[Value]:
    """Rising numbers without the digits that say nothing of their distance: 99 and 140.25 are 99 and 140."""
    numbers = [value for value in values if not isinstance(value, str)]
    gaps = [gap for gap in np.diff(numbers) if gap > 0]
    if not gaps:
        return list(values)
    places = max(-math.floor(math.log10(min(gaps) / 20)), 0)
    # Two digits at least, so that a small value keeps its logarithm.
    return [
        round(value, max(places, 1 - math.floor(math.log10(abs(value))))) if value else 0.0
        for value in numbers
    ]
