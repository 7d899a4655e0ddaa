"""Array types, and the few array routines that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

_ROUNDING = 1e-9  # a difference that should be 0 is no typical distance
_SAMPLED = 10_000  # values, which are enough for a scale


def quantiles(values: Floats, shares: ArrayLike, weight: Floats) -> Floats:
    """R's default quantiles of the values, each repeated `weight` times."""
    shares = np.atleast_1d(np.asarray(shares, dtype=float))
    if (weight == 1).all():
        # NumPy sorts with vector instructions, which is quicker than its selection from unsorted values.
        return _sorted_quantiles(values if (values[1:] >= values[:-1]).all() else np.sort(values), shares)
    if (weight != np.round(weight)).any():
        weight = weight / weight.mean()
    order = np.argsort(values)
    order = order[weight[order] > 0]
    # Rounded, or a sum that should be whole could fall either side of its rank.
    ordered, ends = values[order], np.cumsum(weight[order]).round(6)
    position = shares * (ends[-1] - 1)
    whole = np.floor(position)
    below, above = (
        ordered[np.minimum(np.searchsorted(ends, rank, side="right"), len(ordered) - 1)]
        for rank in (whole, whole + 1)
    )
    # An extreme value that weighs less than one row has no rank of its own.
    return np.select(
        [shares == 0, shares == 1], ordered[[0, -1], None], below + (position - whole) * (above - below)
    )


def _sorted_quantiles(ordered: Floats, shares: Floats) -> Floats:
    """`np.quantile` to the last digit, without its pass over the values."""
    if np.isnan(ordered[-1]):
        return np.full(len(shares), np.nan)
    part, whole = np.modf(shares * (len(ordered) - 1))
    below, above = (ordered.take(whole.astype(int) + step, mode="clip") for step in (0, 1))
    gap = above - below
    return np.asarray(np.where(part < 0.5, below + gap * part, above - gap * (1 - part)))


def has_more_distinct(values: Floats, count: int) -> bool:
    """Whether over `count` different values occur. The first few usually settle it, and spare a sort."""
    return len(np.unique(values[: 100 * count])) > count or len(np.unique(values)) > count


def centre_and_scale(values: Floats | Flags) -> tuple[float, float]:
    """About the median, and the typical distance from it of the others. No far-out value moves either."""
    centre = np.median(values[:: len(values) // _SAMPLED + 1])
    distances = np.abs(values - centre)
    others = distances[distances > _ROUNDING * min(distances.max(), 1)]
    return float(centre), float(np.median(others[:: len(others) // _SAMPLED + 1])) if len(others) else 1.0


def evenly_spaced(length: int, most: int) -> Ints:
    """Up to `most` of so many places, from the first to the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def share(part: float, whole: float) -> float:
    """A ratio that is undefined, not zero, when there is nothing to divide by."""
    return float(part / whole) if whole else np.nan
