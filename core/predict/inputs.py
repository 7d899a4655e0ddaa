"""The values that a user types to describe one case."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np
import pandas as pd

from ..arrays import quantiles
from ..design.coding import Factor
from ..evaluate.decision import TypedCase
from ..evaluate.response import codings_by_column, typical_values
from ..model.fitted import Model
from ..prepare.bins import CutAtQuantiles
from ..prepare.replay import source_columns
from ..table.columns import as_categorical, as_numbers


@dataclass(frozen=True)
class Input:
    """A column of the prepared table: one of `levels`, or where there are none a number."""

    column: str
    typical: float | str
    levels: tuple[str, ...] = ()
    low: float = 0.0  # the training range
    high: float = 0.0
    whole: bool = False  # every training value is a whole number
    is_date: bool = False

    def value_in(self, case: TypedCase) -> float | str:
        """Typical where the case has no value that still suits the column."""
        value = next((typed.value for typed in case if typed.column == self.column), self.typical)
        suits = value in self.levels if self.levels else not isinstance(value, str)
        return value if suits else self.typical


def input_behind(model: Model, predictor: str) -> tuple[str, tuple[float, ...]]:
    """The column that a predictor is learnt from, or itself; and the edges, where it is cut into bins."""
    cuts = (step for step in model.learnt if isinstance(step, CutAtQuantiles) and step.into == predictor)
    return source_columns(model.learnt, [predictor])[0], next((step.edges for step in cuts), ())


@singledispatch
def inputs_of(model: Model) -> list[Input]:
    frame, typical, found = model.frame_of(model.cases), typical_values(model), []
    for predictor, coding in codings_by_column(model).items():
        column, edges = input_behind(model, predictor)
        if isinstance(coding, Factor) and not edges:
            found.append(Input(column, typical[predictor], coding.levels))
            continue
        values = as_numbers(frame[column if edges else predictor])
        known = np.isfinite(values)
        values, weight = values[known], model.problem.weight[known]
        found.append(
            Input(
                column,
                float(quantiles(values, 0.5, weight)[0]) if edges else typical[predictor],
                low=float(values.min()),
                high=float(values.max()),
                whole=bool((values == values.round()).all()),
                is_date=not isinstance(coding, Factor) and coding.is_date,
            )
        )
    return merged(found)


def merged(inputs: Iterable[Input]) -> list[Input]:
    """One a column. A column that any model takes as levels can only hold levels."""
    found: dict[str, Input] = {}
    for one in inputs:
        first = found.setdefault(one.column, one)
        if one.levels:
            levels = tuple(dict.fromkeys((*first.levels, *one.levels)))
            found[one.column] = replace(first if first.levels else one, levels=levels)
    return list(found.values())


def cases_frame(inputs: Sequence[Input], cases: Sequence[TypedCase]) -> pd.DataFrame:
    """One prepared row a case."""

    def column(one: Input) -> pd.Series:
        values = pd.Series([one.value_in(case) for case in cases])
        return as_categorical(values) if one.levels else values.astype(float)

    return pd.DataFrame({one.column: column(one) for one in inputs}, range(len(cases)))
