"""Array types, and the few array routines that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def quantiles(values: Floats, shares: ArrayLike, weight: Floats) -> Floats:
    """R's default quantiles of the values, each repeated `weight` times."""
    if (weight == 1).all():
        # NumPy sorts with vector instructions, which is quicker than its selection from unsorted values.
        return np.atleast_1d(np.quantile(np.sort(values), np.asarray(shares, float), overwrite_input=True))
    if (weight != np.round(weight)).any():
        weight = weight / weight.mean()
    order = np.argsort(values)
    order = order[weight[order] > 0]
    # Rounded, or a sum that should be whole could fall either side of its rank.
    ordered, ends = values[order], np.cumsum(weight[order]).round(6)
    shares = np.atleast_1d(np.asarray(shares, dtype=float))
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


def share(part: float, whole: float) -> float:
    """A ratio that is undefined, not zero, when there is nothing to divide by."""
    return float(part / whole) if whole else np.nan
