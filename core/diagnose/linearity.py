"""Does each numeric predictor follow the shape that the model gives it?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, quantiles
from ..design.coding import Coding, Factor, Numeric, learn_coding
from ..design.terms import Variable
from ..errors import quoted
from ..jobs import Progress
from ..model.editing import with_terms
from ..model.fitted import Model
from ..model.wald import critical_value, standard_errors
from ..table.columns import as_numbers
from .check import MOST_REMEDIES, Check, Remedy, skipped, warning_if
from .departure import Addition, Departure, adjusted, equal_groups, group_means, try_adding
from .fits import BinaryFit
from .remedies import with_variables

_GRID, _MOST_POINTS = 60, 20


@dataclass(frozen=True, eq=False)
class Shape:
    """Curves are of the linear predictor, with the other predictors at typical values."""

    column: str
    outcome: str  # the yes/no fit's label
    alternative: Variable  # the curve tried
    straight: bool  # whether the model has the column as a straight line
    departure: Departure
    curve: pd.DataFrame  # x, model, smooth, low, high
    points: pd.DataFrame  # x, observed, rows: groups of partial residuals


@dataclass(frozen=True, eq=False)
class Linearity(Check):
    shapes: tuple[Shape, ...]  # the most telling first


def check_linearity(
    model: Model, frame: pd.DataFrame, fits: Sequence[BinaryFit], progress: Progress
) -> Check:
    codings = model.design.codings
    factors = {v.column for v, coding in codings.items() if isinstance(coding, Factor)}
    columns = [name for name in model.spec.predictors if name not in factors]
    typical, shapes = _typical_row(model, frame, factors), list[Shape]()
    for at, name in enumerate(columns):
        progress(at / len(columns))
        shapes += _shapes(model, frame[name], typical, fits)
    if not shapes:
        return skipped("No numeric predictor has enough different values to bend.")
    departures = adjusted([shape.departure for shape in shapes])
    shapes = [replace(shape, departure=one) for shape, one in zip(shapes, departures, strict=True)]
    shapes.sort(key=lambda shape: shape.departure.rank)
    bent = dict.fromkeys(shape.alternative for shape in shapes if shape.departure.matters)
    remedies = tuple(_remedy(model, curve) for curve in bent)[:MOST_REMEDIES]
    return Linearity(warning_if(bent), remedies, tuple(shapes))


def _typical_row(model: Model, frame: pd.DataFrame, factors: set[str]) -> pd.DataFrame:
    """Each factor's commonest level and each number's lower median: values that do occur."""
    weight, row = model.cases.weight, {}
    for name in model.spec.predictors:
        if name in factors:
            codes = pd.factorize(frame[name])[0]
            at = int((codes == np.bincount(codes, weight).argmax()).argmax())
        else:
            values = as_numbers(frame[name])
            at = int(np.abs(values - quantiles(values, 0.5, weight)[0]).argmin())
        row[name] = frame[name].iloc[[at] * _GRID].array
    return pd.DataFrame(row)


def _alternative(model: Model, column: pd.Series) -> Coding | None:
    """A spline with two more degrees of freedom than the column has; where its knots tie, a power."""
    name, values, weight = str(column.name), as_numbers(column), model.cases.weight
    own = [c for v, c in model.design.codings.items() if v.column == name and isinstance(c, Numeric)]
    width = sum(coding.width for coding in own)
    distinct, df = len(np.unique(values)), width + 2
    knots = np.r_[values.min(), quantiles(values, np.arange(1, df) / df, weight), values.max()]
    if distinct > df and (np.diff(knots) > 0).all():
        return learn_coding(Variable(name, "ns", df), column, weight, False, None)
    if distinct > width + 1:
        return learn_coding(Variable(name, "poly", width + 1), column, weight, False, None)
    return None


def _shapes(
    model: Model, column: pd.Series, typical: pd.DataFrame, fits: Sequence[BinaryFit]
) -> Iterator[Shape]:
    coding = _alternative(model, column)
    if not isinstance(coding, Numeric):
        return
    name, values = str(column.name), as_numbers(column)
    added = np.array(coding.columns(column)).T
    centre, spread = added.mean(axis=0), added.std(axis=0)
    added = (added - centre) / spread
    grid = pd.Series(np.linspace(coding.low, coding.high, _GRID))
    own_grid = model.problem.basis.working(model.design.matrix(typical.assign(**{name: grid})))
    added_grid = (np.array(coding.columns(grid)).T - centre) / spread
    straight = all(not v.transform for v in model.design.codings if v.column == name)
    x = pd.to_datetime(grid, unit="D") if coding.is_date else grid
    for fit in fits:
        if addition := try_adding(fit, added):
            curve = _curve(
                fit, addition, as_numbers(grid), own_grid, added_grid, values, model.spec.confidence
            )
            points = _points(model, fit, values, as_numbers(grid), curve.model.to_numpy())
            if coding.is_date:
                points["x"] = pd.to_datetime(points.x, unit="D")
            yield Shape(
                name, fit.label, coding.variable, straight, addition.departure, curve.assign(x=x), points
            )


def _curve(
    fit: BinaryFit, addition: Addition, grid: Floats, own: Floats, added: Floats, values: Floats, level: float
) -> pd.DataFrame:
    new = added - own @ addition.overlap
    # Centred over the rows, as the partial residuals are.
    nearest = np.rint((values - grid[0]) / (grid[1] - grid[0])).astype(int)
    new -= np.bincount(nearest, fit.curvature, len(grid)) @ new / fit.curvature.sum()
    fitted = own @ fit.params
    smooth = fitted + new @ addition.params
    half = critical_value(level) * np.nan_to_num(standard_errors(new, addition.covariance))
    return pd.DataFrame({"model": fitted, "smooth": smooth, "low": smooth - half, "high": smooth + half})


def _points(model: Model, fit: BinaryFit, values: Floats, grid: Floats, fitted: Floats) -> pd.DataFrame:
    groups = equal_groups(values, fit.curvature, int(np.clip(np.sqrt(fit.evidence), 5, _MOST_POINTS)))
    x = group_means(groups, values, fit.curvature)
    residual = np.bincount(groups, fit.score) / np.bincount(groups, fit.curvature)
    rows = np.bincount(groups, model.cases.individuals * (fit.weight > 0))
    return pd.DataFrame({"x": x, "observed": np.interp(x, grid, fitted) + residual, "rows": rows})


def _remedy(model: Model, curve: Variable) -> Remedy:
    """The curve takes the place of lines, powers and splines, and joins a logarithm or a root."""
    own = [v for v in model.design.codings if v.column == curve.column]
    spec = with_variables(model.spec, {v: curve for v in own if v.transform not in ("log", "sqrt")})
    return Remedy(
        f"Let {quoted(curve.column)} curve",
        f"{curve.column} curved",
        with_terms(spec, [*spec.terms, (curve,)]),
    )
