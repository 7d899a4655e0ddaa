"""Drift: whether a file's scores and predictors are spread as the training rows' were."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, Notice, listed, quoted
from ..lazy import cached_property
from ..numerics.stability import chance_limit, design_effect, psi
from ..table.rounding import LEAST_GROUP
from .batch import Batch
from .histograms import Baseline, Histogram, RowWeights, coarse

# Shared among all that is compared. Under one in twenty, since the limits are themselves estimates.
FALSE_ALARMS = 0.03
LEAST_PSI = 0.01  # two huge files always differ by more than chance
LEAST_ROWS = 10

NO_BASELINE = (
    "This project was saved without its data by an earlier Logit Lab, which kept no distributions of the "
    "fitted rows, so drift cannot be checked. Add the data on the Data page, and save it again."
)


@dataclass(frozen=True, eq=False)
class Shift:
    """Of one score or predictor."""

    training: Histogram
    counts: Floats  # of the new rows, in the same bins
    psi: float
    limit: float  # what chance can give

    @property
    def name(self) -> str:
        return self.training.name

    @property
    def drifted(self) -> bool:
        return bool(self.psi > max(self.limit, LEAST_PSI))

    @property
    def shares(self) -> tuple[Floats, Floats]:
        """Of the training rows, and of the new."""
        old = np.array(self.training.counts)
        return old / (old.sum() or 1), self.counts / (self.counts.sum() or 1)

    @property
    def record(self) -> dict[str, object]:
        return {"name": self.name, "psi": self.psi, "chance_limit": self.limit, "drifted": self.drifted}


@dataclass(frozen=True, eq=False)
class Drift:
    baseline: Baseline
    batch: Batch

    @property
    def size(self) -> int:
        return self.batch.sample.size

    @property
    def why_unjudged(self) -> str:
        if self.size < LEAST_ROWS:
            return f"Drift is checked in files of at least {LEAST_ROWS} rows that the model is for."
        return ""

    @cached_property
    def shifts(self) -> tuple[Shift, ...]:
        """The scores', then the predictors'."""
        if self.why_unjudged:
            raise InputError(self.why_unjudged)
        return self.among(np.arange(len(self.batch.places)))

    @property
    def drifted(self) -> list[Shift]:
        """The largest first."""
        return [] if self.why_unjudged else drifted(self.shifts)

    @property
    def table(self) -> pd.DataFrame:
        """One row a score or predictor: name, psi, chance_limit, drifted."""
        return pd.DataFrame([shift.record for shift in self.shifts])

    @property
    def notices(self) -> list[Notice]:
        if not (found := self.drifted):
            return []
        moved = [one for one in found if not one.training.is_score]
        told = [f"{quoted(one.name)} (PSI {one.psi:.2f})" for one in moved]
        if scores := [one.psi for one in found if one.training.is_score]:
            told.insert(0, f"the score (PSI {scores[0]:.2f})")
        message = (
            f"These rows differ from the fitted rows by more than chance in {listed(told, most=5)}. Check "
            "that the file is coded as before; if it is, test the model on recent outcomes."
        )
        return [Notice("drift", message, tuple(one.name for one in moved), serious=True)]

    def among(self, at: Ints, looks: int = 1) -> tuple[Shift, ...]:
        """Of some of the batch's rows, which are one of so many `looks` that share the false alarms."""
        alpha, sample = FALSE_ALARMS / len(self._binned) / looks, self.batch.sample.take(at)
        scored = self._scored[at]
        with_score = sample.take(scored)
        return tuple(
            self._shift(one, bins[at][scored], with_score, alpha)
            if one.is_score
            else self._shift(one, bins[at], sample, alpha)
            for one, bins in self._binned
        )

    @cached_property
    def _scored(self) -> Flags:
        return self.batch.scores.notna().all(axis=1).to_numpy()

    @cached_property
    def _binned(self) -> list[tuple[Histogram, Ints]]:
        return [(one, one.bins(column).astype(np.int16)) for one, column in self._columns()]

    def _columns(self) -> Iterator[tuple[Histogram, pd.Series]]:
        for one in self.baseline.scores:
            yield one, self.batch.scores[one.name]
        for one in self.baseline.predictors:
            column = self.batch.prepared[one.name]
            yield one if self.baseline.rounded else one.with_levels_of(column), column

    def _shift(self, training: Histogram, bins: Ints, sample: RowWeights, alpha: float) -> Shift:
        old = np.array(training.counts)
        if sample.size < LEAST_ROWS or not old.any():
            return Shift(training, np.zeros(len(old)), np.nan, np.nan)
        new = sample.counts(bins, len(old))
        used = (old > 0) | (new > 0)
        # A file that does not name its groups may still have them.
        group_size = min(self.baseline.group_size, sample.size) if sample.group is None else sample.group_size
        # A small file may by luck lack the heavy rows that would raise its own estimate.
        effect = max(design_effect(bins, sample.weight, sample.individuals), sample.kish_effect)
        effects = training.design_effect, effect * (1 + (group_size - 1) * training.within_groups)
        if self.baseline.rounded:  # where it says none, there may have been a few
            few = np.minimum(new / new.sum() * old.sum(), LEAST_GROUP - 1)
            limit = chance_limit(np.where(old > 0, old, few)[used], new[used], effects, alpha, coarse)
        else:
            limit = chance_limit(old[used], new[used], effects, alpha)
        return Shift(
            training, new, float(psi(old[used], new[used])), (limit**0.5 + self._bias(training)) ** 2
        )

    def _bias(self, training: Histogram) -> float:
        """How far being learnt from sets the training rows apart from any other sample, as a root PSI."""
        model, size = self.batch.model, self.baseline.size
        if training.is_score:  # it was fitted to their outcomes
            return (len(model.params) + model.design.hidden_df(model.design.terms)) / size
        # Levels that were named for being common are, by that choice, less common elsewhere.
        chosen = min(training.unnamed, 4 * len(training.levels or ()))
        return float(np.sqrt(chosen * training.design_effect / size))


def drifted(shifts: tuple[Shift, ...]) -> list[Shift]:
    """The largest first."""
    return sorted((one for one in shifts if one.drifted), key=lambda one: -one.psi)
