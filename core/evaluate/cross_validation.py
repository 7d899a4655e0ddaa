"""Cross-validation: every case is scored by a model that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError, Notice, Telling, quoted
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..table.cases import Cases
from .folds import Folds
from .refitting import RefitIssue, Resample, issue_notices, rescored
from .validation import Validation

MOST_SCORES = 50_000_000


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A case appears once for each fold that holds some of its individuals, in every repeat."""

    folds: Folds
    cases: Cases
    probability: Floats  # one column a class where the model has no single score
    issues: tuple[RefitIssue, ...]
    parted: str | None = None  # the model's group column, where folds by another column cut across it

    @property
    def notices(self) -> Iterator[Notice]:
        yield from issue_notices(self.issues, len(self.folds), "fold")
        if column := self.parted:
            message = (
                f"These folds part rows with the same {quoted(column)}, so the cross-validated figures may "
                "flatter the model for new groups. To judge that, keep those rows together."
            )
            yield Notice("groups_parted", message, (column,), serious=True)


def cross_validate(model: Model, validation: Validation, progress: Progress = unwatched) -> CrossValidation:
    """K-fold cross-validation, perhaps repeated, with the out-of-fold probabilities pooled."""
    cases, individuals = model.cases, model.cases.individuals
    each = int(np.minimum(individuals, validation.folds).sum())  # a counted row can be in every fold
    if validation.repeats > 1 and each * validation.repeats > MOST_SCORES:
        raise InputError(
            f"{validation.repeats} repeats of {len(cases):,} rows make more than {MOST_SCORES:,} scores. "
            "With so many rows one repeat is enough."
        )
    folds = Folds.of(model.table, cases, validation)
    resamples = (Resample(individuals - held, np.flatnonzero(held)) for held in folds)
    places, counts, probabilities, issues = [], [], [], list[RefitIssue]()
    for fold in rescored(model, resamples, len(folds), progress):
        held = fold.resample.scored
        places.append(held)
        counts.append(individuals[held] - fold.resample.individuals[held])
        probabilities.append(fold.probability)
        issues += fold.issues
    if len(failed := [issue for issue in issues if issue.kind == "failed"]) == len(folds):
        raise InputError(
            "The model could not be fitted in any fold." + Telling.of(f" {failed[0].reason}", "")
        )
    order = np.argsort(at := np.concatenate(places), kind="stable")
    stacked = (cases if validation.fold_column or cases.group is not None else folds.cases).take(at[order])
    return CrossValidation(
        folds,
        stacked.holding(np.concatenate(counts, dtype=float)[order]),
        np.concatenate(probabilities)[order],
        tuple(issues),
        cases.sample_design.group_column if _cuts_across(folds.cases, cases) else None,
    )


def _cuts_across(dealt: Cases, own: Cases) -> bool:
    """Whether any group of `own` lies in several groups of `dealt`, which are the same cases."""
    if dealt is own or own.units.codes is None or dealt.group is None:
        return False
    last = np.zeros(own.units.count, np.int64)
    last[own.units.codes] = dealt.group
    return bool((last[own.units.codes] != dealt.group).any())
