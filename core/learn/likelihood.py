"""Be the optimiser: the score of a guessed intercept and slope, and Newton's walk to the best."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, evenly_spaced
from ..lazy import cached_property
from ..numerics.newton import evaluate, newton
from ..samples import SAMPLES
from .material import LessonColumn, Material, State, power_of_ten, rounded
from .points import penalty, points_of

MODELS = ("A", "B")
EXAM_GUESSES = ((3.0, -0.03), (10.0, -0.1))
_LISTED_ROWS = 30
_MOST_STEPS, _MOST_HALVINGS = 40, 30
_FAR = 30.0  # log-odds at which the ground is too flat for a Newton step
_SETTLED = 1e-7


@dataclass(frozen=True)
class Stop:
    """Where a step of the walk lands."""

    intercept: float
    slope: float
    penalty: float
    halvings: int = 0
    pulled_in: bool = False  # no Newton step: both coefficients were scaled towards zero


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The state holds both guesses, and in `walk` the number of a model to walk from, or -1."""

    material: Material
    along: LessonColumn

    @cached_property
    def origin(self) -> float:
        """Counting a year from zero would make the map's valley too thin to see."""
        along = self.along
        return rounded(along.mean, power_of_ten(along.spread)) if abs(along.mean) > 8 * along.spread else 0.0

    @cached_property
    def x(self) -> Floats:
        return self.material.values(self.along) - self.origin

    @cached_property
    def _matrix(self) -> Floats:
        standard = (self.x + self.origin - self.along.mean) / self.along.spread
        return np.column_stack([np.ones(len(standard)), standard])

    @cached_property
    def _to_standard(self) -> Floats:
        return np.array([[1, self.along.mean - self.origin], [0, self.along.spread]])

    def score(self, intercept: float, slope: float) -> Stop:
        found = penalty(intercept + slope * self.x, self.material.events, self.material.weight)
        return Stop(intercept, slope, found)

    def _stop(self, standard: Floats, halvings: int = 0, pulled_in: bool = False) -> Stop:
        intercept, slope = np.linalg.solve(self._to_standard, standard).tolist()
        return Stop(intercept, slope, self.score(intercept, slope).penalty, halvings, pulled_in)

    @cached_property
    def best(self) -> Stop | None:
        """None where the predictor separates the outcome."""
        solution = newton(self._matrix, self.material.events, self.material.weight)
        return self._stop(solution.last.params) if solution.converged else None

    def walk(self, intercept: float, slope: float) -> list[Stop]:
        """From the guess itself to the optimum, never uphill."""
        stops = [self.score(intercept, slope)]
        while len(stops) <= (_MOST_STEPS if self.best else 10) and (stop := self._next(stops[-1])):
            stops.append(stop)
        return stops

    def _next(self, here: Stop) -> Stop | None:
        params = self._to_standard @ [here.intercept, here.slope]
        size = float(np.abs(params).max())
        if size > _FAR and (near := self._stop(params * 3 / size, pulled_in=True)).penalty < here.penalty:
            return near
        point = evaluate(self._matrix, self.material.events, self.material.weight, params)
        # The ridge keeps a step finite, and downhill, where only one row still feels a curve.
        ridge = 1e-12 * np.trace(point.information) + 1e-30
        step = np.linalg.solve(point.information + ridge * np.eye(2), point.score)
        if (length := float(np.abs(step).max())) < _SETTLED:
            return None
        # A step this long is sure to overshoot, so these halvings need no pass over the rows.
        first = max(math.ceil(math.log2(length / (1000 * max(size, 1)))), 0)
        lowest = here
        for halvings in range(first, first + _MOST_HALVINGS):
            if (stop := self._stop(params + step * 0.5**halvings, halvings)).penalty < lowest.penalty:
                lowest = stop
            elif lowest is not here:
                break
        return None if lowest is here else lowest

    @cached_property
    def _reach(self) -> tuple[float, float]:
        """How far the sliders and the map go each side of zero: the intercept, then the slope."""
        best = self.best or Stop(0, 0, 0)
        slope = _round_up(max(4 / self.along.spread, 1.6 * abs(best.slope)))
        centre = abs(self.along.mean - self.origin)
        return _round_up(max(0.7 * slope * centre + 4, 1.6 * abs(best.intercept))), slope

    @cached_property
    def picture(self) -> dict[str, object]:
        x, events, weight = self.x, self.material.events, self.material.weight
        places = evenly_spaced(len(x), _LISTED_ROWS)
        listed = np.argsort(x, kind="stable")[places]
        return {
            "along": self.along,
            "origin": self.origin,
            "points": points_of(x, events, weight, 1000),
            "mapPoints": points_of(x, events, weight, 24),
            "rows": {"x": x[listed], "y": events[listed], "weight": weight[listed]},
            "size": weight.sum(),
            "reach": self._reach,
            "steps": [power_of_ten(reach / 100) for reach in self._reach],
            "best": self.best,
        }

    @property
    def start(self) -> State:
        state = {"walk": -1.0}
        for name, (intercept, slope) in zip(MODELS, self._guesses(), strict=True):
            state |= {f"intercept{name}": intercept, f"slope{name}": slope}
        return state

    def _guesses(self) -> tuple[tuple[float, float], ...]:
        """Both slope the wrong way, one gently and one steeply."""
        if (self.material.model.table.name, self.along.column) == (SAMPLES["exam"].title, "hours"):
            return EXAM_GUESSES
        wrong = -1 if self.best is None or self.best.slope > 0 else 1
        coarse, fine = (power_of_ten(reach / 100) for reach in self._reach)
        slopes = (rounded(wrong * size / self.along.spread, fine) for size in (0.5, 2))
        return tuple((rounded(-slope * (self.along.mean - self.origin), coarse), slope) for slope in slopes)

    def answer(self, state: State) -> dict[str, object]:
        guesses = [(state[f"intercept{name}"], state[f"slope{name}"]) for name in MODELS]
        return {
            "penalties": [self.score(*guess).penalty for guess in guesses],
            "walk": self.walk(*guesses[int(state["walk"])]) if state["walk"] in (0, 1) else None,
        }


def _round_up(size: float) -> float:
    unit = power_of_ten(size)
    return rounded(math.ceil(size / unit) * unit, unit)
