"""From cutoff to ROC: the curve as a record of every cutoff, and its area as a count of pairs."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..evaluate.curves import drawn_points
from ..evaluate.scores import Scores
from ..lazy import cached_property
from .material import Material, State
from .points import points_of

SLIDER_STEPS = 200


@dataclass(frozen=True, eq=False)
class Ranking:
    material: Material

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.material.model, self.material.model.cases)

    @cached_property
    def _counts(self) -> dict[str, Floats]:
        """At each threshold. Pairs are those of every event with the non-events flagged so far."""
        table = self.scores.thresholds
        passed = np.diff(table.fp)
        return {
            "tp": table.tp,
            "fp": table.fp,
            "right": np.r_[0, np.cumsum(passed * table.tp[:-1])],
            "tied": np.r_[0, np.cumsum(passed * np.diff(table.tp))],
        }

    def _at(self, entries: Ints | int) -> dict[str, Floats]:
        return {name: counts[entries] for name, counts in self._counts.items()}

    @cached_property
    def picture(self) -> dict[str, object]:
        table, material = self.scores.thresholds, self.material
        drawn = drawn_points(table, 600)
        return {
            "points": points_of(self.scores.probability, material.events, material.weight),
            "events": table.events,
            "nonEvents": table.non_events,
            "curve": {"tp": table.tp[drawn], "fp": table.fp[drawn]},
            "thinned": len(drawn) < len(table.tp),
            "steps": self._at(table.index(np.arange(SLIDER_STEPS + 1) / SLIDER_STEPS)),
            "all": self._at(-1),
            "auc": self.scores.auc.value,
        }

    @property
    def start(self) -> State:
        """Where about half of the curve is drawn."""
        middle = self.scores.thresholds.thresholds[drawn_points(self.scores.thresholds, 3)[1]]
        return {"cutoff": round(float(middle), 2)}

    def answer(self, state: State) -> dict[str, Floats]:
        return self._at(int(self.scores.thresholds.index(state["cutoff"])))
