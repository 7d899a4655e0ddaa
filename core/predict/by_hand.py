"""A model's equation in terms that a calculator can work out: curves become plain powers of the predictor."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.coding import Numeric, has_dummies
from ..design.terms import Variable
from ..jobs import checkpoint
from ..model.fitted import Model
from ..table.columns import as_numbers
from .disclosure import Disclosure

TOLERANCE = 5e-4  # what rounding the coefficients may change in a training row's linear predictor


@dataclass(frozen=True)
class Piece:
    """A variable as it is, whether it has a `level`, or a `power` of its distance from `origin`."""

    variable: Variable
    level: str | None = None
    power: int = 0
    origin: float = 0.0
    truncated: bool = False  # 0 below the origin


Product = tuple[Piece, ...]  # empty for the intercept
Sum = dict[Product, float]


@dataclass(frozen=True, eq=False)
class HandEquation:
    model: Model
    coefficients: dict[str, Sum]  # rounded; by class, or under "" for a single score
    digits: int
    error: float  # the most by which a training row's linear predictor differs from the model's

    @property
    def products(self) -> list[Product]:
        return list(dict.fromkeys(product for one in self.coefficients.values() for product in one))


def values_of(model: Model, product: Product, frame: pd.DataFrame) -> Floats:
    values = np.ones(len(frame))
    for piece in product:
        coding, column = model.design.codings[piece.variable], frame[piece.variable.column]
        if has_dummies(coding):
            values *= coding.codes(column) == coding.levels.index(str(piece.level))
        else:
            values *= _powers(piece, as_numbers(column)) if piece.power else coding.columns(column)[0]
    return values


def _powers(piece: Piece, values: Floats) -> Floats:
    distance = values - piece.origin
    return (np.maximum(distance, 0) if piece.truncated else distance) ** piece.power


def hand_equation(model: Model, disclosure: Disclosure | None = None) -> HandEquation:
    """With a `disclosure`, a spline is the nearest one whose knots are no individual's own value."""
    curves = {
        variable: _curve(coding, disclosure)
        for variable, coding in model.design.codings.items()
        if isinstance(coding, Numeric) and variable.transform in ("poly", "ns")
    }
    levels = [""] if model.method.single_score else model.classes[1:]
    exact = {level: _collected(model, level, curves) for level in levels}
    frame = model.frame_of(model.cases)
    sizes = {}
    for product in dict.fromkeys(product for one in exact.values() for product in one):
        checkpoint()
        sizes[product] = float(np.abs(values_of(model, product, frame)).max())
    for digits in range(4, 16):
        rounded = {k: {p: float(f"{c:.{digits}g}") for p, c in one.items()} for k, one in exact.items()}
        slips = (sum(abs(rounded[k][p] - c) * sizes[p] for p, c in one.items()) for k, one in exact.items())
        if (error := max(slips)) <= TOLERANCE:
            break
    if any(variable.transform == "ns" for variable in curves):
        error = max(_largest_error(model, level, one, frame) for level, one in rounded.items())
    return HandEquation(model, rounded, digits, error)


def _estimates(model: Model, level: str) -> Iterator[tuple[int | None, float]]:
    """Each coefficient of a class's equation, after its design column's place. A threshold has none."""
    places = {column: at for at, column in enumerate(model.design.columns)}
    for parameter, estimate in zip(model.parameters, model.estimates.tolist(), strict=True):
        if parameter.level in ("", level) and not math.isnan(estimate):
            yield (places[parameter.column], estimate) if parameter.column else (None, -estimate)


def _collected(model: Model, level: str, curves: dict[Variable, list[Sum]]) -> Sum:
    total: Sum = defaultdict(float, {(): 0.0})
    for at, estimate in _estimates(model, level):
        factors: list[Sum] = [
            curves[part.variable][int(part.suffix or 1) - 1]
            if part.variable in curves
            else {(Piece(part.variable, part.suffix if part.is_level else None),): 1.0}
            for part in (() if at is None else model.design.columns[at].parts)
        ]
        for chosen in itertools.product(*(factor.items() for factor in factors)):
            pieces = (piece for product, _ in chosen for piece in product)
            product = tuple(
                sorted(pieces, key=lambda piece: list(model.design.codings).index(piece.variable))
            )
            total[product] += estimate * math.prod(size for _, size in chosen)
    return {product: size for product, size in total.items() if size or not product}


def _largest_error(model: Model, level: str, equation: Sum, frame: pd.DataFrame) -> float:
    estimates = dict(_estimates(model, level))
    difference = np.full(len(frame), estimates.get(None, 0.0))
    for at, values in enumerate(model.design.each_column(frame)):
        difference += estimates.get(at, 0.0) * values
    for product, size in equation.items():
        checkpoint()
        difference -= size * values_of(model, product, frame)
    return float(np.abs(difference).max())


def _curve(coding: Numeric, disclosure: Disclosure | None) -> list[Sum]:
    """Each of its columns as a sum of powers, found by least squares along its range."""
    variable, grid = coding.variable, np.linspace(coding.low, coding.high, 400)
    if variable.transform == "poly":
        places = 1 - math.floor(math.log10(coding.high - coding.low))
        centre = round(coding.centres[0], places)
        if disclosure and disclosure.rounding(variable.column).is_own(centre):
            centre = disclosure.rounding(variable.column).near(centre)
        pieces = [Piece(variable, power=power, origin=centre) for power in range(1, coding.width + 1)]
        allowed = np.eye(len(pieces) + 1)
    else:
        knots = _knots(coding, disclosure)
        grid = np.concatenate([np.linspace(*ends, 50) for ends in itertools.pairwise(_knots(coding, None))])
        bends = [Piece(variable, power=3, origin=knot, truncated=True) for knot in knots]
        pieces = [Piece(variable, power=1), *bends]
        allowed = _natural(knots)
    columns = np.column_stack([np.ones_like(grid), *(_powers(piece, grid) for piece in pieces)]) @ allowed
    scale = np.abs(columns).max(axis=0)
    wanted = np.column_stack(coding.columns(pd.Series(grid)))
    sizes = allowed @ (np.linalg.lstsq(columns / scale, wanted)[0] / scale[:, None])
    products: list[Product] = [(), *((piece,) for piece in pieces)]
    return [dict(zip(products, column.tolist(), strict=True)) for column in sizes.T]


def _knots(coding: Numeric, disclosure: Disclosure | None) -> list[float]:
    knots = [coding.low, *coding.knots, coding.high]
    if disclosure:
        rounding = disclosure.rounding(coding.variable.column)
        knots = [*rounding.range, *map(rounding.near, coding.knots)]
    return sorted({float(f"{knot:.10g}") for knot in knots})


def _natural(knots: list[float]) -> Floats:
    """The combinations of 1, x and each knot's cube that are straight beyond the last knot (Harrell's)."""
    *others, last_but_one, last = knots
    combinations = np.eye(len(knots) + 2, len(knots))
    for at, knot in enumerate(others, 2):
        combinations[-2:, at] = np.array([knot - last, last_but_one - knot]) / (last - last_but_one)
    return combinations
