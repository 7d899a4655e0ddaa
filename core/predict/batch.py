"""The rows of a scored file that can be set beside the training rows, with their weights and groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Ints
from ..model.scoring_model import ScoringModel
from ..prepare.replay import replay, source_columns
from ..table.columns import as_numbers
from ..table.reading import NewRows
from ..table.survey import nested_codes
from .histograms import RowWeights, scores_of
from .prediction import blank_notes, refuse_unsuited


@dataclass(frozen=True, eq=False)
class Batch:
    """The cases that the model is for, scored or not. All fields but `rows` hold only those."""

    model: ScoringModel
    rows: NewRows
    places: Ints  # among `rows`
    prepared: pd.DataFrame
    scores: pd.DataFrame
    sample: RowWeights
    is_weighted: bool

    @classmethod
    def of(cls, model: ScoringModel, rows: NewRows) -> "Batch":
        refuse_unsuited(model, rows)
        replayed = replay(rows.frame, model.steps, model.inputs, model.spec.outcome)
        kept = (replayed.reasons == "").to_numpy() & _in_subset(model, rows)
        for places in (blank_notes(model, rows), *rows.not_cases.values()):
            kept[places] = False
        weighting, weight = model.spec.weighting, np.ones(len(kept))
        given = prepared_column(model, rows, weighting.column) if weighting else None
        if given is not None and (valid := np.isfinite(amounts := as_numbers(given)) & (amounts > 0)).any():
            weight, kept = amounts, kept & valid
        else:
            given = None
        are_counts = model.spec.sample_design.has_counts
        sample = RowWeights(
            weight, np.ceil(weight) if are_counts else np.ones(len(kept)), _groups(model, rows)
        )
        places = np.flatnonzero(kept)
        prepared = replayed.frame.take(places)
        scores = scores_of(model, prepared)
        for name in filter(rows.unreadable.__contains__, source_columns(model.steps, model.inputs)):
            scores[rows.unreadable[name].notna().to_numpy()[places]] = np.nan
        return cls(model, rows, places, prepared, scores, sample.take(places), given is not None)


def prepared_column(model: ScoringModel, rows: NewRows, name: str | None) -> pd.Series | None:
    """One that scoring does not need, after the steps; None if the file lacks it."""
    if name is None or not set(source_columns(model.steps, [name])) <= set(rows.frame.columns):
        return None
    return replay(rows.frame, model.steps, [name], model.spec.outcome).frame.get(name)


def _in_subset(model: ScoringModel, rows: NewRows) -> Flags:
    within = np.ones(len(rows.frame), bool)
    for condition in model.spec.subset.conditions:
        if (column := prepared_column(model, rows, condition.column)) is not None:
            within &= condition.answers(column.to_frame())[0]
    return within


def _groups(model: ScoringModel, rows: NewRows) -> Ints | None:
    """A row that lacks a value is a group of its own."""
    names = list(filter(None, [model.spec.sample_design.group_column, model.spec.strata]))
    found = {name: column for name in names if (column := prepared_column(model, rows, name)) is not None}
    if model.spec.sample_design.group_column not in found:
        return np.arange(len(rows.frame)) if model.spec.has_trials and not names else None
    codes = nested_codes(pd.DataFrame(found), found)
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
