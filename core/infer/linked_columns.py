"""Predictors that are computed from the same columns, and so cannot be moved one at a time.

With `age` and `age2 = age^2` in a model, an effect is that of `age`, and `age2` follows. A computed
predictor that shares no column with another, such as a scale's mean, is moved as itself.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..design.coding import Coding, learn_coding
from ..design.terms import Term, Variable, columns_of
from ..model.fitted import Model
from ..prepare.computed import Compute
from ..prepare.expressions.tree import Call, columns_in, nodes, type_of
from ..prepare.originals import applied, dates_from_days, leading_to, repeatable
from ..prepare.replay import source_columns
from ..table.columns import as_numbers, kind_of
from ..table.rounding import LEAST_GROUP
from ..table.step import Step

_MOST_LEVELS = 20
_STEPPING = ("round", "floor", "ceiling", "%%", "%/%")


@dataclass(frozen=True, eq=False)
class Links:
    """How a model's predictors follow the columns that effects move."""

    steps: tuple[Step, ...] = ()
    codings: Mapping[str, Coding] = field(default_factory=dict)  # of moved columns that are no predictors
    dates: tuple[str, ...] = ()  # the moved columns that hold dates

    def followed(self, frame: pd.DataFrame, predictors: Iterable[str]) -> pd.DataFrame:
        """With those of the predictors that are computed worked out from the moved columns."""
        days = [name for name in self.dates if name in frame and kind_of(frame[name]) == "numeric"]
        frame = frame.assign(**{name: dates_from_days(frame[name]) for name in days})
        return applied(leading_to(self.steps, predictors), frame)

    def moved(self, columns: Iterable[str]) -> tuple[str, ...]:
        """The columns to move in place of these predictors."""
        return source_columns(self.steps, columns)

    def of_terms(self, terms: Iterable[Term]) -> tuple[str, ...]:
        return self.moved(columns_of(terms))

    def is_smooth(self, column: str, predictors: Iterable[str]) -> bool:
        """Whether none of the predictors jumps as the column moves."""
        steps = leading_to(self.steps, predictors)
        for step in (step for step in steps if column in source_columns(steps, step.inputs)):
            if not isinstance(step, Compute):
                return False
            for node in nodes(step.expression):
                jumps = type_of(node) != "number" or (isinstance(node, Call) and node.operation in _STEPPING)
                if jumps and column in source_columns(steps, columns_in(node)):
                    return False
        return True


NO_LINKS = Links()
_LINKS: WeakKeyDictionary[Model, Links] = WeakKeyDictionary()


def links_of(model: Model) -> Links:
    if model not in _LINKS:
        _LINKS[model] = _links(model)
    return _LINKS[model]


def moved_columns(model: Model) -> tuple[str, ...]:
    """The columns that have effects."""
    return links_of(model).moved(model.spec.predictors)


def rows_fitted(model: Model) -> pd.DataFrame:
    """Ready for the design, and with every column that effects move."""
    return with_columns(model, model.frame_of(model.cases), links_of(model).codings)


def shared_curves(model: Model) -> dict[str, str]:
    """The predictors that follow one column together with another predictor, and that column."""
    if (links := links_of(model)) is NO_LINKS:
        return {}
    alone = {name: moved[0] for name in model.spec.predictors if len(moved := links.moved([name])) == 1}
    uses = Counter(alone.values())
    return {name: column for name, column in alone.items() if uses[column] > 1}


def with_columns(model: Model, ready: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    lacking = [name for name in dict.fromkeys(names) if name not in ready]
    return pd.concat([ready, model.table.take(model.cases.rows, lacking)], axis=1) if lacking else ready


def _links(model: Model) -> Links:
    predictors = model.spec.predictors
    steps = leading_to((*repeatable(model.table.steps), *model.learnt), predictors)
    if not any(isinstance(step, Compute) for step in steps) or not _shared(steps, predictors):
        return NO_LINKS
    frame = with_columns(model, model.frame_of(model.cases), (n for step in steps for n in step.inputs))
    computed = {step.output for step in steps if isinstance(step, Compute)}
    chained = {
        step.output for step in steps if computed & {one.output for one in leading_to(steps, step.inputs)}
    }
    # A fill in place leaves the values that it is given. Other learnt steps count only after an expression.
    linking = [
        step
        for step in steps
        if step.new_column and step.output in computed | chained
        if {step.output, *step.inputs}.isdisjoint(model.spec.binned)  # a bin is no value to work from
        if all(_can_move(model, frame[name]) for name in step.inputs)
    ]
    links = Links(_shared(linking, predictors))
    weight = model.cases.counts.astype(float)
    others = (name for name in links.moved(predictors) if name not in predictors)
    codings = {name: learn_coding(Variable(name), frame[name], weight, False, None) for name in others}
    return Links(
        links.steps, codings, tuple(name for name in frame.columns if kind_of(frame[name]) == "date")
    )


def _shared(steps: Sequence[Step], predictors: Sequence[str]) -> tuple[Step, ...]:
    """The steps that lead to the predictors from a column that can also reach one by another way."""

    def read(some: Sequence[Step], columns: Iterable[str]) -> set[str]:
        return {name for step in leading_to(some, columns) for name in step.inputs if name != step.output}

    def is_shared(step: Step) -> bool:
        others = [one for one in steps if one.output != step.output]
        return not read(steps, [str(step.output)]).isdisjoint({*predictors, *read(others, predictors)})

    return leading_to(list(filter(is_shared, steps)), predictors)


def _can_move(model: Model, column: pd.Series) -> bool:
    """Every row needs a value. Levels that the model does not name must not be a few people's own."""
    if kind_of(column) != "categorical":
        return bool(np.isfinite(as_numbers(column)).all())
    if column.hasnans:
        return False
    sizes = model.cases.people_in(column.cat.codes.to_numpy())
    sizes = sizes[sizes > 0]
    return column.name in model.spec.predictors or bool(
        len(sizes) <= _MOST_LEVELS and sizes.min() >= LEAST_GROUP
    )
