"""Do the predictors foretell some outcomes without error, and is a sparse level to blame?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..design.coding import Factor
from ..design.terms import columns_of
from ..errors import Notice, named
from ..model.fitted import Model
from ..model.fitting import build_problem, divide
from ..model.method import Problem
from ..model.separation import SeparatedError
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.columns import levels_of
from ..table.split import Split
from ..table.table import Table
from ..workspace.remedies import Refit
from .check import MOST_REMEDIES, Check, skipped
from .fits import BinaryFit
from .remedies import is_learnt, pooling_step, refit_without_column, with_pooled

# A larger level with one outcome is a finding, which pooling would only hide.
SPARSE = 30
_BINS = 30


@dataclass(frozen=True, eq=False)
class Separation(Check):
    notice: Notice | None
    column: str | None  # a factor that has a level with one outcome
    sparse: tuple[str, ...]  # those of its levels that are worth pooling
    counts: pd.DataFrame  # individuals by class; by that factor's level, or else by linear predictor


def check_separation(model: Model, frame: pd.DataFrame, fit: BinaryFit) -> Check:
    if fit.is_least_squares:
        return skipped("Least squares has finite estimates even where the classes are separated.")
    notice = next((notice for notice in model.notices if notice.code == "separation"), None)
    if notice is None:
        return Separation("fine", (), None, None, (), _by_linear_predictor(model, fit))
    tables = dict(_with_pure_levels(model.problem, frame, notice.columns))
    remedies = _remedies(model.table, model.spec, tables, notice.columns)
    # Whoever chose Firth's method has already applied the usual remedy.
    chosen = not (model.in_place_of or model.estimate.separated_completely)
    column = next(iter(tables), None)
    counts = _by_linear_predictor(model, fit) if column is None else tables[column]
    sparse = () if column is None else tuple(_sparse_levels(counts))
    return Separation("note" if chosen else "warning", remedies, notice, column, sparse, counts)


def remedies_without_fit(
    table: Table, spec: Spec, split: Split | None, refusal: SeparatedError
) -> tuple[Refit, ...]:
    """For a separated model that Firth's method cannot stand in for, and so has no fit to check."""
    setup, columns = build_problem(table, spec, divide(table, spec, split)[0]), columns_of(refusal.terms)
    return _remedies(table, spec, dict(_with_pure_levels(setup.problem, setup.frame, columns)), columns)


def _remedies(
    table: Table, spec: Spec, tables: dict[str, pd.DataFrame], columns: tuple[str, ...]
) -> tuple[Refit, ...]:
    pooling = [remedy for name, counts in tables.items() for remedy in _pooling(table, spec, name, counts)]
    return (*pooling, *(refit_without_column(spec, name) for name in columns))[:MOST_REMEDIES]


def _tally(cases: Cases, codes: Ints, labels: pd.Index) -> pd.DataFrame:
    width = len(cases.classes)
    counts = np.bincount(codes * width + cases.outcome, cases.individuals, len(labels) * width)
    return pd.DataFrame(counts.reshape(-1, width).astype(int), labels, list(cases.classes))


def _by_linear_predictor(model: Model, fit: BinaryFit) -> pd.DataFrame:
    # The bins meet at zero, where the classes part when they are completely separated.
    width = np.ptp(fit.linear) / _BINS or 1.0
    codes = np.floor(fit.linear / width).astype(int)
    middles = (np.arange(codes.min(), codes.max() + 1) + 0.5) * width
    return _tally(model.cases, codes - codes.min(), pd.Index(middles))


def _with_pure_levels(
    problem: Problem, frame: pd.DataFrame, columns: tuple[str, ...]
) -> Iterator[tuple[str, pd.DataFrame]]:
    for variable, coding in problem.design.codings.items():
        if variable.column not in columns:
            continue
        column = frame[variable.column]
        if isinstance(coding, Factor) or column.nunique() == 2:
            factor = Factor(variable, tuple(levels_of(column)))
            counts = _tally(problem.cases, factor.codes(column), pd.Index(factor.levels))
            if (counts == 0).any(axis=None):
                yield variable.column, counts


def _sparse_levels(counts: pd.DataFrame) -> list[str]:
    return list(counts.index[(counts == 0).any(axis=1) & (counts.sum(axis=1) <= SPARSE)])


def _pooling(table: Table, spec: Spec, column: str, counts: pd.DataFrame) -> Iterator[Refit]:
    """The sparse levels together; if they still lack an outcome, with the smallest level that has it."""
    pooled = _sparse_levels(counts)
    lacking = counts.columns[counts.loc[pooled].sum() == 0]
    partners = counts[(counts[lacking] > 0).all(axis=1)]
    if pooled and len(lacking):
        pooled += list(partners.sum(axis=1).nsmallest(1).index) or list(counts.index)
    if not 0 < len(pooled) < len(counts) or is_learnt(table, column) or column in spec.binned:
        return
    step = pooling_step(table, column, pooled, counts.index)
    yield Refit(f"Pool {named(pooled, most=4)}", f"{column} pooled", with_pooled(spec, step), (step,))
