"""The user's choice of what an odds ratio compares, and the values that it comes to."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import InputError, quoted
from ..table.references import ColumnName, Level
from .predictor import Predictor, Value

Way = Literal["usual", "unit", "sd", "quartiles", "values"]
Setting = tuple[tuple[str, Value], ...]  # where each modifier is held

_MOST_CROSSED = 24


@dataclass(frozen=True)
class Change:
    """What one predictor's odds ratio is to compare."""

    column: ColumnName
    way: Way = "usual"
    unit: float = 1.0
    values: tuple[float | Level, ...] = ()  # the others are compared with the first


@dataclass(frozen=True)
class Choices:
    """The user's changes for each predictor, and the values at which to hold those that interact."""

    changes: tuple[Change, ...] = ()
    held: tuple[tuple[ColumnName, tuple[float | Level, ...]], ...] = ()  # where to hold a modifier

    def change(self, column: str) -> Change:
        return next((change for change in self.changes if change.column == column), Change(column))

    def with_change(self, change: Change) -> "Choices":
        others = (other for other in self.changes if other.column != change.column)
        return replace(self, changes=(*others, change))

    def with_held(self, column: str, values: tuple[Value, ...]) -> "Choices":
        return replace(self, held=tuple((dict(self.held) | {column: values}).items()))

    def suiting(self, predictors: Mapping[str, Predictor]) -> "Choices":
        """Choices outlive edits to the model, after which a column may be gone or of another kind."""

        def suits(column: str, values: tuple[Value, ...]) -> bool:
            levels = predictors[column].levels
            return all(value in levels if levels else not isinstance(value, str) for value in values)

        changes = (
            change
            for change in self.changes
            if change.column in predictors
            and suits(change.column, change.values if change.way in ("usual", "values") else (change.unit,))
        )
        held = (pair for pair in self.held if pair[0] in predictors and suits(*pair))
        return Choices(tuple(changes), tuple(held))


@dataclass(frozen=True)
class Pair:
    """Two values of a predictor: the ratio is of `value` against `base`."""

    base: Value
    value: Value
    way: Way = "values"
    unit: float = math.nan  # set where only the distance between the two matters


def spread_of(predictor: Predictor) -> tuple[float, ...]:
    """The median, then the 10th, 25th, 75th and 90th percentiles, or the extremes where those tie."""
    median, least, most, *percentiles = predictor.quantiles(0.5, 0, 1, 0.1, 0.25, 0.75, 0.9)
    return median, *sorted(set(percentiles) - {median} or {least, most} - {median})


def pairs_of(predictor: Predictor, change: Change) -> list[Pair]:
    if change.way == "values":
        if len(set(change.values)) < 2:
            raise InputError(f"Give two or more different values of {quoted(change.column)} to compare.")
        base, *others = dict.fromkeys(change.values)
        return [Pair(base, value) for value in others]
    if predictor.levels:
        if change.way != "usual":
            raise InputError(f"{quoted(change.column)} has levels, not units: compare one with another.")
        return [Pair(predictor.levels[0], level) for level in predictor.levels[1:]]
    first, median, third = predictor.quantiles(0.25, 0.5, 0.75)
    if change.way == "quartiles":
        if first == third:
            raise InputError(f"The quartiles of {quoted(change.column)} are the same. Choose a unit instead.")
        return [Pair(first, third, "quartiles")]
    if change.way == "usual" and predictor.curved:
        return [Pair(median, value) for value in spread_of(predictor)[1:]]
    if not math.isfinite(change.unit) or not change.unit:
        raise InputError(f"The unit of {quoted(change.column)} must be a number other than 0.")
    unit = predictor.sd if change.way == "sd" else change.unit if change.way == "unit" else predictor.unit
    if predictor.curved:
        return [Pair(median, median + unit, change.way)]
    return [Pair(0.0, unit, change.way, unit)]


def held_values(modifier: Predictor, choices: Choices) -> Sequence[Value]:
    """Where to hold an interacting predictor: as chosen, or else at each level or quartile."""
    chosen = dict(choices.held).get(modifier.name)
    return chosen or modifier.levels or sorted(set(modifier.quantiles(0.25, 0.5, 0.75)))


def settings_of(predictor: Predictor, choices: Choices) -> list[Setting]:
    """Each level or quartile of every modifier: crossed, or one at a time where that is too many."""
    options = {other.name: held_values(other, choices) for other in predictor.modifiers}
    if math.prod(map(len, options.values())) <= _MOST_CROSSED:
        return [tuple(zip(options, values, strict=True)) for values in itertools.product(*options.values())]
    usual = {
        name: values[0 if isinstance(values[0], str) else len(values) // 2]
        for name, values in options.items()
    }
    varied = (usual | {name: value} for name, values in options.items() for value in values)
    return list(dict.fromkeys(tuple(setting.items()) for setting in varied))
