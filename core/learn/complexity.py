"""Fit against complexity: what columns of noise do, and how much one random split can mislead."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError, counted
from ..evaluate.curves import area_under_roc
from ..evaluate.thresholds import ThresholdTable
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..model.measures import information_criteria
from ..numerics.newton import NewtonResult, newton
from ..table.cases import Cases
from ..table.resampling import units_by_class
from ..table.split import RandomSplit
from ..table.table import Table
from .material import Material, State

TRAINING_SHARE = 0.8
SPLITS = 100
AVERAGED = 20
MOST_NOISE = 80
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
        if own.group is not None:
            cases = cases.grouped_by(self._groups, "group")
        if (fewest := units_by_class(cases).min()) < _FEWEST_OF_A_CLASS:
            unit = "row" if own.group is None else "group"
            raise InputError(
                f"This lesson sets test rows aside, so it needs at least {_FEWEST_OF_A_CLASS} {unit}s "
                f"of each outcome. Here the rarer one has {fewest:.0f} of {counted(cases.units.count, unit)}."
            )
        return cases

    @cached_property
    def _groups(self) -> Table:
        """Of the individuals that take part."""
        group = self.material.model.cases.group
        return Table(pd.DataFrame({} if group is None else {"group": group[self._drawn]}))

    @property
    def _width(self) -> int:
        return int(self.material.model.problem.working.shape[1])

    @cached_property
    def _real(self) -> Floats:
        return self.material.model.problem.matrix[self._drawn]

    @cached_property
    def noise(self) -> range:
        """The numbers of noise columns that are tried."""
        most = max(min(MOST_NOISE, (int(TRAINING_SHARE * len(self._cases)) - self._width) // 3), 1)
        return range(0, most + 1, max(most // 8, 1))

    def _divided(self, seed: int) -> tuple[Cases, Cases]:
        column = self._cases.sample_design.group_column
        splits = (RandomSplit(TRAINING_SHARE, one, group_column=column) for one in count(seed, SPLITS))
        # Whole groups are not stratified, and can leave a side with one outcome.
        divisions = (split.divide(self._groups, self._cases) for split in splits)
        return next(sides for sides in divisions if all(side.class_totals.all() for side in sides))

    def test_auc(self, seed: int) -> float:
        """Of the model without noise."""
        self.progress(seed / SPLITS / 2)
        training, test = self._divided(seed)
        scores = _scores(self._real, _fit(self._real, training), test)
        return area_under_roc(ThresholdTable.of(test.outcome, scores, test.weight)).value

    def path(self, seed: int) -> dict[str, list[float]]:
        """Each figure at each amount of noise. Every split has noise of its own."""
        if seed not in self._paths:
            training, test = self._divided(seed)
            noise = np.random.RandomState(seed).standard_normal((len(self._real), self.noise[-1]))
            rows = [
                _figures(np.hstack([self._real, noise[:, :extra]]), training, test) for extra in self.noise
            ]
            self._paths[seed] = {name: [row[name] for row in rows] for name in rows[0]}
        return self._paths[seed]

    def _mean_test_accuracy(self) -> Floats:
        """One split's is too jumpy to show the trend."""
        for seed in range(1, AVERAGED + 1):
            self.progress((1 + seed / AVERAGED) / 2)
            self.path(seed)
        return np.asarray(np.mean([self.path(seed)["test"] for seed in range(1, AVERAGED + 1)], axis=0))

    @cached_property
    def picture(self) -> dict[str, object]:
        training, test = self._divided(1)
        aucs = [self.test_auc(seed) for seed in range(1, SPLITS + 1)]
        return {
            "aucs": aucs,
            "usual": np.quantile(aucs, [0.025, 0.975]),
            "counts": list(self.noise),
            "mean": self._mean_test_accuracy(),
            "averaged": AVERAGED,
            "first": self.path(1),
            "width": self._width,
            "training": len(training),
            "test": len(test),
            "guessing": test.class_totals.max() / len(test),
            "size": self.material.model.cases.size,
        }

    @property
    def start(self) -> State:
        return {"noise": self.noise[len(self.noise) * 3 // 4], "split": 1}

    def answer(self, state: State) -> dict[str, list[float]]:
        return self.path(int(np.clip(state["split"], 1, SPLITS)))


def _fit(matrix: Floats, training: Cases) -> NewtonResult:
    return newton(matrix[training.rows], training.outcome.astype(float), training.weight)


def _scores(matrix: Floats, fit: NewtonResult, cases: Cases) -> Floats:
    """Rounded, so that identical rows tie."""
    return np.asarray((matrix[cases.rows] @ fit.last.params).round(10))


def _figures(matrix: Floats, training: Cases, test: Cases) -> dict[str, float]:
    fit = _fit(matrix, training)
    return {
        **information_criteria(fit.last.log_likelihood, matrix.shape[1], len(training)),
        "deviance": -2 * fit.last.log_likelihood,
        **{
            name: float(np.mean((_scores(matrix, fit, cases) >= 0) == cases.outcome))
            for name, cases in (("training", training), ("test", test))
        },
    }
