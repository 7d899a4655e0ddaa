"""Fit against complexity: what columns of noise do, and how much one random split can mislead."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, counted
from ..evaluate.curves import area_under_roc
from ..evaluate.thresholds import ThresholdTable
from ..jobs import Progress, unwatched
from ..model.measures import information_criteria
from ..model.newton import Climb, climb
from ..table.cases import Cases
from ..table.split import RandomSplit
from .material import Material, State

TRAINING_SHARE = 0.8
SPLITS = 100
MOST_NOISE = 40
# With more rows than this, a few dozen columns of noise do too little harm to see.
MOST_ROWS = 5000
_FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True, eq=False)
class Complexity:
    """The state holds the number of noise columns, and the seed of the split."""

    material: Material
    progress: Progress = unwatched
    _paths: dict[int, dict[str, list[float]]] = field(default_factory=dict)

    @cached_property
    def _drawn(self) -> Ints:
        """The case of each individual that takes part."""
        cases = self.material.model.cases
        chosen = np.random.default_rng(0).choice(cases.size, min(cases.size, MOST_ROWS), replace=False)
        return np.searchsorted(np.cumsum(cases.individuals), np.sort(chosen), side="right")

    @cached_property
    def _cases(self) -> Cases:
        own, size = self.material.model.cases, len(self._drawn)
        cases = Cases(np.arange(size), own.outcome[self._drawn], np.ones(size), own.classes)
        if (fewest := cases.class_totals.min()) < _FEWEST_OF_A_CLASS:
            raise InputError(
                f"This lesson sets test rows aside, so it needs at least {_FEWEST_OF_A_CLASS} rows of each "
                f"outcome. Here the rarer one has {fewest:.0f} of {counted(size, 'row')}."
            )
        return cases

    @property
    def _width(self) -> int:
        return int(self.material.model.problem.matrix.shape[1])

    @cached_property
    def _matrix(self) -> Floats:
        """The real columns, then the noise."""
        size = len(self._cases)
        noise = max(min(MOST_NOISE, (int(TRAINING_SHARE * size) - self._width) // 3), 1)
        real = self.material.model.problem.matrix[self._drawn]
        return np.hstack([real, np.random.RandomState(1).standard_normal((size, noise))])

    def _divided(self, seed: int) -> tuple[Cases, Cases]:
        return RandomSplit(TRAINING_SHARE, seed).divide(self.material.model.table, self._cases)

    def _fit(self, training: Cases, width: int) -> Climb:
        return climb(self._matrix[training.rows, :width], training.outcome.astype(float), training.weight)

    def _scores(self, fit: Climb, cases: Cases) -> Floats:
        params = fit.top.params
        return np.asarray((self._matrix[cases.rows, : len(params)] @ params).round(10))

    def test_auc(self, seed: int) -> float:
        """Of the model without noise."""
        self.progress(seed / SPLITS)
        training, test = self._divided(seed)
        scores = self._scores(self._fit(training, self._width), test)
        return area_under_roc(ThresholdTable.of(test.outcome, scores, test.weight)).value

    def path(self, seed: int) -> dict[str, list[float]]:
        """Each figure with no noise, one column of it, two, and so on."""
        if seed not in self._paths:
            training, test = self._divided(seed)
            widths = range(self._width, self._matrix.shape[1] + 1)
            rows = [self._figures(self._fit(training, width), training, test) for width in widths]
            self._paths[seed] = {name: [row[name] for row in rows] for name in rows[0]}
        return self._paths[seed]

    def _figures(self, fit: Climb, training: Cases, test: Cases) -> dict[str, float]:
        log_likelihood = fit.top.log_likelihood
        return {
            **information_criteria(log_likelihood, len(fit.top.params), len(training)),
            "deviance": -2 * log_likelihood,
            **{
                name: float(np.mean((self._scores(fit, cases) >= 0) == cases.outcome))
                for name, cases in (("training", training), ("test", test))
            },
        }

    @cached_property
    def picture(self) -> dict[str, object]:
        training, test = self._divided(1)
        return {
            "aucs": [self.test_auc(seed) for seed in range(1, SPLITS + 1)],
            "first": self.path(1),
            "width": self._width,
            "training": len(training),
            "test": len(test),
            "guessing": test.class_totals.max() / len(test),
            "size": self.material.model.cases.size,
        }

    @property
    def start(self) -> State:
        return {"noise": (self._matrix.shape[1] - self._width) // 2, "split": 1}

    def answer(self, state: State) -> dict[str, list[float]]:
        return self.path(int(np.clip(state["split"], 1, SPLITS)))
