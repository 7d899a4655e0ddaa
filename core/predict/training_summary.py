"""What a new case is compared with: the training rows, summarised."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import quantiles
from ..design.coding import Factor
from ..design.woe import bins_in, level_counts
from ..evaluate.response import codings_by_column, typical_values
from ..model.fitted import Model
from ..prepare.binned import MISSING, IntoBins
from ..prepare.computed import Compute
from ..prepare.expressions.tree import Column, nodes
from ..table.columns import as_categorical, as_numbers, kind_of, levels_of
from ..table.references import references
from ..table.step import Step
from .inputs import ANY_OTHER, Input, input_behind, merged, originals_of, steps_behind

_MOST_LISTED = 50


@dataclass(frozen=True)
class TrainingSummary:
    """It takes a pass over the rows, so it stands beside the scoring model, which every fold makes."""

    inputs: tuple[Input, ...]  # each column's typical value, and its range or levels
    means: tuple[float, ...]  # of each design column

    @classmethod
    def of(cls, model: Model) -> "TrainingSummary":
        frame, weight = model.frame_of(model.cases), model.cases.weight
        sums = np.array([weight @ values for values in model.design.each_column(frame)])
        return cls(tuple(_inputs(model, frame)), tuple((sums / weight.sum()).tolist()))


def _inputs(model: Model, frame: pd.DataFrame) -> list[Input]:
    typical, found = typical_values(model), list[Input]()
    codings, bins = codings_by_column(model), bins_in(model.learnt)
    for predictor in model.spec.predictors:
        coding = codings[predictor]
        if steps := steps_behind(model.scoring, [predictor]):
            found += (_original(model, name, steps) for name in originals_of(model.scoring, predictor))
            continue
        column, edges = input_behind(model.scoring, predictor)
        if predictor in bins and not edges:
            found.append(_binned(model, column, bins[predictor]))
            continue
        if isinstance(coding, Factor) and not edges:
            found.append(Input(column, typical[predictor], coding.levels))
            continue
        source = model.before_bins(column) if column in bins else frame[column if edges else predictor]
        values = as_numbers(source)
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


def _binned(model: Model, name: str, step: IntoBins) -> Input:
    """The column behind a `woe()` term, which is typed as it is in the file."""
    if step.edges is not None or not step.groups:
        return _original(model, name, (step,)) if step.edges is not None else Input(name, MISSING, (MISSING,))
    column = as_categorical(model.before_bins(step.column))
    levels, counts = level_counts(column, model.cases.outcome, model.cases.weight)
    return Input(name, levels[int(counts.sum(axis=1).argmax())], tuple(levels))


def _original(model: Model, name: str, steps: tuple[Step, ...]) -> Input:
    """A column that an expression reads. A training row may lack it."""
    column = model.table.column(name).take(model.cases.rows)
    known = column.notna().to_numpy() if kind_of(column) == "categorical" else np.isfinite(as_numbers(column))
    column, weight = column[known], model.cases.weight[known]
    if kind_of(column) == "categorical":
        named, levels = references(steps)[name], levels_of(column)
        commonest = int(np.bincount(column.cat.codes, weight, 1).argmax())
        typical = str(column.cat.categories[commonest]) if known.any() else ANY_OTHER
        if len(levels) > _MOST_LISTED and _is_only_compared(name, steps):
            return Input(name, typical if typical in named else ANY_OTHER, (*named, ANY_OTHER))
        return Input(name, typical, tuple(dict.fromkeys([*levels, *named, typical])))
    values, weight = (as_numbers(column), weight) if known.any() else (np.zeros(1), np.ones(1))
    return Input(
        name,
        float(quantiles(values, 0.5, weight)[0]),
        low=float(values.min()),
        high=float(values.max()),
        whole=bool((values == values.round()).all()),
        is_date=kind_of(column) == "date",
    )


def _is_only_compared(name: str, steps: tuple[Step, ...]) -> bool:
    """Whether the levels that no step names all give the same result."""
    return all(
        isinstance(step, Compute) and Column(name, "categorical") not in nodes(step.expression)
        for step in steps
        if name in step.inputs
    )
