"""Does each numeric predictor follow the shape that the model gives it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, has_more_distinct
from ..design.coding import Coding, Factor, Numeric, learn_coding
from ..design.splines import knots_tie
from ..design.terms import Variable
from ..errors import quoted
from ..infer.predictor import predictors_as_fitted
from ..jobs import Progress
from ..model.editing import with_terms
from ..model.fitted import Model
from ..model.uncertainty.wald import critical_value, standard_errors
from ..prepare.base import with_column
from ..table.columns import as_numbers, kind_of
from ..workspace.remedies import Refit
from .check import MOST_REMEDIES, Check, skipped, warning_if
from .fits import BinaryFit
from .groups import equal_groups, group_means
from .remedies import with_variables
from .score_test import Addition, ScoreTest, adjusted, try_adding

_GRID, _MOST_POINTS = 60, 20
_PICTURED, _PICTURED_IF_WIDE, _WIDE = 30, 8, 100  # a picture can cost a fit
# The test's one Newton step draws a slight bend well enough, but overshoots a larger one.
_LONG_STEP = 0.5


@dataclass(frozen=True, eq=False)
class _Grid:
    """Evenly spaced values of one column."""

    own: Floats  # the working basis at each
    added: Floats  # the curve's columns at each
    nearest: Ints  # to each case


@dataclass(frozen=True, eq=False)
class Bend:
    """A curve that the model lacks, with the test of adding it."""

    column: str
    outcome: str  # the yes/no fit's label
    alternative: Variable  # the curve tried
    straight: bool  # whether the model has the column as a straight line
    score_test: ScoreTest


@dataclass(frozen=True, eq=False)
class Shape(Bend):
    """Curves are of the linear predictor, with the other predictors at typical values."""

    curve: pd.DataFrame  # x, model, smooth, low, high
    points: pd.DataFrame  # x, observed, rows: groups of partial residuals


@dataclass(frozen=True, eq=False)
class Linearity(Check):
    bends: tuple[Bend, ...]  # the most telling first
    shapes: tuple[Shape, ...]  # of the first few


def check_linearity(
    model: Model, frame: pd.DataFrame, fits: Sequence[BinaryFit], progress: Progress
) -> Check:
    """Score tests of giving each numeric predictor a more flexible curve."""
    own: dict[str, list[Coding]] = {}
    for variable, coding in model.design.codings.items():
        own.setdefault(variable.column, []).append(coding)
    factors = {name for name, codings in own.items() if any(isinstance(one, Factor) for one in codings)}
    columns, tried = [name for name in model.spec.predictors if name not in factors], list[_Tried]()
    for at, name in enumerate(columns):
        progress(at / len(columns) / 2)
        tried += _tried(model, frame[name], own.get(name, []), fits)
    if not tried:
        return skipped("No numeric predictor has enough different values to bend.")
    score_tests = adjusted([one.bend.score_test for one in tried])
    tried = [
        one._replace(bend=replace(one.bend, score_test=test))
        for one, test in zip(tried, score_tests, strict=True)
    ]
    tried.sort(key=lambda one: one.bend.score_test.rank)
    drawn = tried[: _PICTURED if len(model.design.columns) <= _WIDE else _PICTURED_IF_WIDE]
    typical, shapes = _typical_row(model, frame, factors), []
    for at, one in enumerate(drawn):
        progress(0.5 + at / len(drawn) / 2)
        shapes.append(_shape(model, frame[one.bend.column], typical, one))
    bends = tuple(one.bend for one in tried)
    bent = list(dict.fromkeys(bend.alternative for bend in bends if bend.score_test.matters))
    remedies = tuple(_remedy(model, curve) for curve in bent[:MOST_REMEDIES])
    return Linearity(warning_if(bent), remedies, bends, tuple(shapes))


class _Curve(NamedTuple):
    """A coding whose columns are standardised, by their centres and spreads on the rows fitted."""

    coding: Numeric
    centre: Floats
    spread: Floats

    def columns(self, column: pd.Series) -> Floats:
        return np.asarray((np.array(self.coding.columns(column)).T - self.centre) / self.spread)


class _Tried(NamedTuple):
    bend: Bend
    curve: _Curve
    fit: BinaryFit
    addition: Addition


def _typical_row(model: Model, frame: pd.DataFrame, factors: set[str]) -> pd.DataFrame:
    """Each factor's commonest level and each number's lower median: values that do occur."""
    weight, row, predictors = model.problem.weight, {}, predictors_as_fitted(model)
    for name in model.spec.predictors:
        if name in factors:
            codes = pd.factorize(frame[name])[0]
            at = int((codes == np.bincount(codes, weight).argmax()).argmax())
        else:
            at = int(np.abs(predictors[name].numbers - predictors[name].quantiles(0.5)[0]).argmin())
        row[name] = frame[name].iloc[[at] * _GRID].array
    return pd.DataFrame(row)


def _alternative(model: Model, column: pd.Series, width: int) -> Coding | None:
    """A spline with two more degrees of freedom than the column has; where its knots tie, a power."""
    name, values, df = str(column.name), as_numbers(column), width + 2
    weight = model.cases.counts.astype(float)  # as the model with that curve would place its knots
    if (weight == 1).all():  # one sort then serves every quantile
        column = pd.Series(values := np.sort(values))
    if has_more_distinct(values, df) and not knots_tie(values, weight, df):
        return learn_coding(Variable(name, "ns", df), column, weight, False, None)
    if has_more_distinct(values, width + 1):
        return learn_coding(Variable(name, "poly", width + 1), column, weight, False, None)
    return None


def _tried(model: Model, column: pd.Series, own: list[Coding], fits: Sequence[BinaryFit]) -> Iterator[_Tried]:
    coding = _alternative(model, column, sum(one.width for one in own if isinstance(one, Numeric)))
    if not isinstance(coding, Numeric):
        return
    coding, added = replace(coding, is_date=kind_of(column) == "date"), np.array(coding.columns(column))
    centre = added.mean(axis=1)
    added -= centre[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", added, added) / len(column))
    added /= spread[:, None]
    straight = not any(one.variable.transform for one in own)
    for fit in fits:
        if addition := try_adding(fit, added.T):
            bend = Bend(str(column.name), fit.label, coding.variable, straight, addition.score_test)
            yield _Tried(bend, _Curve(coding, centre, spread), fit, addition)


def _shape(model: Model, column: pd.Series, typical: pd.DataFrame, tried: _Tried) -> Shape:
    bend, fit, coding, values = tried.bend, tried.fit, tried.curve.coding, as_numbers(column)
    x = np.linspace(coding.low, coding.high, _GRID)
    grid = _Grid(
        model.problem.basis.working(model.design.matrix(with_column(typical, bend.column, pd.Series(x)))),
        tried.curve.columns(pd.Series(x)),
        np.rint((values - x[0]) / (x[1] - x[0])).astype(int),
    )
    curve = _smoothed(tried, column, grid, model.spec.confidence).assign(x=x)
    points = _points(model, fit, values, x, curve.model.to_numpy())
    if coding.is_date:
        curve, points = (one.assign(x=pd.to_datetime(one.x, unit="D")) for one in (curve, points))
    return Shape(**vars(bend), curve=curve, points=points)


def _smoothed(tried: _Tried, column: pd.Series, grid: _Grid, confidence: float) -> pd.DataFrame:
    _, curve, fit, addition = tried
    shares = np.bincount(grid.nearest, fit.curvature, _GRID) / fit.curvature.sum()
    fitted = grid.own @ fit.params
    bend = (grid.added - grid.own @ addition.overlap) @ addition.params
    if np.abs(bend).max() > _LONG_STEP and (refit := _refitted(fit, curve.columns(column), addition)):
        own, extra, addition = refit
        bend = grid.own @ own + grid.added @ extra - fitted
    # Centred over the rows, as the partial residuals are.
    new = grid.added - grid.own @ addition.overlap
    smooth = fitted + bend - shares @ bend
    half = critical_value(confidence, fit.cases.interval_df) * standard_errors(
        new - shares @ new, addition.covariance
    )
    return pd.DataFrame({"model": fitted, "smooth": smooth, "low": smooth - half, "high": smooth + half})


def _refitted(fit: BinaryFit, added: Floats, addition: Addition) -> tuple[Floats, Floats, Addition] | None:
    """The coefficients of the model's and the added columns at their maximum, and the errors there."""
    if fit.is_least_squares:
        return None
    axes, width = addition.axes * np.sqrt(fit.curvature.sum()), len(fit.params)
    start = np.r_[fit.params, np.zeros(axes.shape[1])]
    solution = fit.refitted(np.hstack([fit.matrix, added @ axes]), start)
    own, extra = solution.last.params[:width], axes @ solution.last.params[width:]
    at_top = solution.converged and try_adding(replace(fit, params=own, offset=added @ extra), added)
    return (own, extra, at_top) if at_top else None


def _points(model: Model, fit: BinaryFit, values: Floats, grid: Floats, fitted: Floats) -> pd.DataFrame:
    groups = equal_groups(values, fit.curvature, int(np.clip(np.sqrt(fit.evidence), 5, _MOST_POINTS)))
    x = group_means(groups, values, fit.curvature)
    residual = np.bincount(groups, fit.score) / np.bincount(groups, fit.curvature)
    rows = np.bincount(groups, model.cases.individuals * (fit.weight > 0))
    return pd.DataFrame({"x": x, "observed": np.interp(x, grid, fitted) + residual, "rows": rows})


def _remedy(model: Model, curve: Variable) -> Refit:
    """The curve takes the place of lines, powers and splines, and joins a logarithm or a root."""
    own = [v for v in model.design.codings if v.column == curve.column]
    spec = with_variables(model.spec, {v: curve for v in own if v.transform not in ("log", "sqrt")})
    return Refit(
        f"Let {quoted(curve.column)} curve",
        f"{curve.column} curved",
        with_terms(spec, [*spec.terms, (curve,)]),
    )
