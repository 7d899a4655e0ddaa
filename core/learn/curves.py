"""Lessons that read a fitted curve: why not a line, the three scales, and what a coefficient means."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..arrays import Floats
from ..lazy import cached_property
from .material import LessonColumn, Material, State, power_of_ten, rounded
from .points import points_of

FAMILIAR_PROBABILITIES = (0.01, 0.1, 0.25, 0.5, 2 / 3, 0.75, 0.9, 0.99)
MOST_LOG_ODDS = 30.0
# The shortcut "b × 100%" is called fair while the change in log-odds is no larger than this.
FAIR_CHANGE = 0.1
_MOST_EXPONENT = 700.0


def _exp(power: float) -> float:
    return math.exp(power) if power < _MOST_EXPONENT else math.inf


def scales(log_odds: float) -> dict[str, float]:
    """One chance as log-odds, odds and probability."""
    return {"logOdds": log_odds, "odds": _exp(log_odds), "probability": float(expit(log_odds))}


def _coefficients(material: Material) -> Floats:
    """The intercept, then one a predictor."""
    return material.model.estimates[material.model.problem.basis.kept]


@dataclass(frozen=True, eq=False)
class Line:
    """The state holds each predictor's value, by its number."""

    material: Material
    along: LessonColumn

    @cached_property
    def line(self) -> Floats:
        """The least-squares coefficients."""
        problem = self.material.model.problem
        weighted = problem.matrix.T * problem.weight
        working = np.linalg.solve(weighted @ problem.matrix, weighted @ problem.events)
        return np.asarray(problem.basis.to_original @ working)

    @cached_property
    def picture(self) -> dict[str, object]:
        material = self.material
        return {
            "points": points_of(material.values(self.along), material.events, material.weight),
            "predictors": material.predictors,
            "along": material.predictors.index(self.along),
            "line": self.line,
            "logistic": _coefficients(material),
        }

    @property
    def start(self) -> State:
        return {f"x{at}": predictor.typical for at, predictor in enumerate(self.material.predictors)}

    def answer(self, state: State) -> dict[str, float]:
        case = np.array([1, *(state[key] for key in self.start)])
        score = float(_coefficients(self.material) @ case)
        return {"line": float(self.line @ case), "score": score, "logistic": float(expit(score))}


@dataclass(frozen=True, eq=False)
class Odds:
    material: Material

    @cached_property
    def picture(self) -> dict[str, object]:
        material = self.material
        non_events, events = material.model.cases.class_totals
        return {
            "familiar": [scales(float(logit(probability))) for probability in FAMILIAR_PROBABILITIES],
            "own": {"events": events, "nonEvents": non_events, **scales(math.log(events / non_events))},
            "points": points_of(material.model.fitted_linear, material.events, material.weight),
            "most": MOST_LOG_ODDS,
        }

    @property
    def start(self) -> State:
        return {"logOdds": math.log(2)}

    def answer(self, state: State) -> dict[str, float]:
        return scales(state["logOdds"])


@dataclass(frozen=True, eq=False)
class Coefficient:
    """The other predictors are held at their typical values."""

    material: Material
    along: LessonColumn

    @cached_property
    def slope(self) -> float:
        return float(self.material.model.estimates[self.along.place])

    @cached_property
    def intercept(self) -> float:
        held = [0 if other is self.along else other.typical for other in self.material.predictors]
        return float(_coefficients(self.material) @ [1, *held])

    @cached_property
    def picture(self) -> dict[str, object]:
        return {
            "along": self.along,
            "intercept": self.intercept,
            "slope": self.slope,
            "others": len(self.material.predictors) - 1,
            "fair": FAIR_CHANGE,
        }

    @property
    def start(self) -> State:
        along = self.along
        step = 1.0 if along.binary else power_of_ten((along.high - along.low) / 4)
        return {"from": rounded(along.typical, step), "step": step}

    def answer(self, state: State) -> dict[str, object]:
        before, change = self.intercept + self.slope * state["from"], self.slope * state["step"]
        return {
            "before": scales(before),
            "after": scales(before + change),
            "change": change,
            "multiplier": _exp(change),
        }
