"""The function behind `from logitlab.core import fit`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from .errors import InputError, Notice, named, quoted
from .evaluate.assessment import Assessment, assess, cross_validated
from .evaluate.classes import class_scores
from .evaluate.cutoff_rules import choose_cutoffs
from .evaluate.decision import Cell, Decision
from .evaluate.external import External, columns_needed, outcome_in_file, validate_externally
from .evaluate.profit import Payoff, check_case_values, profit_curve
from .evaluate.scores import Scores
from .evaluate.subgroups import Subgroups, check_reference, subgroup_name
from .evaluate.thresholds import checked_cutoff
from .evaluate.updating import updated
from .evaluate.validation import Validation
from .lazy import cached_property
from .model.fitted import Model
from .model.methods import method_named
from .model.specifying import specify
from .model.update_spec import UpdateKind
from .predict.batch import Batch
from .predict.drift import Drift
from .predict.histograms import Baseline
from .predict.periods import Unit, timeline
from .predict.reasons import DIRECTIONS, Direction, with_reasons
from .predict.training_summary import TrainingSummary
from .prepare.extending import with_computed, with_imputations, without_computed
from .prepare.replay import source_columns
from .table.columns import level_name
from .table.combining import Data, KeyRule, combined_data
from .table.lookups import new_table
from .table.reading import NewRows, read_like
from .table.reading.mapping import mapped_table
from .table.split import ColumnSplit
from .table.table import Table, standard_frame

# A column of `performance`, or a second file with outcomes. None is the test or else cross-validated rows.
Rows = str | pd.DataFrame | Table | None


Names = Mapping[Any, Any]  # another file's columns and outcome values, to the training file's


@dataclass(frozen=True, eq=False)
class Fit(Model):
    """A model, with the choices that judge it."""

    assessment: Assessment
    validation: Validation
    decision: Decision
    cutoff: float
    external: External | None = None

    def predict(
        self, new: pd.DataFrame | Table, reasons: bool | Direction = False, map: Names | None = None
    ) -> pd.DataFrame:
        """Reads `new` as the training file was read, and also gives each row's class at the cutoff."""
        table = self._read(new_table(_mapped(new, map, self), self.table))
        scored = super().predict(table)
        if self.method.single_score:
            flagged = (scored["probability"] >= self.cutoff).map(
                dict(zip((False, True), self.cases.classes, strict=True))
            )
            scored.insert(len(scored.columns) - 1, "class", flagged.where(scored["reason"] == ""))
        if not reasons:
            return scored
        direction = DIRECTIONS[0] if reasons is True else reasons
        return with_reasons(self.scoring, self._training, NewRows.of(table.frame), scored, direction)

    def drift(self, new: pd.DataFrame | Table) -> Drift:
        """Whether these rows resemble the training rows: see its `table` and `notices`."""
        if why := self.method.why_no_probability:
            raise InputError(why)
        given = new_table(new, self.table)
        frame = _overlaid(given, self._read(given))
        return Drift(self._baseline, Batch.of(self.scoring, NewRows.of(frame)))

    def drift_by_period(
        self, new: pd.DataFrame | Table, period: str | None = None, every: Unit | None = None
    ) -> pd.DataFrame:
        """One row a period of a column of dates, with AUC and calibration where `new` has outcomes."""
        if (found := timeline(self.drift(new), period, every)) is None:
            raise InputError("The new rows have no column of dates that spans several periods.")
        return found.table

    def _read(self, table: Table) -> Table:
        needed = source_columns(self.table.steps, self.scoring.inputs_in(table.frame))
        return _as_training_file(table, self, needed)

    @cached_property
    def _training(self) -> TrainingSummary:
        return TrainingSummary.of(self)

    @cached_property
    def _baseline(self) -> Baseline:
        return Baseline.of(self.assessment)

    @cached_property
    def _validated(self) -> Assessment:
        if why := self.method.why_no_probability:
            raise InputError(why)
        asked = self.validation.fold_column is not None
        found = cross_validated(self.assessment, self.validation, despite_test=asked)
        if asked and isinstance(found.folding, Notice):
            raise InputError(found.folding.message)
        return found

    @cached_property
    def performance(self) -> pd.DataFrame:
        """One row a measure; one column each for training and for test or cross-validated rows."""
        found = self._validated
        if not self.method.single_score:
            return pd.DataFrame({rows: one.figures for rows, one in class_scores(found).items()})
        figures, at = {}, np.array(self.cutoff)
        second = {self.external.scores.row_set: self.external.scores} if self.external else {}
        for rows, scores in (found.scores | second).items():
            payoff = Payoff.of(scores, self.decision)
            figures[rows] = scores.figures(self.cutoff) | {"cost": float(payoff.cost(at))}
            if self.decision.counts_profit:
                figures[rows]["profit"] = float(payoff.profit(at))
        return pd.DataFrame(figures)

    @cached_property
    def cutoffs(self) -> pd.DataFrame:
        """One row a rule, chosen and measured on the training rows. "least_cost" has the most profit."""
        choices = choose_cutoffs(self._scores("train"), self.decision)
        return pd.DataFrame.from_dict({rule: asdict(one) for rule, one in choices.items()}, orient="index")

    def profit_curve(self, rows: Rows = None) -> pd.DataFrame:
        """The profit at each cutoff, in all and per case."""
        scores = self._scores(rows)
        check_case_values(scores, self.decision)
        return profit_curve(scores, self.decision)

    def subgroups(self, column: str, versus: object = None, rows: Rows = None) -> pd.DataFrame:
        """One row a level: its measures at the cutoff, with ratios to `versus` and gaps from it."""
        groups, wanted = (
            Subgroups.of(self._scores(rows), column),
            None if versus is None else level_name(versus),
        )
        check_reference([groups], column, wanted)
        found = groups.figures(self.cutoff, groups.reference(wanted))
        return pd.DataFrame(list(found.values()), pd.Index(list(map(subgroup_name, found)), name=column))

    def _scores(self, rows: Rows) -> Scores:
        if why := self.why_no_single_score:
            raise InputError(f"This needs one probability a row. {why}")
        if isinstance(rows, pd.DataFrame | Table):
            return validate_externally(self, _second(rows, self)).scores
        if rows == "external" and self.external:
            return self.external.scores
        found = self.assessment.scores if rows == "train" else self._validated.scores
        if rows and rows not in found:
            raise InputError(f"This model has no {quoted(rows)} rows. It has {named(found)}.")
        honest = (
            found[key]
            for key in ("test", "cross_validated")
            if key in found and found[key].cases.class_totals.all()
        )
        return found[rows] if rows else next(honest, found["train"])


def _mapped(new: pd.DataFrame | Table, names: Names | None, model: Model) -> pd.DataFrame | Table:
    if not names:
        return new
    table = new if isinstance(new, Table) else Table(standard_frame(new))
    return mapped_table(table, names, without_computed(model.table), outcome_in_file(model))


def _second(new: pd.DataFrame | Table, model: Model) -> Table:
    table = new_table(new, model.table)
    return Table(_overlaid(table, _as_training_file(table, model, columns_needed(model))), table.name)


def _as_training_file(table: Table, model: Model, needed: Collection[str]) -> Table:
    like = without_computed(model.table)
    # Other steps may have changed the columns that the training file had.
    return table if like.steps else read_like(table, like, needed)


def _overlaid(given: Table, read: Table) -> pd.DataFrame:
    """All the given columns, with those that were read again in their place."""
    return pd.DataFrame({**given.frame, **read.frame}).reset_index(drop=True)


def fit(
    data: Table | pd.DataFrame,
    formula: str,
    *,
    append: Data | Sequence[Data] = (),
    join: Data | None = None,
    on: str | Sequence[str] = (),
    keys: KeyRule | None = None,
    compute: str | Iterable[str] = (),
    imputations: str | None = None,
    split_column: str | None = None,
    fold_column: str | None = None,
    external: Table | pd.DataFrame | None = None,
    external_sampled: bool = False,
    map: Names | None = None,
    update: UpdateKind | None = None,
    bootstrap: int = 0,
    cutoff: float = 0.5,
    cost_fp: float = Decision.cost_fp,
    cost_fn: float = Decision.cost_fn,
    gain_tp: float = Decision.gain_tp,
    gain_tn: float = Decision.gain_tn,
    case_value: str | None = None,
    flat: Cell | Sequence[Cell] = (),
    **options: Any,
) -> Fit:
    """Fit an R-style formula. The options are the command line's, with underscores."""
    table = with_computed(with_imputations(combined_data(data, append, join, on, keys), imputations), compute)
    split = ColumnSplit(split_column) if split_column else None
    validation, cells = Validation(fold_column=fold_column), (flat,) if isinstance(flat, str) else tuple(flat)
    decision = Decision(cost_fp, cost_fn, gain_tp=gain_tp, gain_tn=gain_tn, case_value=case_value, flat=cells)
    for name in validation.columns:
        table.column(name)
    spec, notices = specify(
        table, formula, (*(split.columns if split else ()), *validation.columns), **options
    )
    if method_named(spec.method).given:
        raise InputError("Coefficients are entered by hand on the Model page; `fit` estimates them.")
    assessment = assess(table, spec, split)
    if external is None and (map or external_sampled):
        raise InputError("`map` and `external_sampled` describe a second file, so they need `external`.")
    if bootstrap and update != "shrink":
        raise InputError('`bootstrap` gives the draws of update="shrink".')
    second = None if external is None else _second(_mapped(external, map, assessment.model), assessment.model)
    if update:
        draws = replace(validation, draws=bootstrap)
        assessment = updated(assessment, update, second, draws, sampled=external_sampled)
    model = assessment.model
    tested = None if second is None else validate_externally(model, second, external_sampled)
    if model.why_no_single_score and (cutoff, decision) != (0.5, Decision()):
        raise InputError(f"A cutoff and costs do not apply. {model.why_no_single_score}")
    if case_value:
        check_case_values(assessment.train, decision)
    parts = {field.name: getattr(model, field.name) for field in fields(model)}
    parts["notices"] = (*notices, *assessment.fit_notices, *(tested.notices if tested else ()))
    return Fit(
        **parts,
        assessment=assessment,
        validation=validation,
        decision=decision,
        cutoff=checked_cutoff(cutoff),
        external=tested,
    )
