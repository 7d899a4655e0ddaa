"""Does the effect of one predictor depend on another?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..design.coding import Factor
from ..design.terms import Term, Variable, columns_of, term_label
from ..errors import quoted
from ..jobs import Progress, checkpoint, stage
from ..model.editing import with_terms
from ..model.fitted import Model
from ..table.columns import as_numbers
from ..workspace.remedies import Refit
from .check import MOST_REMEDIES, Check, skipped, warning_if
from .fits import BinaryFit
from .groups import equal_groups, group_means
from .score_test import ScoreTest, adjusted, try_products

MOST_PREDICTORS = 25  # 300 pairs
MOST_DF = 30
_PICTURED = 5


@dataclass(frozen=True, eq=False)
class Candidate:
    """An interaction that the model lacks, with the test of adding it."""

    term: Term
    outcome: str  # the yes/no fit's label
    score_test: ScoreTest


@dataclass(frozen=True, eq=False)
class Grouping:
    """One side of a `RateGrid`: a column's levels or ranges."""

    column: str
    groups: Sequence[str | tuple[float, float]]  # levels, or ranges of numbers
    is_date: bool = False


@dataclass(frozen=True, eq=False)
class RateGrid:
    """The event rate in groups of two predictors."""

    pair: Candidate
    across: Grouping
    lines: Grouping
    rates: pd.DataFrame  # across, line, observed, model, rows


@dataclass(frozen=True, eq=False)
class Interactions(Check):
    pairs: tuple[Candidate, ...]  # the most telling first
    untried: int  # pairs past the limits
    pictures: tuple[RateGrid, ...]  # of the first few pairs


def check_interactions(
    model: Model, frame: pd.DataFrame, fits: Sequence[BinaryFit], progress: Progress
) -> Check:
    """Score tests of adding the two-way interactions that the model lacks."""
    effects = _main_effects(model, frame)
    present = {frozenset(columns_of([term])) for term in model.spec.terms}
    absent = [(a, b) for a, b in combinations(effects, 2) if frozenset((a.column, b.column)) not in present]
    strongest = _strongest(model, fits, list(effects))
    chosen = [
        (a, b) for a, b in absent if {a, b} <= strongest and len(effects[a]) * len(effects[b]) <= MOST_DF
    ]
    sides = [(effects[a], effects[b]) for a, b in chosen]
    additions = [
        list(try_products(fit, sides, stage(progress, at, len(fits)))) for at, fit in enumerate(fits)
    ]
    tried = [
        (term, fit, addition.score_test)
        for term, *by_fit in zip(chosen, *additions, strict=True)
        for fit, addition in zip(fits, by_fit, strict=True)
        if addition
    ]
    if not tried:
        return skipped(_why_none(len(effects), len(absent), len(chosen)))
    score_tests = adjusted([score_test for _, _, score_test in tried])
    found_in = {
        Candidate(term, fit.label, one): fit for (term, fit, _), one in zip(tried, score_tests, strict=True)
    }
    pairs = sorted(found_in, key=lambda pair: pair.score_test.rank)
    telling = dict.fromkeys(pair.term for pair in pairs if pair.score_test.matters)
    return Interactions(
        warning_if(telling),
        tuple(_remedy(model, term) for term in telling)[:MOST_REMEDIES],
        tuple(pairs),
        len(absent) - len(chosen),
        tuple(_cells(model, frame, found_in[pair], pair) for pair in pairs[:_PICTURED]),
    )


def _why_none(predictors: int, absent: int, chosen: int) -> str:
    if predictors < 2:
        return "An interaction needs two predictors."
    if not absent:
        return "Every pair of predictors already interacts in the model."
    if not chosen:
        return f"Every interaction would add more than {MOST_DF} coefficients."
    return "These rows leave nothing for an interaction to explain."


def _main_effects(model: Model, frame: pd.DataFrame) -> dict[Variable, Floats]:
    """Each column's first main effect, standardised; shape (coefficients, rows)."""
    first: dict[str, Variable] = {}
    found: dict[Variable, list[Floats]] = {}
    kept = set(model.problem.basis.kept.tolist())
    columns = zip(model.design.columns, model.design.each_column(frame), strict=True)
    for at, (column, values) in enumerate(columns):
        if at in kept and len(column.term) == 1:
            variable = column.term[0]
            if first.setdefault(variable.column, variable) == variable:
                found.setdefault(variable, []).append((values - values.mean()) / values.std())
    return {variable: np.array(found.pop(variable)) for variable in list(found)}


def _strongest(model: Model, fits: Sequence[BinaryFit], variables: list[Variable]) -> set[Variable]:
    """Those with the largest z statistics: a strong effect is the likeliest to interact."""
    change, strength = model.problem.basis.to_original, dict.fromkeys(variables, 0.0)
    for fit in fits:
        variances = np.maximum(((change @ fit.covariance) * change).sum(axis=1), 1e-300)
        for column, z in zip(model.problem.columns, change @ fit.params / np.sqrt(variances), strict=True):
            if len(column.term) == 1 and column.term[0] in strength:
                strength[column.term[0]] = max(strength[column.term[0]], abs(z))
    return set(sorted(strength, key=strength.__getitem__)[-MOST_PREDICTORS:])


def _remedy(model: Model, term: Term) -> Refit:
    label = term_label(term)
    return Refit(f"Add {quoted(label)}", f"with {label}", with_terms(model.spec, [*model.spec.terms, term]))


def _cells(model: Model, frame: pd.DataFrame, fit: BinaryFit, pair: Candidate) -> RateGrid:
    def variety(variable: Variable) -> float:
        coding = model.design.codings[variable]
        if isinstance(coding, Factor):
            return len(coding.levels)
        return len(np.unique(as_numbers(frame[variable.column])))

    fewer, more = sorted(pair.term, key=variety)
    across, by_across = _grouped(model, frame, more, 4)
    lines, by_line = _grouped(model, frame, fewer, 2 if fit.evidence < 100 else 3)
    cell = by_line * len(across.groups) + by_across
    rates = pd.DataFrame(
        {
            "observed": group_means(cell, fit.events, fit.weight),
            "model": group_means(cell, fit.probability, fit.weight),
            "rows": model.cases.people_in(np.where(fit.weight > 0, cell, -1), cell.max() + 1),
        }
    )
    rates["line"], rates["across"] = np.divmod(np.arange(len(rates)), len(across.groups))
    return RateGrid(pair, across, lines, rates.dropna())


def _grouped(model: Model, frame: pd.DataFrame, variable: Variable, most: int) -> tuple[Grouping, Ints]:
    checkpoint()
    coding, column = model.design.codings[variable], frame[variable.column]
    if isinstance(coding, Factor):
        return Grouping(variable.column, coding.levels), coding.codes(column)
    values = as_numbers(column)
    groups = equal_groups(values, model.cases.weight, most)
    lows, highs = np.full((2, groups.max() + 1), [[np.inf], [-np.inf]])
    np.minimum.at(lows, groups, values)
    np.maximum.at(highs, groups, values)
    return Grouping(
        variable.column, list(zip(lows.tolist(), highs.tolist(), strict=True)), coding.is_date
    ), groups
