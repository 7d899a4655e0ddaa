"""How well a model of three or more classes does. Each row is given its likeliest class."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints, share
from ..lazy import cached_property
from ..model.fitted import Model
from ..table.cases import Cases
from .assessment import Assessment
from .metrics import LEAST_PROBABILITY
from .rates import tallies, wilson
from .scores import ScoredCases, Scores


@dataclass(frozen=True, eq=False)
class ClassScores(ScoredCases):
    """`probability` has one column a class."""

    @classmethod
    def of(cls, model: Model, cases: Cases, row_set: str = "train") -> "ClassScores":
        """Cases that the model cannot score are left out."""
        probability = model.class_probabilities(model.as_observed(cases))
        scores = cls(cases, probability, model.spec.confidence, row_set=row_set)
        return scores.where(~np.isnan(probability[:, 0]))

    @cached_property
    def predicted(self) -> Ints:
        """The earlier class wins a tie."""
        return np.asarray(self.probability.argmax(axis=1))

    @cached_property
    def confusion(self) -> Floats:
        """Observed classes down, predicted ones across."""
        count = len(self.cases.classes)
        cells = count * self.cases.outcome.astype(np.intp) + self.predicted
        return np.bincount(cells, self.weight, count**2).reshape(count, count).astype(float)

    @cached_property
    def against_rest(self) -> dict[str, Scores]:
        """For each class, the yes/no scores of being in it."""
        found = {}
        for at, level in enumerate(self.cases.classes):
            members = (self.cases.outcome == at).astype(np.int8)
            cases = replace(self.cases, outcome=members, classes=(f"not {level}", level))
            found[level] = Scores(cases, self.probability[:, at], self.confidence, self.repeats)
        return found

    @cached_property
    def by_class(self) -> dict[str, dict[str, float]]:
        counts = self.confusion
        return {
            level: {
                "observed": float(counts[at].sum()),
                "sensitivity": share(counts[at, at], counts[at].sum()),
                "precision": share(counts[at, at], counts[:, at].sum()),
                **scores.auc.named("auc"),
            }
            for at, (level, scores) in enumerate(self.against_rest.items())
        }

    @cached_property
    def figures(self) -> dict[str, float]:
        counts, right, total = self.confusion, self.predicted == self.cases.outcome, float(self.weight.sum())
        misses, hits = tallies(self.cases, right.astype(np.int8), 2, self.repeats)
        by_chance = share(counts.sum(axis=0) @ counts.sum(axis=1), total)
        own = np.maximum(self.probability[np.arange(len(right)), self.cases.outcome], LEAST_PROBABILITY)
        return {
            "n": self.size,
            **wilson(hits, misses, self.confidence).named("accuracy"),
            "baseline_accuracy": share(counts.sum(axis=1).max(), total),
            "kappa": share(hits.weight - by_chance, total - by_chance),
            "log_loss": share(-float(self.weight @ np.log(own)), total),
            "mean_auc": float(np.mean([found["auc"] for found in self.by_class.values()])),
        }


_SCORED: WeakKeyDictionary[Assessment, dict[str, ClassScores]] = WeakKeyDictionary()


def class_scores(assessment: Assessment) -> dict[str, ClassScores]:
    """By the keys of ROW_SETS, as `Assessment.scores` is for a single score."""
    if not assessment.model.method.has_probability:
        return {}
    if assessment not in _SCORED:
        model = assessment.model
        found = {"train": ClassScores.of(model, model.cases)}
        if assessment.held_out is not None:
            found["test"] = ClassScores.of(model, assessment.held_out, "test")
        if folded := assessment.cross_validation:
            repeats = folded.folds.validation.repeats
            found["cross_validated"] = ClassScores(
                folded.cases, folded.probability, model.spec.confidence, repeats, row_set="cross_validated"
            )
        _SCORED[assessment] = found
    return _SCORED[assessment]
