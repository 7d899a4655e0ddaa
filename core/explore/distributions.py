"""A number's distribution within each class, reduced to what a chart draws."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, evenly_spaced
from .summary import Spread

MOST_OUTLIERS = 150
_GRID = 1024


@dataclass(frozen=True, eq=False)
class Box:
    """Tukey's box plot of one class."""

    spread: Spread
    whiskers: tuple[float, float]  # the furthest values within 1.5 interquartile ranges of the box
    outliers: Floats  # distinct, and evenly thinned beyond MOST_OUTLIERS
    thinned: bool


def box_of(values: Floats, weight: Floats) -> Box:
    """Of at least one value."""
    spread = Spread.of(values, weight)
    reach = 1.5 * (spread.q3 - spread.q1)
    inside = (values >= spread.q1 - reach) & (values <= spread.q3 + reach)
    beyond = np.unique(values[~inside])
    drawn = evenly_spaced(len(beyond), MOST_OUTLIERS)
    whiskers = float(values[inside].min()), float(values[inside].max())
    return Box(spread, whiskers, beyond[drawn], len(beyond) > MOST_OUTLIERS)


def density_of(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel estimate with R's default bandwidth, over the range of the values.

    Empty where they do not vary.
    """
    from scipy.ndimage import gaussian_filter1d

    spread = Spread.of(values, weight)
    if not spread.high > spread.low:
        return np.empty(0), np.empty(0)
    scale = min(spread.sd, (spread.q3 - spread.q1) / 1.34) or spread.sd
    grid, step = np.linspace(spread.low, spread.high, _GRID, retstep=True)
    # Each value is shared between its two neighbours on the grid, so that the cost is one pass.
    place = (values - spread.low) / step
    left = np.minimum(place.astype(int), _GRID - 2)
    right_share = weight * (place - left)
    mass = np.bincount(left, weight - right_share, _GRID) + np.bincount(left + 1, right_share, _GRID)
    width = max(0.9 * scale * spread.count**-0.2 / step, 0.1)
    return grid, gaussian_filter1d(mass, width, mode="constant", truncate=6) / (spread.count * step)
