"""The values that a user types to describe one case."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ..evaluate.decision import TypedCase
from ..model.scoring_model import ScoringModel
from ..prepare.bins import CutAtQuantiles
from ..prepare.computed import Compute
from ..prepare.originals import applied, dates_from_days, leading_to, repeatable
from ..prepare.replay import source_columns
from ..table.columns import as_categorical
from ..table.step import Step

# Stands for the levels that an expression does not name, where they are too many or too rare to list.
ANY_OTHER = "(any other)"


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


def input_behind(model: ScoringModel, predictor: str) -> tuple[str, tuple[float, ...]]:
    """The column that a predictor is learnt from, or itself; and the edges, where it is cut into bins."""
    cuts = (step for step in model.learnt if isinstance(step, CutAtQuantiles) and step.into == predictor)
    return source_columns(model.learnt, [predictor])[0], next((step.edges for step in cuts), ())


def computed_steps(model: ScoringModel) -> tuple[Step, ...]:
    """The fixed steps that make the model's inputs from the original columns, which a user types."""
    return leading_to(repeatable(model.steps), model.inputs)


def steps_behind(model: ScoringModel, predictors: Iterable[str]) -> tuple[Step, ...]:
    """All the steps, learnt ones too, that lead to those of the predictors that have an expression behind."""
    steps = (*computed_steps(model), *model.learnt)
    made = (p for p in predictors if any(isinstance(step, Compute) for step in leading_to(steps, [p])))
    return leading_to(steps, made)


def originals_of(model: ScoringModel, predictor: str) -> tuple[str, ...]:
    """The columns that a user types to give this predictor its value."""
    return source_columns((*computed_steps(model), *model.learnt), [predictor])


def with_computed_columns(model: ScoringModel, cases: pd.DataFrame) -> pd.DataFrame:
    """Typed cases as prepared rows."""
    return applied(computed_steps(model), cases)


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
    """One row a case. See `with_computed_columns`."""

    def column(one: Input) -> pd.Series:
        values = pd.Series([one.value_in(case) for case in cases])
        if one.is_date and not one.levels:
            return dates_from_days(values)
        return as_categorical(values) if one.levels else values.astype(float)

    return pd.DataFrame({one.column: column(one) for one in inputs}, range(len(cases)))
