"""A model fitted to its training rows, with its scores on those and on the test rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError, Notice, Telling, counted, listed, named, quoted
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.fitting import divide, fit_model
from ..model.grouping import in_groups
from ..model.identifiers import identifier_notices
from ..model.spec import Spec
from ..model.updating import refuse_outdated
from ..table.cases import Cases
from ..table.columns import as_numbers
from ..table.split import DateSplit, RandomSplit, Split, group_column_of
from ..table.table import Table
from .cross_validation import CrossValidation, cross_validate
from .scores import Scores
from .validation import Validation

ROW_SETS = {
    "train": "Training",
    "test": "Test",
    "cross_validated": "Cross-validated",
    "external": "External",
    "second": "Second file",  # one that is no test, since its rows built or updated the model
}
SECOND_FILE = ("external", "second")
_UPDATE_KEPT = Notice(
    "update_kept", "Each fold fits the original model again, and takes the update's slope as it is."
)
_NOTHING_LEARNT = Notice(
    "nothing_learnt",
    "A model entered by hand learns no coefficient from these rows, so its figures on them are already "
    "fair, and cross-validation only repeats them.",
)


@dataclass(frozen=True, eq=False)
class Assessment:
    model: Model
    split: Split | None
    offered: Cases  # the training cases before incomplete rows were dropped
    held_out: Cases | None
    # Set by `cross_validated`, to the result or to why there is none. `replace` leaves it behind,
    # so a refitted model never shows the old one's folds.
    folding: CrossValidation | Notice | None = field(default=None, init=False)

    @cached_property
    def train(self) -> Scores:
        return Scores.of(self.model, self.model.cases)

    @cached_property
    def test(self) -> Scores | None:
        if self.held_out is None or self.model.why_no_single_score:
            return None
        return Scores.of(self.model, self.held_out, "test")

    @property
    def cross_validation(self) -> CrossValidation | None:
        return self.folding if isinstance(self.folding, CrossValidation) else None

    @cached_property
    def out_of_fold(self) -> Scores | None:
        if (found := self.cross_validation) is None or not self.model.method.single_score:
            return None
        repeats = found.folds.validation.repeats
        return Scores.given(self.model, found.cases, found.probability, "cross_validated", repeats)

    @property
    def scores(self) -> dict[str, Scores]:
        """By the keys of ROW_SETS, in the order that pages show them. Empty without a single score."""
        if self.model.why_no_single_score:
            return {}
        found = {"train": self.train, "test": self.test, "cross_validated": self.out_of_fold}
        return {rows: scores for rows, scores in found.items() if scores is not None}

    def keeping_groups(self, validation: Validation) -> Validation:
        """Resampling keeps the split's groups whole, where those are not the model's own clusters."""
        group = group_column_of(self.split) or self.model.spec.sample_design.group_column
        return validation if validation.columns else replace(validation, group_column=group)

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
        copies = np.ones(len(table))
        if spec.weighting and spec.weighting.kind == "frequency":
            copies = np.nan_to_num(as_numbers(table.column(spec.weighting.column)), nan=1)
        for name in roles:
            missing = table.column(name).isna().to_numpy() & ~lacking
            if rows := int(copies[missing].sum()):
                found[name] = rows
            lacking |= missing
        return found

    @property
    def n_dropped(self) -> int:
        return self.offered.n - self.model.n + sum(self.unplaced.values())

    @property
    def fit_notices(self) -> tuple[Notice, ...]:
        unplaced = (
            Notice(
                "rows_dropped",
                f"{quoted(name)} is missing in {counted(rows, 'more row' if at else 'row')}, "
                "which no model can use.",
                (name,),
            )
            for at, (name, rows) in enumerate(self.unplaced.items())
        )
        return (*self.model.notices, *unplaced, *self._parted_groups, *self._identifiers)

    @cached_property
    def _identifiers(self) -> tuple[Notice, ...]:
        return tuple(identifier_notices(self.model))

    @cached_property
    def _parted_groups(self) -> tuple[Notice, ...]:
        """A split that the user fixed, or that was saved, is not dealt again."""
        training, test = self.model.cases, self.held_out
        if test is None or test.group is None or training.group is None:
            return ()
        if not (parted := len(np.intersect1d(training.group, test.group))):
            return ()
        column = str(training.sample_design.group_column)
        saved = "This split is as it was saved. " * (
            isinstance(self.split, RandomSplit) and self.split.by_row
        )
        message = (
            f"{saved}The training and test rows share {counted(parted, 'group')} of {quoted(column)}, so the "
            "test figures may flatter the model for new groups. To judge that, split by this column."
        )
        return (Notice("groups_parted", message, (column,), serious=not isinstance(self.split, DateSplit)),)

    @property
    def validation_notices(self) -> tuple[Notice, ...]:
        if not self.model.method.has_probability:  # so nobody looks for its folds
            return ()
        if not isinstance(self.folding, CrossValidation):
            return (self.folding,) if self.folding else ()
        if self.model.method.given:
            return (_NOTHING_LEARNT,)
        pooling = pooling_notices(self.out_of_fold.auc.value) if self.out_of_fold else ()
        return (*self.folding.notices, *pooling, *[_UPDATE_KEPT] * bool(self.model.spec.updates))

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.fit_notices, *self._unscored(), *self._outside(), *self.validation_notices)

    def _unscored(self) -> Iterator[Notice]:
        if self.held_out and not self.model.method.has_probability:
            message = (
                f"The split keeps {counted(self.held_out.size, 'row')} out of the fit, and this model gives "
                "no probability to test on them. Without a split, its estimates would use every row."
            )
            yield Notice("test_rows_unused", message)
        elif self.held_out and not (self.test and self.test.cases is self.held_out):
            yield from unscored_notices(self.model, self.held_out, "test row")

    def _outside(self) -> Iterator[Notice]:
        if not self.model.method.scale.bounded:
            fitted = [scores for scores in (self.train, self.test) if scores]
            yield from outside_unit_interval(
                np.concatenate([scores.probability for scores in fitted]),
                np.concatenate([scores.cases.individuals for scores in fitted]),
            )


def assess(
    table: Table, spec: Spec, split: Split | None = None, progress: Progress = unwatched
) -> Assessment:
    """Splits the table, and fits the model to the training side. Scores follow when asked for."""
    spec, split = in_groups(spec, split)
    training, held_out = divide(table, spec, split)
    model = fit_model(table, spec, training, progress)
    refuse_outdated(model)
    return Assessment(model, split, training, held_out)


def cross_validated(
    assessment: Assessment,
    validation: Validation,
    progress: Progress = unwatched,
    *,
    despite_test: bool = False,
) -> Assessment:
    """A copy that also has out-of-fold scores of the training rows, or a notice of why it cannot.

    Test rows make that needless, unless `despite_test`.
    """
    if assessment.folding or (assessment.held_out and not despite_test):
        return assessment
    folding: CrossValidation | Notice
    try:
        folding = cross_validate(assessment.model, assessment.keeping_groups(validation), progress)
    except InputError as error:
        folding = Notice("not_cross_validated", "There are no cross-validated figures. " + error.args[0])
    copy = replace(assessment)
    # The training and test scores are the same, and may have taken long to sort.
    kept = {name: scores for name, scores in dict(vars(assessment)).items() if isinstance(scores, Scores)}
    vars(copy).update(kept, folding=folding)
    return copy


def pooling_notices(cross_validated_auc: float) -> Iterator[Notice]:
    """Explains an AUC below 0.5, which pooling the folds' scores can cause."""
    if cross_validated_auc < 0.49:
        yield Notice(
            "pooled_folds",
            "Read a cross-validated AUC below 0.5 as no better than guessing, not as worse. The folds' "
            "scores are pooled, and holding an event out lowers its own score, which shows when a model "
            "has little else to go on.",
        )


def outside_unit_interval(probability: Floats, individuals: Ints | int = 1) -> Iterator[Notice]:
    """A notice if any "probability" is below 0 or above 1, as a linear model's can be."""
    if outside := int((individuals * ((probability < 0) | (probability > 1))).sum()):
        yield Notice(
            "outside_unit_interval",
            f"The linear model gives {counted(outside, 'row')} a “probability” below 0 or above 1. "
            "A logistic model cannot do that.",
        )


def unscored_notices(model: Model, cases: Cases, noun: str) -> Iterator[Notice]:
    """How many of `cases` the model cannot score, and why."""
    frame = model.frame_of(cases)
    unusable = ~model.design.usable(frame)
    if unusable.any():
        faults = Counter[str]()
        for fault, size in zip(
            model.design.faults(frame[unusable]), cases.individuals[unusable], strict=True
        ):
            faults[fault] += int(size)
        reasons = listed((f"{fault} ({rows:,})" for fault, rows in faults.most_common()), most=4)
        if columns := _with_unusable_values(model, frame[unusable]):
            lacking = frame.loc[unusable, list(model.spec.predictors)].isna().any(axis=None)
            gaps = ", or a value is missing" * bool(lacking)
            vaguely = f"{named(columns, last='or')} has a value that the model cannot use{gaps}"
            reasons = Telling.of(reasons, vaguely)
        opening = f"{cases.where(unusable).size:,} of {counted(cases.size, noun)} cannot be scored: "
        yield Notice("rows_unscored", opening + reasons + ".")


def _with_unusable_values(model: Model, frame: pd.DataFrame) -> list[str]:
    codings = model.design.codings.items()
    return [*{v.column: None for v, coding in codings if not coding.usable(frame[v.column].dropna()).all()}]


def attributed(by_model: Mapping[str, Iterable[Notice]]) -> list[Notice]:
    """Each notice once, with the names of the models that it concerns, unless it concerns them all."""
    names: dict[Notice, list[str]] = {}
    for name, notices in by_model.items():
        for notice in notices:
            names.setdefault(notice, []).append(name)
    return [
        notice
        if len(concerned) == len(by_model)
        else replace(notice, message=f"{named(concerned)}: " + notice.message)
        for notice, concerned in names.items()
    ]
