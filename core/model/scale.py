"""The scale of a linear predictor: what it is called, and how it becomes a probability."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Floats
from ..numerics.links import Link, logistic_density, logistic_link
from .code import SqlCode


@dataclass(frozen=True)
class Latent:
    """The noise of a latent response whose sign is the outcome. It is symmetric about 0."""

    link: Link
    variance: float
    quantile: Callable[[Floats], Floats]  # from the log of a probability


@dataclass(frozen=True, eq=False)
class Scale:
    name: str
    probability: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # the derivative of `probability`
    formula: str  # of the probability, with {} for the linear predictor; empty where there is none
    sql: Callable[[SqlCode, str], str] | None = None  # the same, given the linear predictor's column
    latent: Latent | None = None
    has_odds_ratios: bool = False
    bounded: bool = True  # probabilities stay within 0 to 1
    unit: str = ""  # in which a difference is told, if not the scale's own
    per_unit: float = 1.0  # how many of those make 1 on the scale

    @property
    def link(self) -> Link:
        assert self.latent
        return self.latent.link


LOGISTIC = Latent(logistic_link, np.pi**2 / 3, lambda log: log - np.log(-np.expm1(log)))
LOG_ODDS = Scale(
    "log-odds",
    expit,
    logistic_density,
    "1 / (1 + exp(−{}))",
    sql=lambda sql, score: f"1 / (1 + {sql.exp(f'-{score}')})",
    latent=LOGISTIC,
    has_odds_ratios=True,
)
