"""What a cutoff earns: the gains from right predictions less the costs of wrong ones."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError, quoted
from ..table.columns import as_numbers, kind_of
from ..table.rounding import LEAST_GROUP
from .decision import Cell, Decision
from .row_values import row_values
from .scores import Scores
from .thresholds import ThresholdTable

MOST_VALUE = 1e18


@dataclass(frozen=True, eq=False)
class CaseValues:
    """A column's numbers for some scored rows. They are all NaN where it has a `fault`."""

    values: Floats
    totals: ThresholdTable  # as the scores' own `thresholds`, with each case counted at its value
    filled: int = 0  # the individuals that have no value, and take the others' mean
    fault: str = ""


# A page asks again at each move of the cutoff.
_VALUES: WeakKeyDictionary[Scores, dict[tuple[str, bool], CaseValues]] = WeakKeyDictionary()


def case_values(scores: Scores, column: str, pooled: bool = False) -> CaseValues:
    """`pooled` hides each individual's own value among those of its neighbours in score."""
    known = _VALUES.setdefault(scores, {})
    if (found := known.get((column, pooled))) is None:
        found = _case_values(scores, column, pooled)
        _VALUES[scores] = {key: one for key, one in known.items() if key[0] == column} | {
            (column, pooled): found
        }
    return found


def _case_values(scores: Scores, column: str, pooled: bool) -> CaseValues:
    table = scores.thresholds
    try:
        values = _numbers(row_values(scores, column), column)
    except InputError as error:
        unknown = ThresholdTable(table.thresholds, table.tp * np.nan, table.fp * np.nan)
        return CaseValues(np.full(len(scores.cases), np.nan), unknown, fault=str(error))
    if (missing := np.isnan(values)).any():
        values = np.where(
            missing, np.average(values[~missing], weights=scores.population_weight[~missing]), values
        )
    values = _pooled(scores, values) if pooled and len(values) else values
    cell = 2 * table.index(scores.probability) + scores.cases.outcome
    totals = table.recounted(np.bincount(cell, scores.weight * values, 2 * len(table.thresholds)))
    return CaseValues(values, totals, int(scores.cases.individuals[missing].sum()) // scores.repeats)


def _numbers(cells: pd.Series, column: str) -> Floats:
    if len(cells) and cells.isna().all():
        raise InputError(f"{quoted(column)} is missing in all of these rows, so it gives no case a value.")
    if kind_of(cells) != "numeric":
        raise InputError(f"A case's value must be a number, and {quoted(column)} is not a column of numbers.")
    values = as_numbers(cells)
    if (np.abs(values) > MOST_VALUE).any():
        raise InputError(
            f"{quoted(column)} holds a number beyond {MOST_VALUE:g}, the limit for a case's value."
        )
    return values


def _pooled(scores: Scores, values: Floats) -> Floats:
    """Two totals that differ by one row would tell its value, so each run of a class shares its mean."""
    run, weight = LEAST_GROUP * scores.repeats, scores.weight
    pooled = np.full(len(values), np.average(values, weights=weight))
    order = np.argsort(scores.probability, kind="stable")
    classes = [order[scores.cases.outcome[order] == outcome] for outcome in (0, 1)]
    for at in classes if min(map(len, classes)) >= run else ():
        runs = np.minimum(np.arange(len(at)) // run, len(at) // run - 1)
        pooled[at] = (np.bincount(runs, (weight * values)[at]) / np.bincount(runs, weight[at]))[runs]
    return pooled


@dataclass(frozen=True, eq=False)
class Payoff:
    """Totals at the real prevalence. The arrays have one for each entry of the threshold tables."""

    decision: Decision
    counts: ThresholdTable
    worth: ThresholdTable  # the counts again, where cases have no value of their own
    class_weights: Floats

    @classmethod
    def of(cls, scores: Scores, decision: Decision, pooled: bool = False) -> "Payoff":
        column, counts = decision.case_value, scores.thresholds
        worth = case_values(scores, column, pooled).totals if column else counts
        return cls(decision, counts, worth, scores.class_weights)

    def _total(self, priced: Cell, counted: Cell, at: slice | Floats = slice(None)) -> Floats:
        """The cases in one cell of the matrix, at the amount of that cell or of another."""
        table = self.counts if priced in self.decision.flat else self.worth
        entries = at if isinstance(at, slice) else table.index(at)
        is_event = counted in ("tp", "fn")
        flagged, everyone = (table.tp, table.events) if is_event else (table.fp, table.non_events)
        cases = flagged[entries] if counted in ("tp", "fp") else everyone - flagged[entries]
        return np.asarray(self.decision.amounts[priced] * self.class_weights[int(is_event)] * cases)

    def cost(self, cutoffs: Floats) -> Floats:
        return self._total("fp", "fp", cutoffs) + self._total("fn", "fn", cutoffs)

    def profit(self, cutoffs: Floats) -> Floats:
        return self._total("tp", "tp", cutoffs) + self._total("tn", "tn", cutoffs) - self.cost(cutoffs)

    @property
    def shortfall(self) -> Floats:
        """From the profit of making no mistake: a mistake has its cost, and also loses a gain."""
        costs = self._total("fp", "fp") + self._total("fn", "fn")
        return costs + self._total("tn", "fp") + self._total("tp", "fn") if self.decision.has_gains else costs

    @property
    def cases(self) -> float:
        return self.counts.events + self.counts.non_events


def check_case_values(scores: Scores, decision: Decision) -> None:
    if decision.case_value and (fault := case_values(scores, decision.case_value).fault):
        raise InputError(fault)


def profit_curve(scores: Scores, decision: Decision, pooled: bool = False) -> pd.DataFrame:
    """cutoff, profit, per_case: at even steps, and at some of the scores, which may crowd together."""
    payoff, own = Payoff.of(scores, decision, pooled), scores.thresholds.thresholds[1:]
    crowded = own[np.linspace(0, len(own) - 1, 101).astype(int)] if len(own) and not pooled else ()
    cutoffs = np.union1d(np.arange(201) / 200, np.clip(crowded, 0, 1))
    profit = payoff.profit(cutoffs)
    return pd.DataFrame({"cutoff": cutoffs, "profit": profit, "per_case": profit / (payoff.cases or np.nan)})
