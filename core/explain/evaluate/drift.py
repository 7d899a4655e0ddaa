"""Sentences and tables on whether a scored file resembles the training rows."""

from itertools import pairwise

import numpy as np

from ...errors import counted, listed, quoted
from ...model.scoring_model import ScoringModel
from ...predict.drift import LEAST_ROWS, Drift, Shift, drifted
from ...predict.histograms import Histogram
from ...predict.periods import Performance, Timeline
from ...prepare.binned import edge_name
from ...table.naming import Naming
from ..names import level_words
from ..numbers import UNDEFINED, count, fixed, interval_name, number, percent, plain
from ..scored_on import prevalence_text
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_heading, span

_SLIGHT, _LARGE = 0.1, 0.25


def steady_sentence(drift: Drift) -> str:
    """For a file without a drift notice."""
    few = " So few rows show only large shifts." * (min(one.limit for one in drift.shifts) > _LARGE)
    return f"These rows resemble the fitted rows: neither the score nor a predictor has drifted.{few}"


def shift_label(model: ScoringModel, shift: Shift) -> str:
    if not shift.training.is_score:
        return model.naming.column(shift.name)
    if model.method.single_score:
        return "The score"
    return f"The score for {level_words(model, shift.name.removeprefix('probability_'))}"


def bin_labels(histogram: Histogram, naming: Naming) -> list[str]:
    """One for each of its counts."""
    if histogram.levels is not None:
        return [*(naming.level(histogram.name, one) for one in histogram.levels), "(any other)", "(missing)"]
    if not (ends := _edge_names(histogram)):
        return ["any value", "(missing)"]
    inner = (f"over {low} to {high}" for low, high in pairwise(ends))
    return [f"up to {ends[0]}", *inner, f"over {ends[-1]}", "(missing)"]


def _edge_names(histogram: Histogram) -> list[str]:
    """With as few digits as tell them apart."""
    edges = histogram.edges
    if histogram.is_date:
        return [edge_name(np.floor(edge), True) for edge in edges]
    for digits in range(2 if histogram.is_score else 4, 7):
        names = [plain(float(f"{edge:.{digits}g}")) for edge in edges]
        if len(set(names)) == len(names):
            return names
    return [number(edge, 12) for edge in edges]


def _index(value: float) -> str:
    return fixed(value, 3)


def _verdict(shift: Shift) -> str:
    if not shift.drifted:
        return ""
    return "slight" if shift.psi < _SLIGHT else "moderate" if shift.psi < _LARGE else "large"


def _largest_rise(shift: Shift, naming: Naming) -> str:
    old, new = shift.shares
    at = int((new - old).argmax())
    return f"{bin_labels(shift.training, naming)[at]}: from {percent(old[at])} to {percent(new[at])}"


def compared_rows(drift: Drift) -> str:
    """Which rows and weights stand on each side."""
    spec, baseline = drift.batch.model.spec, drift.baseline
    design, noun = spec.sample_design, spec.sample_design.noun
    how = ["with their sampling weights"] * design.has_sampling_weights
    how += [] if spec.prevalence is None else [f"at a prevalence of {prevalence_text(spec.prevalence)}"]
    weighted = drift.batch.is_weighted
    new = counted(drift.size, f"new {noun if weighted else 'row'}")
    new += " with their sampling weights" * (weighted and design.has_sampling_weights)
    return f"{new} against the model's {' '.join([counted(baseline.size, f'fitted {noun}'), *how])}."


def drift_sheet(drift: Drift) -> Sheet:
    """The scores, then the predictors from the largest PSI down."""
    model = drift.batch.model
    headings = [
        Heading(""),
        *map(named_heading, ("psi", "psi_limit")),
        Heading("Drift", is_text=True),
        Heading("Largest rise", is_text=True),
    ]
    rows = [
        [
            Cell(shift_label(model, one)),
            figure(one.psi, _index, strong=one.drifted),
            figure(one.limit, _index),
            Cell(_verdict(one) or (UNDEFINED if np.isnan(one.psi) else "none"), quiet=not one.drifted),
            Cell(_largest_rise(one, model.naming) if one.drifted else ""),
        ]
        for one in in_order(drift)
    ]
    note = compared_rows(drift)
    if group := model.spec.sample_design.group_column:
        note += f" The limits allow for the groups of {quoted(model.naming.column(group))}."
    note += " The project keeps no rows, so its own side is rounded." * drift.baseline.rounded
    return Sheet("Drift", headings, rows, note)


def in_order(drift: Drift) -> list[Shift]:
    return sorted(drift.shifts, key=lambda one: (not one.training.is_score, -np.nan_to_num(one.psi)))


def period_sheet(timeline: Timeline, model: ScoringModel) -> Sheet:
    headings = [
        Heading("Week from" if timeline.unit == "week" else timeline.unit.capitalize()),
        Heading("Rows"),
        Heading("Score's PSI", "psi"),
        Heading("Drifted", is_text=True),
    ]
    if timeline.has_outcomes:
        interval = Heading(interval_name(model.spec.confidence), parts=LIMITS)
        headings += [*map(Heading, ("Outcomes", "Predicted", "Observed")), named_heading("auc"), interval]
        headings.append(named_heading("calibration_slope"))
    rows = [
        [
            Cell(one.name),
            figure(one.size, count),
            figure(one.score_shift.psi, _index, strong=one.score_shift.drifted),
            Cell(listed((shift_label(model, shift) for shift in drifted(one.shifts)), most=4)),
            *(_performance_cells(one.performance) if one.performance else ()),
        ]
        for one in timeline.periods
    ]
    remarks = [
        f"By {quoted(model.naming.column(timeline.column))}, each against the fitted rows.",
        f"Left out for lack of a date: {counted(timeline.undated, 'row')}." * bool(timeline.undated),
        f"Under {LEAST_ROWS} rows give no PSI." * any(one.size < LEAST_ROWS for one in timeline.periods),
        "Predicted and observed are the event rates of the rows with an outcome." * timeline.has_outcomes,
        timeline.why_no_performance,
    ]
    return Sheet(f"Drift by {timeline.unit}", headings, rows, " ".join(filter(None, remarks)))


def _performance_cells(found: Performance) -> list[Cell]:
    return [
        figure(found.n, count),
        figure(found.predicted, percent),
        figure(found.observed.value, percent),
        figure(found.auc.value, _index),
        span(found.auc.low, found.auc.high, fixed),
        figure(found.slope.value, fixed),
    ]
