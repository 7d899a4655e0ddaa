"""The mean of the logistic curve over a normal random intercept: the probability for a new group."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from ..arrays import Floats
from ..lazy import cached_property
from .links import logistic_density

if TYPE_CHECKING:
    from scipy.interpolate import CubicSpline

_KNOTS = 700


def normal_grid(sd: float, furthest: float = 6.5) -> tuple[Floats, Floats]:
    """Standard normal values and their weights, which average the curve to about 1e-10.

    Equal steps converge geometrically here, and need far fewer points than Gauss-Hermite at a large SD.
    """
    step = 0.75 / np.hypot(sd, 1)
    half = int(np.ceil(furthest / step))
    z = step * np.arange(-half, half + 1)
    weights = np.exp(-(z**2) / 2)
    return z, weights / weights.sum()


@dataclass(frozen=True, eq=False)
class AveragedCurve:
    """Of a linear predictor without its random intercept. It is tabulated once, so any number are quick."""

    sd: float

    def log_odds(self, linear: Floats) -> Floats:
        within = np.minimum(np.abs(linear), self._furthest)
        return np.asarray(np.sign(linear) * (self._splines[0](within) + (np.abs(linear) - within)))

    def probability(self, linear: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(linear)))

    def slope(self, linear: Floats) -> Floats:
        steepness = self._splines[0](np.minimum(np.abs(linear), self._furthest), 1)
        return np.asarray(logistic_density(self.log_odds(linear)) * steepness)

    def pull(self, linear: Floats) -> Floats:
        """The rise in the linear predictor that moves the probability as one more unit of SD does."""
        return np.asarray(np.sign(linear) * self._splines[1](np.minimum(np.abs(linear), self._furthest)))

    @property
    def _furthest(self) -> float:
        """Beyond it the log-odds only differ from the linear predictor by sd²/2."""
        return self.sd**2 + 8 * self.sd + 30

    @cached_property
    def _splines(self) -> tuple["CubicSpline", "CubicSpline"]:
        """The curve is symmetric, so its upper half serves."""
        from scipy.interpolate import CubicSpline

        width = np.hypot(self.sd, 1)
        linear = width * np.sinh(np.linspace(0, np.arcsinh(self._furthest / width), _KNOTS))
        z, weights = normal_grid(self.sd, 8 + self.sd)
        at = linear[:, None] + self.sd * z
        up, down, log_weights = log_expit(at), log_expit(-at), np.log(weights)
        log_odds = logsumexp(up + log_weights, axis=1) - logsumexp(down + log_weights, axis=1)
        log_slopes = up + down + log_weights
        slopes = np.exp(log_slopes - log_slopes.max(axis=1, keepdims=True))
        pull = slopes @ z / slopes.sum(axis=1)
        log_odds[0] = pull[0] = 0
        odd = ("natural", "not-a-knot")
        return CubicSpline(linear, log_odds, bc_type=odd), CubicSpline(linear, pull, bc_type=odd)
