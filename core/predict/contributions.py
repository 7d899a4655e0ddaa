"""A case's score as that of the average fitted row, plus a part for each predictor.

These are R's `predict(type = "terms")`, with terms of the same columns (age and age²) added together.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..model.scoring_model import ScoringModel
from .inputs import originals_of
from .training_summary import TrainingSummary


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Of a model with a single score. Arrays have one entry for each design column that is not aliased."""

    model: ScoringModel
    slopes: Floats
    means: Floats
    sources: tuple[tuple[str, ...], ...]  # the input columns behind each; none for the intercept

    @classmethod
    def of(cls, model: ScoringModel, training: TrainingSummary) -> "Breakdown":
        basis, means = model.basis, np.array(training.means)
        owners = {name: behind(model, name) for name in model.spec.predictors}
        order = list(dict.fromkeys(owners.values()))
        terms = (model.design.columns[at].term for at in basis.kept)
        sources = tuple(tuple(sorted({owners[v.column] for v in term}, key=order.index)) for term in terms)
        return cls(model, basis.rotation @ model.params, means[basis.kept], sources)

    @property
    def average(self) -> float:
        """The mean linear predictor of the training rows."""
        return float((self.means - self.model.basis.centre) @ self.slopes)

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(self.sources[1:]))

    def contributions(self, ready: pd.DataFrame) -> pd.DataFrame:
        """One column a group, for usable rows that are ready for the design."""
        matrix = self.model.design.matrix(ready)[:, self.model.basis.kept]
        parts = (matrix - self.means) * self.slopes
        sums = {
            " × ".join(group): parts[:, [source == group for source in self.sources]].sum(axis=1)
            for group in self.groups
        }
        return pd.DataFrame(sums, ready.index)


def behind(model: ScoringModel, predictor: str) -> str:
    """A predictor that is made from several columns stands for itself."""
    originals = originals_of(model, predictor)
    return originals[0] if len(originals) == 1 else predictor
