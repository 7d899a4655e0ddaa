"""Choosing a cutoff by a rule, and how far that choice moves under the bootstrap.

Callers give these functions training or out-of-fold scores, never those of test rows.
"""

from dataclasses import asdict, dataclass, replace

import numpy as np

from ..arrays import Floats
from ..jobs import Progress, unwatched
from ..table.resampling import bootstrap_draws
from .assessment import Assessment
from .decision import RULES, Decision, Rule
from .folds import kept_together
from .metrics import count_figures
from .profit import Payoff, case_values
from .scores import Scores
from .thresholds import ThresholdTable
from .validation import Validation

DRAWS = 400
# With more rows than this the bootstrap takes many seconds, so it waits to be asked.
MOST_ROWS_UNASKED = 50_000

# Sums of weights and costs that are equal on paper differ in their last digits.
_TIE = 1e-12

Spread = dict[Rule, tuple[float, float]]


@dataclass(frozen=True)
class ChosenCutoff:
    """A rule's cutoff, and how it does on the rows that it was chosen on."""

    cutoff: float
    flagged: float  # only the four counts are as observed; all else is at the real prevalence
    tp: float
    fp: float
    fn: float
    tn: float
    sensitivity: float
    specificity: float
    precision: float
    accuracy: float
    f1: float
    j: float
    cost: float
    profit: float

    @classmethod
    def at(cls, scores: Scores, payoff: Payoff, cutoff: float) -> "ChosenCutoff":
        seen, real = scores.thresholds.at(cutoff), scores.population.at(cutoff)
        rates = count_figures(real, cutoff)
        return cls(
            cutoff,
            real.tp + real.fp,
            **asdict(seen),
            **{key: rates[key] for key in ("sensitivity", "specificity", "precision", "accuracy", "f1")},
            j=rates["sensitivity"] + rates["specificity"] - 1,
            cost=float(payoff.cost(np.array(cutoff))),
            profit=float(payoff.profit(np.array(cutoff))),
        )


def choose_cutoffs(scores: Scores, decision: Decision, pooled: bool = False) -> dict[Rule, ChosenCutoff]:
    """A rule that no cutoff from 0 to 1 can meet is absent. `pooled` changes totals, and never a cutoff."""
    found, shown = _cutoffs(Payoff.of(scores, decision)), Payoff.of(scores, decision, pooled)
    return {rule: ChosenCutoff.at(scores, shown, cutoff) for rule, cutoff in found.items()}


def cutoff_for(table: ThresholdTable, entry: int) -> float:
    """A short decimal that flags just this entry's cases, from the middle of the gap below them."""
    high = min(float(table.thresholds[entry]), 1.0)
    low = max(float(table.thresholds[entry + 1]), 0.0) if entry + 1 < len(table.thresholds) else 0.0
    middle, reach = (low + high) / 2, (high - low) / 4
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next((value for value in rounded if low < value and abs(value - middle) <= reach), high)


def _cutoffs(payoff: Payoff) -> dict[Rule, float]:
    table = payoff.counts
    if not table.events or not table.non_events:
        return {}
    # A linear model's scores can lie beyond 0 and 1, where no cutoff does.
    first, last = table.index([1.0, 0.0]).tolist()
    found = {}
    for rule in RULES:
        merit = _merit(rule, payoff)[first : last + 1]
        if np.isfinite(best := merit.max()):
            tied = np.flatnonzero(merit >= best - _TIE * abs(best))
            # Of equals, flag the fewest; but with the same false alarms, more sensitivity is free.
            found[rule] = cutoff_for(table, first + int(tied[-1 if rule == "sensitivity" else 0]))
    return found


def _merit(rule: Rule, payoff: Payoff) -> Floats:
    """What a rule maximises, at each entry; minus infinity where its requirement is not met."""
    table, decision = payoff.counts, payoff.decision
    tp, fp, events, non_events = table.tp, table.fp, table.events, table.non_events
    non_event, event = map(float, payoff.class_weights)
    match rule:
        case "least_cost":
            return -payoff.shortfall
        case "youden":
            return tp / events + (1 - fp / non_events)
        case "f1":
            return event * tp / (event * (tp + events) + non_event * fp)
        case "accuracy":
            return -(non_event * fp + event * (events - tp))
        case "sensitivity":
            return np.where(tp / events >= decision.sensitivity - _TIE, -fp, -np.inf)
        case "specificity":
            return np.where(1 - fp / non_events >= decision.specificity - _TIE, tp, -np.inf)
        case "top":
            flagged = event * tp + non_event * fp
            return np.where(flagged <= decision.top * (1 + _TIE), flagged, -np.inf)


def bootstrap_spread(
    assessment: Assessment,
    scores: Scores,
    decision: Decision,
    validation: Validation,
    progress: Progress = unwatched,
) -> Spread:
    """The middle 95% of each rule's cutoff over resampled training rows, whose scores stay as they are."""
    model, table = assessment.model, scores.thresholds
    cases = kept_together(
        model.table, model.cases, assessment.keeping_groups(replace(validation, fold_column=None))
    )
    # Out-of-fold scores can hold a case several times. Its copies are drawn together.
    owner = np.searchsorted(cases.keys, scores.cases.keys)
    each = scores.weight / cases.individuals[owner]
    cell = 2 * table.index(scores.probability) + scores.cases.outcome
    values = case_values(scores, decision.case_value).values if decision.case_value else None
    found: dict[Rule, list[float]] = {}
    for done, draw in enumerate(bootstrap_draws(cases, DRAWS, validation.seed)):
        progress(done / DRAWS)
        weight = each * draw[owner]
        counts = np.bincount(cell, weight, 2 * len(table.thresholds))
        present = np.flatnonzero(np.r_[True, (counts[::2] + counts[1::2])[1:] > 0])
        drawn = worth = table.recounted(counts, present)
        if values is not None:
            worth = table.recounted(np.bincount(cell, weight * values, len(counts)), present)
        weights = scores.class_weights
        if scores.reweighted and drawn.events and drawn.non_events:  # a draw of groups has its own mix
            weights = weights * [table.non_events / drawn.non_events, table.events / drawn.events]
        for rule, cutoff in _cutoffs(Payoff(decision, drawn, worth, weights)).items():
            found.setdefault(rule, []).append(cutoff)
    return {
        rule: (float(np.quantile(cutoffs, 0.025)), float(np.quantile(cutoffs, 0.975)))
        for rule, cutoffs in found.items()
    }
