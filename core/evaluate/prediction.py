"""New cases: their scores, their class, and whether the model has seen their like."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..design.coding import Numeric
from ..errors import Notice, counted, named
from ..model.fitted import Model
from ..table.columns import as_numbers
from .assessment import outside_unit_interval


def classify(model: Model, prepared: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    """`Model.predict_prepared`, plus `class` and the columns that are `outside_range`."""
    scored = model.predict_prepared(prepared)
    non_event, event = model.cases.classes
    probability = scored["probability"]
    classes = pd.Series(np.where(probability >= cutoff, event, non_event), scored.index, dtype=object)
    scored.insert(len(scored.columns) - 1, "class", classes.where(probability.notna(), None))
    scored["outside_range"] = _outside_range(model, model.with_learnt_steps(prepared))
    return scored


def training_ranges(model: Model) -> dict[str, Numeric]:
    return {v.column: coding for v, coding in model.design.codings.items() if isinstance(coding, Numeric)}


def _outside_range(model: Model, frame: pd.DataFrame) -> list[tuple[str, ...]]:
    outside: list[tuple[str, ...]] = [()] * len(frame)
    for name, coding in training_ranges(model).items():
        values = as_numbers(frame[name])
        for row in np.flatnonzero((values < coding.low) | (values > coding.high)):
            outside[row] += (name,)
    return outside


def prediction_notices(scored: pd.DataFrame) -> Iterator[Notice]:
    yield from outside_unit_interval(scored["probability"].to_numpy())
    if beyond := [names for names in scored["outside_range"] if names]:
        columns = tuple(dict.fromkeys(name for names in beyond for name in names))
        yield Notice(
            "outside_training_range",
            f"In {counted(len(beyond), 'case')}, {named(columns, last='or')} lies outside the "
            "training range, "
            "where the model is guessing.",
            columns,
        )
    if unscored := [reason for reason in scored["reason"] if reason]:
        yield Notice(
            "rows_unscored",
            f"{counted(len(unscored), 'case')} cannot be scored; in the first, {unscored[0]}.",
        )
