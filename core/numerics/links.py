"""The curves that turn a linear predictor into a probability, as Newton's method needs them."""

from collections.abc import Callable

import numpy as np
from scipy.special import erfcx, log_ndtr

from ..arrays import Floats

# From each case's margin (its linear predictor, negated for a non-event): its log-likelihood,
# the first derivative of that, and minus the second.
Link = Callable[[Floats], tuple[Floats, Floats, Floats]]


def logistic_link(margin: Floats) -> tuple[Floats, Floats, Floats]:
    """The `Link` of a logit model: three arrays, each of the shape of `margin`."""
    # Written in exp(-|margin|), so that probabilities near 1 keep their distance from it.
    small = np.exp(-np.abs(margin))
    large = 1 / (1 + small)
    slope = large * np.maximum(small, margin <= 0)  # several times as quick as `np.where`
    return np.minimum(margin, 0) - np.log1p(small), slope, small * large**2


def probit_link(margin: Floats) -> tuple[Floats, Floats, Floats]:
    """The `Link` of a probit model. Its slope is the inverse Mills ratio."""
    log_probability = log_ndtr(margin)
    slope = np.sqrt(2 / np.pi) / erfcx(-margin / np.sqrt(2))
    return log_probability, slope, np.clip(slope * (slope + margin), 0, 1)


def logistic_density(linear: Floats) -> Floats:
    small = np.exp(-np.abs(linear))
    return np.asarray(small / (1 + small) ** 2)


def normal_density(linear: Floats) -> Floats:
    return np.asarray(np.exp(-(linear**2) / 2) / np.sqrt(2 * np.pi))
