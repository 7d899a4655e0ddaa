"""What the model cannot see: a bend, an interaction, and separation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays import Flags, Floats, quantiles
from ..errors import quoted
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..numerics.newton import NewtonResult, newton
from ..table.table import Table
from ..workspace.workspace import Workspace
from .material import LessonColumn, Material, State, rounded
from .points import Points, penalty, points_of, rates_of

STEPS = 20
_MOST_PARTNERS = 12
_POINTS = 500

# From standardised x and each row's group, 0 or 1: the columns of a model, the missing term last.
Columns = Callable[[Floats, Floats], list[Floats]]


def made_up_trial() -> Workspace:
    """A middling dose works best, and a higher one suits smokers while a lower one suits the rest."""
    random, size = np.random.RandomState(1), 1200
    dose, smoker = random.randint(0, 101, size), random.randint(0, 2, size)
    z = (dose - 50) / 30
    recovered = random.random(size) < expit(1.3 - 1.1 * z**2 + 1.3 * z * (2 * smoker - 1))
    frame = pd.DataFrame({"dose": dose, "smoker": smoker, "recovered": recovered.astype(int)})
    return Workspace(Table.from_frame(frame, "A made-up trial"), outcome="recovered", event="1")


def _bend(z: Floats, group: Floats) -> list[Floats]:
    return [np.ones(len(z)), z, z**2]


def _interaction(z: Floats, group: Floats) -> list[Floats]:
    return [np.ones(len(z)), z, group, z * group]


@dataclass(frozen=True, eq=False)
class OmittedTerm:
    """A model that lacks its last column, and lets it in by degrees."""

    matrix: Floats
    events: Floats
    weight: Floats

    @cached_property
    def without(self) -> NewtonResult:
        return newton(self.matrix[:, :-1], self.events, self.weight)

    @cached_property
    def full(self) -> NewtonResult:
        return newton(self.matrix, self.events, self.weight)

    @property
    def gain(self) -> float:
        return 2 * (self.full.last.log_likelihood - self.without.last.log_likelihood)

    def at(self, share: float) -> tuple[Floats, float]:
        """Coefficients and deviance, with the last held at this share of its best and the rest refitted."""
        full = self.full.last.params
        start, held = (1 - share) * self.without.last.params + share * full[:-1], share * full[-1]
        last = newton(self.matrix[:, :-1], self.events, self.weight, start, held * self.matrix[:, -1]).last
        return np.r_[last.params, held], -2 * last.log_likelihood


@dataclass(frozen=True, eq=False)
class Limits:
    """The state holds the scene (bend, interaction, separation) and its slider, from 0 to STEPS."""

    material: Material
    along: LessonColumn
    progress: Progress = unwatched

    @cached_property
    def x(self) -> Floats:
        return self.material.values(self.along)

    def _columns(self, columns: Columns, x: Floats, group: Floats) -> Floats:
        return np.column_stack(columns((x - self.along.mean) / self.along.spread, group))

    def _points(self, *groups: Flags) -> list[Points]:
        events, weight = self.material.events, self.material.weight
        return [points_of(self.x[rows], events[rows], weight[rows], _POINTS) for rows in groups]

    def _pooled(self, columns: Columns, groups: list[Points]) -> OmittedTerm:
        matrix = np.vstack(
            [self._columns(columns, g.x, np.full(len(g.x), at)) for at, g in enumerate(groups)]
        )
        return OmittedTerm(
            matrix, np.concatenate([g.y for g in groups]), np.concatenate([g.weight for g in groups])
        )

    def _halves(self) -> Iterator[tuple[list[str], Flags]]:
        """Each other predictor as two groups: their names, and which rows are in the second."""
        others = [other for other in self.material.predictors if other is not self.along][:_MOST_PARTNERS]
        for done, other in enumerate(others):
            self.progress(0.75 * done / len(others))
            values = self.material.values(other)
            middle = 0 if other.binary else quantiles(values, 0.5, self.material.weight)[0]
            middle = rounded(middle, other.step)
            signs = ("is 0", "is 1") if other.binary else (f"≤ {middle:g}", f"> {middle:g}")
            if 0 < (above := values > middle).sum() < len(values):
                yield [f"{other.name} {sign}" for sign in signs], above

    @cached_property
    def _partner(self) -> tuple[list[str], Flags] | None:
        """The division of the rows across which the effect differs most."""
        found, most = None, -np.inf
        for names, above in self._halves():
            fit = self._pooled(_interaction, self._points(~above, above))
            if fit.full.converged and fit.gain > most:
                found, most = (names, above), fit.gain
        return found

    @cached_property
    def _exact(self) -> list[OmittedTerm]:
        group = self._partner[1].astype(float) if self._partner else np.zeros(len(self.x))
        return [
            OmittedTerm(self._columns(columns, self.x, group), self.material.events, self.material.weight)
            for columns in (_bend, _interaction)
        ]

    def _figures(self, fit: OmittedTerm, step: float) -> dict[str, object]:
        """With the coefficients in the predictor's own units."""
        params, deviance = fit.at(step / STEPS)
        shift, scale = -self.along.mean / self.along.spread, 1 / self.along.spread
        if len(params) == 3:
            change = np.array([[1, shift, shift**2], [0, scale, 2 * shift * scale], [0, 0, scale**2]])
        else:
            change = np.kron(np.eye(2), [[1, shift], [0, scale]])
        return {
            "coefficients": change @ params,
            "deviance": deviance,
            "plain": -2 * fit.without.last.log_likelihood,
        }

    def _scene(self, columns: Columns, groups: list[Points], names: list[str]) -> dict[str, object]:
        fit = self._pooled(columns, groups)
        if not fit.full.converged:
            name = quoted(self.along.name)
            return {"lack": f"No bend can be fitted: {name} has only two values, or separates the outcomes."}
        return {
            "names": names,
            "picked": len(self.material.predictors) > 2,
            "rates": [rates_of(group) for group in groups],
            "pooled": any(group.pooled for group in groups),
            "frames": [self._figures(fit, step) for step in range(STEPS + 1)],
        }

    def _separation(self) -> dict[str, object]:
        """The rows on their own side of the best dividing line, under ever steeper curves through it."""
        events, weight = self.material.events, self.material.weight
        values, at = np.unique(self.x, return_inverse=True)
        below = [np.cumsum(np.bincount(at, weight * side)) / (weight @ side) for side in (1 - events, events)]
        lead = (below[0] - below[1])[:-1]
        cut = int(np.abs(lead).argmax())
        line, direction = values[cut : cut + 2].mean(), 1 if lead[cut] >= 0 else -1
        kept = (direction * (self.x - line) > 0) == events
        sides, frames = [(self.x[rows] - line, events[rows], weight[rows]) for rows in (kept, ~kept)], []
        for done, slope in enumerate(direction * np.geomspace(0.3, 300, STEPS + 1) / self.along.spread):
            self.progress(0.75 + 0.25 * done / (STEPS + 1))
            own, rest = (2 * penalty(slope * x, *rows) for x, *rows in sides)
            frames.append({"slope": slope, "deviance": own, "plain": own + rest})
        return {"line": line, "points": self._points(kept, ~kept), "frames": frames}

    @cached_property
    def picture(self) -> dict[str, object]:
        interaction: dict[str, object] = {
            "lack": "An interaction needs a second predictor, with both outcomes mixed in each half of it."
        }
        if self._partner:
            names, above = self._partner
            interaction = self._scene(_interaction, self._points(~above, above), names)
        bend = self._scene(_bend, self._points(np.ones(len(self.x), bool)), [])
        return {"along": self.along, "steps": STEPS, "scenes": [bend, interaction, self._separation()]}

    @property
    def start(self) -> State:
        return {"scene": 0, "amount": 0}

    def answer(self, state: State) -> dict[str, object]:
        """Empty for separation, whose picture is already exact."""
        if state["scene"] not in (0, 1) or not (fit := self._exact[int(state["scene"])]).full.converged:
            return {}
        return self._figures(fit, float(np.clip(state["amount"], 0, STEPS)))
