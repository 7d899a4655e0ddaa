"""A risk score: small whole numbers to add up by hand, rounded from a model (Sullivan et al., 2004)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, quantiles
from ..design.coding import Factor, Numeric
from ..design.matrix import Design
from ..design.terms import Term, Variable, columns_of, term_label
from ..errors import quoted
from ..jobs import checkpoint
from ..numerics.binning import RunningCounts, roundest
from ..table.cases import Cases
from ..table.columns import as_numbers
from ..table.naming import Naming
from ..table.references import ColumnName, Level
from ..table.rounding import LEAST_GROUP, edges_far_enough_apart

_BANDS = 8  # of equal width, before those with the same points are joined


@dataclass(frozen=True)
class RiskItem:
    """One predictor's points: by level, or where it has none by range. A value on an edge goes up."""

    column: ColumnName
    points: tuple[int, ...]
    levels: tuple[Level, ...] = ()
    edges: tuple[float, ...] = ()
    is_date: bool = False

    def places(self, column: pd.Series) -> Ints:
        if self.levels:
            return Factor(Variable(self.column), self.levels).codes(column)
        return np.searchsorted(self.edges, as_numbers(column), "right")


@dataclass(frozen=True)
class RiskScore:
    """A total stands for the linear predictor `start + unit * total`, so more points are more risk."""

    items: tuple[RiskItem, ...]
    start: float
    unit: float

    @property
    def highest(self) -> int:
        return sum(max(item.points) for item in self.items)

    def totals(self, frame: pd.DataFrame) -> Floats:
        """Of usable rows that are ready for the design; NaN where one lacks a value."""
        total = np.zeros(len(frame))
        for item in self.items:
            column = frame[item.column]
            total += np.where(column.isna(), np.nan, np.take(item.points, item.places(column)))
        return total

    def linear(self, totals: Floats) -> Floats:
        return self.start + self.unit * totals


def why_not_additive(terms: Iterable[Term], naming: Naming) -> str:
    """Why each predictor cannot have points of its own; empty if it can."""
    if not (terms := tuple(terms)):
        return "The model has no predictor to give points to."
    if crossed := [term for term in terms if len(columns_of([term])) > 1]:
        return f"With {quoted(term_label(crossed[0], naming))}, points would depend on two predictors."
    return ""


def contribution(design: Design, estimates: Floats, column: pd.Series) -> Floats:
    """What a predictor's terms add to the linear predictor, at each of these values."""
    own, places = design.of_column(str(column.name))
    slopes = np.nan_to_num(np.r_[0.0, estimates[places]])
    parts = zip(slopes, own.each_column(column.to_frame()), strict=True)
    return np.asarray(sum(slope * values for slope, values in parts))


def risk_score(design: Design, estimates: Floats, frame: pd.DataFrame, cases: Cases, most: int) -> RiskScore:
    """The strongest predictor gets up to `most` points. `frame` holds the training rows."""
    weight, start, found = cases.weight, float(estimates[0]), []
    for name in columns_of(design.terms):
        checkpoint()
        item, parts = _item(design, frame[name], cases), contribution(design, estimates, frame[name])
        places = item.places(frame[name])
        sizes = np.bincount(places, weight, len(item.levels))
        means = np.bincount(places, weight * parts, len(sizes)) / np.where(sizes > 0, sizes, 1)
        if item.levels:  # exact, and also for one that only another imputation has
            means = contribution(design, estimates, pd.Series(item.levels, name=name, dtype="category"))
        found.append((item, means - means.min(), sizes))
        start += float(np.average(parts, weights=weight))
    unit = max(float(effects.max()) for _, effects, _ in found) / most or 1.0
    items = []
    for item, effects, sizes in found:
        points = np.floor((effects / unit).round(9) + 0.5).astype(int)
        start -= unit * float(np.average(points, weights=sizes))  # so the mean linear predictor stays
        items.append(_with_points(item, points))
    return RiskScore(tuple(items), start, unit)


def _item(design: Design, column: pd.Series, cases: Cases) -> RiskItem:
    name = str(column.name)
    codings = design.of_column(name)[0].codings.values()
    if factor := next((one for one in codings if isinstance(one, Factor)), None):
        return RiskItem(name, (), factor.levels)
    is_date = any(isinstance(one, Numeric) and one.is_date for one in codings)
    return RiskItem(name, (), edges=_bands(as_numbers(column), cases, is_date), is_date=is_date)


def _bands(values: Floats, cases: Cases, is_date: bool) -> tuple[float, ...]:
    """Round edges, with enough individuals between them that no band is one person's."""
    running = RunningCounts.of(values, cases.outcome, cases.individuals.astype(float))
    if len(running.values) <= _BANDS:
        marks = running.values
    else:
        ends = quantiles(values, [0.01, 0.99], cases.weight)
        first, last = (ends if ends[0] < ends[1] else running.values[[0, -1]]).tolist()
        marks = np.linspace(first, last, _BANDS + 1)
    edges = np.unique([roundest(low, high) for low, high in pairwise(marks) if low < high])
    if is_date or (running.values == running.values.round()).all():
        edges = np.unique(np.ceil(edges))
    below, least = running.between(edges).sum(axis=1).cumsum(), LEAST_GROUP if len(running.values) > 2 else 1
    return tuple(edges_far_enough_apart(edges, below, least).tolist())


def _with_points(item: RiskItem, points: Ints) -> RiskItem:
    if item.levels:
        return replace(item, points=tuple(points.tolist()))
    steps = np.flatnonzero(np.diff(points))
    edges = tuple(item.edges[at] for at in steps)
    return replace(item, points=tuple(points[np.r_[0, steps + 1]].tolist()), edges=edges)
