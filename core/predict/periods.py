"""Drift period by period, with the model's performance where the file has outcomes."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, named, quoted, unknown_column
from ..evaluate.calibration import Calibration
from ..evaluate.curves import UNDEFINED, Interval
from ..evaluate.scores import Scores
from ..prepare.replay import source_columns
from ..table.cases import Cases, cases_of
from ..table.columns import kind_of, levels_of
from ..table.sample_design import SampleDesign
from ..table.table import Table
from .batch import Batch, prepared_column
from .drift import Drift, Shift, drifted

Unit = Literal["day", "week", "month", "quarter", "year"]
UNITS: tuple[Unit, ...] = get_args(Unit)
MOST_PERIODS = 120

_FREQUENCIES = dict(zip(UNITS, "DWMQY", strict=True))
_USUAL_PERIODS = 24
_USUAL_ROWS = 40


@dataclass(frozen=True)
class Performance:
    """Of the rows that have both a score and an outcome."""

    n: int = 0
    predicted: float = np.nan  # their mean probability
    observed: Interval = UNDEFINED
    auc: Interval = UNDEFINED
    slope: Interval = UNDEFINED

    @classmethod
    def of(cls, scores: Scores) -> "Performance":
        if not len(scores.cases):
            return cls()
        predicted = float(np.average(scores.probability, weights=scores.weight))
        auc = scores.auc if scores.cases.class_totals.all() else UNDEFINED
        return cls(scores.size, predicted, scores.event_rate(), auc, Calibration(scores).slope)

    @property
    def record(self) -> dict[str, float]:
        found = {"outcomes": self.n, "predicted": self.predicted} | self.observed.named("observed")
        return found | self.auc.named("auc") | self.slope.named("calibration_slope")


@dataclass(frozen=True, eq=False)
class Period:
    name: str
    size: int
    shifts: tuple[Shift, ...]
    performance: Performance | None

    @property
    def score_shift(self) -> Shift:
        """With several classes, the largest."""
        return max((one for one in self.shifts if one.training.is_score), key=lambda one: one.psi)

    @property
    def record(self) -> dict[str, object]:
        found = {"period": self.name, "n": self.size, "score_psi": self.score_shift.psi}
        moved = {"drifted": [one.name for one in drifted(self.shifts)]}
        return found | moved | (self.performance.record if self.performance else {})


@dataclass(frozen=True, eq=False)
class Timeline:
    column: str
    unit: Unit
    periods: tuple[Period, ...]
    undated: int
    why_no_performance: str  # where the file has outcomes that cannot be used

    @property
    def has_outcomes(self) -> bool:
        return self.periods[0].performance is not None

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([period.record for period in self.periods])


def date_columns(batch: Batch) -> list[str]:
    """Those that divide the rows into periods; the most recent first, so a date of birth comes last."""
    frame = batch.rows.frame
    dates = {name: frame[name].take(batch.places) for name in frame.columns if kind_of(frame[name]) == "date"}
    spans = {name: one for name, one in dates.items() if one.count() and _usual_unit(one.dropna())}
    read = source_columns(batch.model.steps, batch.model.inputs)
    return sorted(spans, key=lambda name: (name in read, -spans[name].median().value))


def timeline(drift: Drift, column: str | None = None, unit: Unit | None = None) -> Timeline | None:
    """None if no column is named and the file has no dates that span several periods."""
    batch = drift.batch
    if column is None and (column := next(iter(date_columns(batch)), None)) is None:
        if unit:
            raise InputError(f"The new rows have no column of dates that can be divided by {unit}.")
        return None
    if column not in batch.rows.frame:
        raise unknown_column(column, batch.rows.frame.columns)
    if unit not in (None, *UNITS):
        raise InputError(f"A period is a {named(UNITS, last='or')}, not {quoted(str(unit))}.")
    dates = batch.rows.frame[column].take(batch.places)
    if kind_of(dates) != "date" or not dates.count():
        raise InputError(f"{quoted(column)} does not hold dates, so it gives no periods.")
    unit = unit or _usual_unit(dates.dropna()) or "year"
    codes, spans = pd.factorize(dates.dt.to_period(_FREQUENCIES[unit]), sort=True)
    if len(spans) > MOST_PERIODS:
        raise InputError(
            f"{quoted(column)} spans {len(spans):,} {unit}s, and the limit is {MOST_PERIODS}. "
            "Choose longer periods."
        )
    try:
        scores, why = _with_outcomes(batch), ""
    except InputError as error:
        scores, why = None, f"There is no AUC or calibration. {error}"

    def period(at: int, span: pd.Period) -> Period:
        rows: Ints = np.flatnonzero(codes == at)
        performance = Performance.of(scores.where(codes[scores.cases.rows] == at)) if scores else None
        name = f"{span.start_time:%Y-%m-%d}" if unit == "week" else str(span).replace("Q", " Q")
        return Period(name, batch.sample.take(rows).size, drift.among(rows, len(spans)), performance)

    periods = tuple(period(at, span) for at, span in enumerate(spans))
    return Timeline(column, unit, periods, int((codes < 0).sum()), why)


def _usual_unit(dates: pd.Series) -> Unit | None:
    """The shortest that gives a few periods of enough rows, or else the longest that gives several."""
    days = pd.Series(dates.dt.normalize().unique())
    counts = {unit: days.dt.to_period(frequency).nunique() for unit, frequency in _FREQUENCIES.items()}
    # Dates that are all the first of a month are months.
    units = {count: unit for unit, count in counts.items() if 1 < count <= _USUAL_PERIODS}
    full = (unit for count, unit in units.items() if len(dates) >= _USUAL_ROWS * count)
    return next(full, next(reversed(units.values()), None))


def _with_outcomes(batch: Batch) -> Scores | None:
    """The file keeps its own event rate, whatever the model's real prevalence."""
    model, spec, sample = batch.model, batch.model.spec, batch.sample
    outcome = prepared_column(model, batch.rows, spec.outcome)
    if outcome is None or not (outcome := outcome.take(batch.places)).count():
        return None
    if model.why_no_single_score:
        raise InputError(model.why_no_single_score)
    if spec.has_trials and not batch.is_weighted:
        raise InputError(f"The file has no column of trials beside {quoted(spec.outcome)}.")
    if not spec.has_trials and (strange := [one for one in levels_of(outcome) if one not in model.classes]):
        raise InputError(
            f"{quoted(spec.outcome)} holds {named(strange)}, but the model knows only {named(model.classes)}."
        )
    weighting = spec.weighting if batch.is_weighted else None
    frame = outcome.to_frame().assign(**({weighting.column: sample.weight} if weighting else {}))
    found = cases_of(Table(frame), spec.outcome, model.classes, weighting)
    grouping = None if sample.group is None else spec.sample_design.group_column
    group = sample.group[found.rows] if grouping and sample.group is not None else None
    design = SampleDesign(found.sample_design.weights, grouping)
    cases = Cases(found.rows, found.outcome, found.weight, found.classes, design, group)
    scores = Scores(cases, batch.scores["probability"].to_numpy()[cases.rows], spec.confidence)
    return scores.where(~np.isnan(scores.probability))
