"""How one variable becomes columns of numbers. Whatever that needs is learnt from training rows."""

from dataclasses import dataclass, replace
from typing import TypeGuard

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints, has_more_distinct
from ..errors import InputError, named, quoted
from ..jobs import checkpoint
from ..table.columns import as_categorical, as_numbers, kind_of, level_name, levels_of
from .splines import Spline, inner_knots, knots_tie, to_truncated_powers
from .terms import Variable


@dataclass(frozen=True)
class Factor:
    """Treatment (dummy) coding: one indicator for each level but the reference."""

    variable: Variable
    levels: tuple[str, ...]  # the reference first

    def codes(self, column: pd.Series) -> Ints:
        """Each row's index into `levels`; -1 for a missing or unseen one."""
        found = as_categorical(column).cat
        return np.append(pd.Index(self.levels).get_indexer(found.categories), -1)[found.codes.to_numpy()]

    def usable(self, column: pd.Series) -> Flags:
        return self.codes(column) >= 0

    def fault(self, value: object) -> str:
        return f"{quoted(self.variable.column)} is {quoted(level_name(value))}, which no fitted row has"

    def columns(self, column: pd.Series) -> "_Dummies":
        return _Dummies(self.codes(column))


@dataclass(frozen=True)
class Woe(Factor):
    """A factor of bins as one column: each bin's weight of evidence. No bin is a reference."""

    weights: tuple[float, ...]
    information_value: float
    df: int  # how many figures were learnt from the outcome: rates, and edges or the order of levels

    def columns(self, column: pd.Series) -> list[Floats]:  # type: ignore[override]
        return [np.append(self.weights, np.nan)[self.codes(column)]]


@dataclass(frozen=True)
class _Dummies:
    """One 0/1 column a level, made on request so that only the design matrix holds them all."""

    codes: Ints

    def __getitem__(self, level: int) -> Flags:
        return np.asarray(self.codes == level)


@dataclass(frozen=True)
class Numeric:
    """A number's transform, with the range, knots or centres that it learnt."""

    variable: Variable
    low: float  # the training range, before any transform
    high: float
    is_date: bool = False
    knots: tuple[float, ...] = ()  # ns: the inner knots
    centres: tuple[float, ...] = ()  # poly: R's `alpha`
    norms: tuple[float, ...] = ()  # poly: R's `norm2`, less its leading 1
    truncated_powers: bool = False  # ns: in place of R's basis

    @property
    def width(self) -> int:
        return int(self.variable.order) if self.variable.transform in ("poly", "ns") else 1

    @property
    def spline(self) -> Spline:
        """The training range gives the boundary knots."""
        spline = Spline.with_knots(self.low, self.high, self.knots)
        if self.truncated_powers:
            return spline.combined(to_truncated_powers(self.low, self.high, self.knots))
        return spline

    def usable(self, column: pd.Series) -> Flags:
        return np.isfinite(_transformed(self.variable, as_numbers(column)))

    def fault(self, value: object) -> str:
        found = f"{quoted(self.variable.column)} is {quoted(level_name(value))}"
        if self.variable.transform in ("log", "sqrt", "power") and isinstance(value, float):
            return f"{found}, for which {self.variable.name} does not exist"
        return f"{found}, which is not a finite number"

    def columns(self, column: pd.Series) -> list[Floats]:
        values = _transformed(self.variable, as_numbers(column))
        if self.variable.transform == "poly":
            return self._orthogonal_powers(values)
        return self.spline.columns(values) if self.variable.transform == "ns" else [values]

    def _orthogonal_powers(self, values: Floats) -> list[Floats]:
        powers = [np.ones_like(values)]
        for degree in range(self.width):
            powers.append(_next_power(values, powers, self.centres[degree], self.norms))
        return [power / np.sqrt(norm) for power, norm in zip(powers[1:], self.norms[1:], strict=True)]


Coding = Factor | Numeric


def has_dummies(coding: Coding) -> TypeGuard[Factor]:
    """Whether its levels have coefficients, against a reference."""
    return isinstance(coding, Factor) and not isinstance(coding, Woe)


def learn_coding(
    variable: Variable,
    column: pd.Series,
    weight: Floats,
    categorical: bool,
    reference: str | None,
    truncated_powers: bool = False,
) -> Coding:
    """`column` holds the training rows, none of them missing."""
    checkpoint()
    kind = kind_of(column)
    if variable.transform == "factor" or ((categorical or kind == "categorical") and not variable.transform):
        return Factor(variable, _reference_first(variable.column, levels_of(column), reference))
    if categorical or kind == "categorical":
        raise InputError(f"{variable.name} needs numbers, but {quoted(variable.column)} is categorical.")
    values = as_numbers(column)
    plain = Numeric(variable, float(values.min()), float(values.max()), kind == "date")
    if not variable.transform and np.isfinite([plain.low, plain.high]).all():
        return plain
    usable = plain.usable(column)
    if not usable.all():
        at = int(usable.argmin())
        others = f" The same goes for {(~usable).sum() - 1:,} more." if (~usable).sum() > 1 else ""
        raise InputError(f"In row {column.index[at] + 1}, {plain.fault(float(values[at]))}.{others}")
    if variable.transform in ("poly", "power"):
        _refuse_extreme_powers(plain)
    if variable.transform not in ("poly", "ns"):
        return plain
    if not has_more_distinct(values, plain.width):
        raise InputError(f"{quoted(variable.column)} has too few different values for {variable.name}.")
    if variable.transform == "poly":
        return Numeric(
            variable, plain.low, plain.high, plain.is_date, (), *_recurrence(values, weight, plain.width)
        )
    if (knots := inner_knots(values, weight, plain.width)) is None:
        raise InputError(
            f"So many rows share one value of {quoted(variable.column)} that the knots of "
            f"{variable.name} all fall on it. Use a polynomial, or put the values in bins."
        )
    truncated_powers = truncated_powers and not knots_tie(values, weight, plain.width)  # else there are none
    return replace(plain, knots=tuple(knots.tolist()), truncated_powers=truncated_powers)


def _refuse_extreme_powers(coding: Numeric) -> None:
    """The fit squares every column, and a float holds nothing beyond about 1e±300."""
    variable, size = coding.variable, max(abs(coding.low), abs(coding.high))
    if variable.transform == "poly":
        size = coding.high - coding.low
    if size and abs(variable.order * np.log10(size)) > 145:
        raise InputError(
            f"The values of {quoted(variable.column)} are too {'small' if size < 1 else 'large'} for "
            f"{variable.name}. Rescale the column."
        )


def _reference_first(name: str, levels: list[str], reference: str | None) -> tuple[str, ...]:
    if reference is None:
        return tuple(levels)
    if reference not in levels:
        raise InputError(
            f"The reference level {quoted(reference)} is not in {quoted(name)} on the rows fitted, "
            f"which hold {named(levels)}."
        )
    return (reference, *(level for level in levels if level != reference))


def _transformed(variable: Variable, values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        if variable.transform == "power":
            return np.where(np.isfinite(values), values**variable.order, np.nan)
        if variable.transform == "log":
            return np.log(values)
        return np.sqrt(values) if variable.transform == "sqrt" else values


def _next_power(values: Floats, powers: list[Floats], centre: float, norms: tuple[float, ...]) -> Floats:
    degree = len(powers) - 1
    lower = norms[degree] / norms[degree - 1] * powers[-2] if degree else 0
    return (values - centre) * powers[-1] - lower


def _recurrence(values: Floats, weight: Floats, degree: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The constants of the three-term recurrence behind R's orthogonal polynomials."""
    powers = [np.ones_like(values)]
    centres: tuple[float, ...] = ()
    norms: tuple[float, ...] = (float(weight.sum()),)
    for _ in range(degree):
        centres += (float(weight @ (values * powers[-1] ** 2)) / norms[-1],)
        powers.append(_next_power(values, powers, centres[-1], norms))
        norms += (float(weight @ powers[-1] ** 2),)
    return centres, norms
