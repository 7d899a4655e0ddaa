"""A nomogram: an axis for each predictor, on which its effect is read off in points."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.coding import Coding, Factor
from ..design.woe import bins_in
from ..errors import InputError
from ..evaluate.response import codings_by_column
from ..model.fitted import Model
from ..model.risk_score import contribution
from ..prepare.binned import edge_name
from .disclosure import Disclosure

LONGEST = 100.0  # points, on the strongest predictor's axis

_MOST_AXES = 20
_RISKS = np.array([0.001, 0.005, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98, 0.99, 0.999])


@dataclass(frozen=True, eq=False)
class Axis:
    column: str
    labels: tuple[str, ...]
    points: Floats  # at each label


@dataclass(frozen=True, eq=False)
class Nomogram:
    axes: tuple[Axis, ...]
    highest: float  # total of points
    risks: Floats
    totals: Floats  # at which each of the risks is reached


def nomogram(model: Model, disclosure: Disclosure) -> Nomogram:
    """Numbers run over their training range, rounded outward."""
    if why := model.scoring.why_no_risk_score:
        raise InputError(why)
    if len(model.spec.predictors) > _MOST_AXES:
        raise InputError(f"A nomogram can be read with at most {_MOST_AXES} predictors.")
    codings, marked = codings_by_column(model), {}
    for name in model.spec.predictors:
        labels, values = _marks(model, codings[name], disclosure)
        marked[name] = labels, contribution(model.design, model.estimates, values.rename(name))
    unit = max(float(np.ptp(effects)) for _, effects in marked.values()) / LONGEST or 1.0
    axes = tuple(Axis(name, labels, (e - e.min()) / unit) for name, (labels, e) in marked.items())
    start = model.estimates[0] + sum(effects.min() for _, effects in marked.values())
    grid = np.linspace(0, sum(axis.points.max() for axis in axes), 4_000)
    curve = model.scoring.scale.probability(start + unit * grid)
    risks = _RISKS[(curve[0] <= _RISKS) & (curve[-1] >= _RISKS)]
    if len(risks) < 3:
        risks = round_values(float(curve[0]), float(curve[-1]))
    return Nomogram(axes, float(grid[-1]), risks, np.interp(risks, curve, grid))


def _marks(model: Model, coding: Coding, disclosure: Disclosure) -> tuple[tuple[str, ...], pd.Series]:
    name = coding.variable.column
    if isinstance(coding, Factor):
        bins = bins_in(model.learnt).get(name)
        labels = (
            bins.labels(model.naming) if bins else [model.naming.level(name, one) for one in coding.levels]
        )
        return tuple(labels), pd.Series(coding.levels, dtype="category")
    low, high = disclosure.rounding(name).range
    distinct = model.frame_of(model.cases)[name].nunique()
    values = pd.Series(np.unique([low, high, *(round_values(low, high) if distinct > 2 else ())]))
    for variable, one in model.design.codings.items():
        values = values[one.usable(values)] if variable.column == name else values
    return tuple(
        edge_name(value, coding.is_date).replace("-", "-" if coding.is_date else "−") for value in values
    ), values


def round_values(low: float, high: float) -> Floats:
    """Up to ten, evenly spaced, for the ticks of an axis."""
    if not high > low:
        return np.array([float(f"{low:.2g}")])
    power = 10.0 ** math.floor(math.log10((high - low) / 10))
    step = next(power * size for size in (1, 2, 5, 10, 20) if (high - low) / (power * size) <= 10)
    counts = range(math.ceil(round(low / step, 9)), math.floor(round(high / step, 9)) + 1)
    return np.array([float(f"{count * step:.12g}") for count in counts])
