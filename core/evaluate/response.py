"""The fitted curve: how the probability follows one predictor while the others stay typical."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, quantiles
from ..design.coding import Coding, Factor, Numeric
from ..infer.comparable import Roundings, comparable_pair, comparable_values, readable, values_at
from ..infer.linked_columns import links_of, moved_columns, rows_fitted
from ..infer.predictor import Predictor, Value, predictors_of
from ..model.fitted import Model
from ..table.columns import as_numbers, level_name, sorted_levels
from ..table.outcome import natural_order

_GRID_POINTS = 120
_MOST_LINES = 6


@dataclass(frozen=True, eq=False)
class Response:
    """Predicted probabilities along one predictor, with the observed rates to draw beside them."""

    column: str
    coding: Coding
    lines: dict[str, pd.DataFrame]  # x, probability, ci_low, ci_high; by level of `split_by`, or by class
    split_by: str | None  # a predictor that interacts with the column
    held: dict[str, float | str]
    observed: dict[str, pd.DataFrame]  # x, rate, size by level or bin: of the event, or of each class


def codings_by_column(model: Model) -> dict[str, Coding]:
    """A column that is both a number and a factor can only take the factor's values.

    After the predictors come any original columns that effects move in their place.
    """
    ordered = sorted(model.design.codings.values(), key=lambda coding: isinstance(coding, Factor))
    found = {coding.variable.column: coding for coding in ordered}
    return {column: found[column] for column in model.spec.predictors} | dict(links_of(model).codings)


def typical_values(model: Model) -> dict[str, float | str]:
    """The median of each numeric predictor and the commonest level of each factor."""
    frame, weight = rows_fitted(model), model.problem.weight
    return {
        name: coding.levels[int(np.bincount(coding.codes(frame[name]), weight).argmax())]
        if isinstance(coding, Factor)
        else Predictor(model, name, frame, links_of(model)).quantiles(0.5)[0]
        for name, coding in codings_by_column(model).items()
    }


def response_to(model: Model, column: str, roundings: Roundings = None) -> Response:
    """A number runs over its training range."""
    codings = codings_by_column(model)
    coding = codings[column]
    grid = (
        list(natural_order(sorted_levels(coding.levels)) or coding.levels)
        if isinstance(coding, Factor)
        else np.linspace(*(roundings(column).range if roundings else (coding.low, coding.high)), _GRID_POINTS)
    )
    split_by, splits = _partner(model, column, roundings)
    typical = typical_values(model)
    held = {name: typical[name] for name in moved_columns(model) if name not in (column, split_by)}
    lines = {}
    for value in splits:
        level = value if isinstance(value, str) else level_name(value)
        frame = pd.DataFrame({column: grid, **held, **({split_by: value} if split_by else {})})
        frame = frame.astype({name: "category" for name in frame if isinstance(codings[str(name)], Factor)})
        frame = links_of(model).followed(frame, model.spec.predictors)
        if model.method.single_score:
            lines[level] = model.scoring.predict_ready(frame)[["probability", "ci_low", "ci_high"]].assign(
                x=grid
            )
        else:
            for name, found in zip(model.cases.classes, model.class_probabilities(frame).T, strict=True):
                lines[name] = pd.DataFrame(
                    {"x": grid, "probability": found, "ci_low": np.nan, "ci_high": np.nan}
                )
    return Response(column, coding, lines, split_by, held, _observed_rates(model, coding))


def _partner(model: Model, column: str, roundings: Roundings) -> tuple[str | None, Sequence[Value]]:
    """A predictor that the column interacts with, and its value for each line. One line would hide that."""
    if not model.method.single_score or all(len(term) == 1 for term in model.spec.terms):
        return None, [""]
    partners = predictors_of(model)[column].modifiers
    for one in partners:
        if one.is_factor and len(one.levels) <= _MOST_LINES:
            return one.name, one.levels
    for one in partners:
        if one.is_factor:
            return one.name, comparable_values(one)[:_MOST_LINES]
        if not one.is_date:
            spread = sorted(set(values_at(one, (0.1, 0.5, 0.9), roundings)))
            pair = comparable_pair(one, roundings)
            return one.name, readable(spread if len(spread) == 3 else [pair.base, pair.value])
    return None, [""]


def _observed_rates(model: Model, coding: Coding) -> dict[str, pd.DataFrame]:
    cases = model.cases
    # At the real prevalence, as the curve is.
    weight = cases.weight * np.exp(cases.sample_design.intercept_shift(cases.class_totals) * cases.outcome)
    column = rows_fitted(model)[coding.variable.column]
    if isinstance(coding, Numeric):
        values = as_numbers(column)
        groups = np.searchsorted(_inner_edges(values, model.problem.weight), values)
    else:
        groups = np.asarray(coding.codes(column), np.intp)
    size = np.bincount(groups, weight)
    used = size > 0
    x = (
        np.bincount(groups, weight * values)[used] / size[used]
        if isinstance(coding, Numeric)
        else list(coding.levels)
    )
    shown = pd.DataFrame({"x": x, "size": cases.people_in(groups)[used]})
    return {
        level: shown.assign(rate=np.bincount(groups, weight * (cases.outcome == at))[used] / size[used])
        for at, level in enumerate(cases.classes)
        if at or not model.method.single_score
    }


def _inner_edges(values: Floats, weight: Floats) -> Floats:
    bins = int(np.clip(weight.sum() // 10, 2, 12))
    return np.unique(quantiles(values, np.arange(1, bins) / bins, weight))
