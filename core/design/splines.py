"""Natural cubic splines with the knots and the basis of R's `splines::ns`."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, quantiles

_DEGREE = 3
_MOST_HALVINGS = 30
_BLOCK_ROWS = 4096  # which stay in the processor's cache


def knots_tie(values: Floats, weight: Floats, df: int) -> bool:
    """Whether two of the quantiles that `ns(x, df)` takes for knots are equal, the extremes included."""
    return bool((np.diff(quantiles(values, np.arange(df + 1) / df, weight)) <= 0).any())


def inner_knots(values: Floats, weight: Floats, df: int) -> Floats | None:
    """Quantiles, those on an extreme moved an eighth of the way to the next. None if all are on one."""
    knots = quantiles(values, np.arange(1, df) / df, weight)
    for extreme in (values.min(), values.max()):
        if (on := knots == extreme).any():
            if on.all():
                return None
            gaps = knots[~on] - extreme
            knots[on] += gaps[np.abs(gaps).argmin()] / 8
    return knots


def to_truncated_powers(low: float, high: float, knots: tuple[float, ...]) -> Floats:
    """R's columns @ this = truncated powers. A natural spline is fixed by its values at the knots."""
    places = np.array([*knots, high], float)
    if not (np.diff([low, *places]) > 0).all():
        raise ValueError("knots out of order")
    unit = (places - low) / (high - low)
    bends = [np.maximum(unit - knot, 0) ** 3 / (1 - knot) for knot in (0, *unit[:-1])]
    powers = np.column_stack([unit, *(bend - bends[-1] for bend in bends[:-1])])
    return np.linalg.solve(np.column_stack(Spline.with_knots(low, high, knots).columns(places)), powers)


@dataclass(frozen=True, eq=False)
class Spline:
    """The basis as cubic pieces, which are plain arithmetic in any language.

    They are in `(x - low) / (high - low)`. The first piece is the straight line below 0, and each
    other runs from its start to the next; the last is the straight line from 1.
    """

    low: float
    high: float
    starts: Floats  # (pieces,)
    cubics: Floats  # (columns, pieces, 4): the multiples of 1, d, d² and d³, at a distance d from the start

    @classmethod
    def with_knots(cls, low: float, high: float, knots: tuple[float, ...]) -> "Spline":
        inner = (np.array(knots) - low) / (high - low)
        every = np.r_[[0.0] * (_DEGREE + 1), inner, [1.0] * (_DEGREE + 1)]
        starts = np.r_[0, np.unique(every)]
        b_splines = np.array([_b_splines(every, start)[1:] for start in starts])
        # The combinations with no curvature at either end. Householder's QR picks the ones that R's does,
        # once no zero has a minus sign.
        natural = np.linalg.qr(b_splines[[0, -1], :, 2].T + 0.0, "complete").Q[:, 2:]
        cubics = np.einsum("pbm,bc->cpm", b_splines, natural)
        cubics[:, [0, -1], 2:] = 0
        return cls(low, high, starts, cubics)

    def combined(self, change: Floats) -> "Spline":
        """With these columns @ `change` for its own."""
        return replace(self, cubics=np.einsum("cpm,cd->dpm", self.cubics, change))

    def columns(self, values: Floats) -> list[Floats]:
        unit = (values - self.low) / (self.high - self.low)
        found = np.empty((len(self.cubics), len(unit)))
        for start in range(0, len(unit), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            piece = (unit[rows] >= self.starts[1:, None]).sum(axis=0)  # quicker than a search, for so few
            d = unit[rows] - self.starts[piece]
            c0, c1, c2, c3 = self.cubics.transpose(2, 0, 1).take(piece, axis=2)
            found[:, rows] = c0 + d * (c1 + d * (c2 + d * c3))
        return list(found)

    def approximated(self, low: float, high: float, places: int) -> "Spline":
        """The same to so many decimal places, in pieces made by halving a wider range: it shows no knot."""

        def at(units: Floats) -> Floats:
            return np.array(self.columns(low + units * (high - low))).T

        def pieces(start: float, width: float, degree: int, halvings: int) -> list[tuple[float, Floats]]:
            nodes = np.linspace(0, 1, 17)
            powers, wanted = np.vander(nodes, degree + 1, increasing=True), at(start + width * nodes)
            cubic = np.linalg.lstsq(powers, wanted)[0].round(places + 1)
            if halvings and np.abs(powers @ cubic - wanted).max() > 10.0**-places:
                halves = (start, start + width / 2)
                return [one for half in halves for one in pieces(half, width / 2, degree, halvings - 1)]
            cubic = np.pad(cubic, ((0, _DEGREE - degree), (0, 0)))
            return [(start, cubic.T / width ** np.arange(_DEGREE + 1))]

        starts, cubics = zip(
            *pieces(0, -1, 1, 0), *pieces(0, 1, _DEGREE, _MOST_HALVINGS), *pieces(1, 1, 1, 0), strict=True
        )
        return Spline(low, high, np.array(starts), np.stack(cubics, axis=1))


def _b_splines(knots: Floats, start: float) -> Floats:
    """Each as a cubic in the distance from `start`, shape (splines, 4), by Cox and de Boor's recursion.

    Not SciPy's, whose import would hold up a project that only scores.
    """
    cubics = np.zeros((len(knots) - 1, _DEGREE + 1))
    cubics[np.searchsorted(knots[: -_DEGREE - 1], start, side="right") - 1, 0] = 1
    for degree in range(1, _DEGREE + 1):
        first, last = knots[:-degree, None], knots[degree:, None]
        scaled = cubics / np.where(last > first, last - first, 1)
        times_distance = np.roll(scaled, 1, axis=1)
        rising, falling = (start - first) * scaled + times_distance, (last - start) * scaled - times_distance
        cubics = rising[:-1] + falling[1:]
    return cubics
