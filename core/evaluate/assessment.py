"""A model fitted to its training rows, with its scores on those and on the test rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..errors import Notice, counted, listed, quoted
from ..model.fitted import Model
from ..model.fitting import divide, fit_model
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.split import Split
from ..table.table import Table
from .scores import Scores

ROW_SETS = {"train": "Training", "test": "Test"}


@dataclass(frozen=True, eq=False)
class Assessment:
    model: Model
    split: Split | None
    offered: Cases  # the training cases before incomplete rows were dropped
    held_out: Cases | None

    @cached_property
    def train(self) -> Scores:
        return Scores.of(self.model, self.model.cases)

    @cached_property
    def test(self) -> Scores | None:
        return None if self.held_out is None else Scores.of(self.model, self.held_out)

    @property
    def scores(self) -> dict[str, Scores]:
        """By the keys of ROW_SETS, in the order that pages show them."""
        return {"train": self.train} | ({} if self.test is None else {"test": self.test})

    @cached_property
    def unplaced(self) -> dict[str, int]:
        """Rows that are neither training nor test rows, by the first column that they lack."""
        spec, table = self.model.spec, self.model.table
        roles = [
            spec.outcome,
            *(self.split.columns if self.split else ()),
            *([spec.weighting.column] if spec.weighting else ()),
        ]
        lacking, found = np.zeros(len(table), bool), {}
        for name in roles:
            missing = table.column(name).isna().to_numpy() & ~lacking
            if missing.any():
                found[name] = int(missing.sum())
                lacking |= missing
        return found

    @property
    def n_dropped(self) -> int:
        return self.offered.size - self.model.n + sum(self.unplaced.values())

    @property
    def fit_notices(self) -> tuple[Notice, ...]:
        unplaced = (
            Notice(
                "rows_dropped",
                f"{quoted(name)} is missing in {counted(rows, 'row')}, which no model can use.",
                (name,),
            )
            for name, rows in self.unplaced.items()
        )
        return (*self.model.notices, *unplaced)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        probability = np.concatenate([scores.probability for scores in self.scores.values()])
        return (*self.fit_notices, *self._unscored(), *outside_unit_interval(probability))

    def _unscored(self) -> Iterator[Notice]:
        if self.held_out is None or self.test is None or self.test.cases is self.held_out:
            return
        frame = self.model.frame_of(self.held_out)
        faults = Counter(self.model.design.faults(frame[~self.model.design.usable(frame)]))
        reasons = listed((f"{fault} ({rows:,})" for fault, rows in faults.most_common()), most=4)
        lost = self.held_out.size - self.test.cases.size
        yield Notice(
            "rows_unscored",
            f"{lost:,} of {counted(self.held_out.size, 'test row')} cannot be scored: {reasons}.",
        )


def assess(table: Table, spec: Spec, split: Split | None = None) -> Assessment:
    training, held_out = divide(table, spec, split)
    return Assessment(fit_model(table, spec, training), split, training, held_out)


def outside_unit_interval(probability: Floats) -> Iterator[Notice]:
    if outside := int(((probability < 0) | (probability > 1)).sum()):
        yield Notice(
            "outside_unit_interval",
            f"The linear model gives {counted(outside, 'row')} a “probability” below 0 or above 1. "
            "A logistic model cannot do that.",
        )
