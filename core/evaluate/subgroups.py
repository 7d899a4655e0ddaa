"""A model's scores within each level of a column, such as site or sex."""

from dataclasses import replace

import numpy as np

from ..errors import InputError, quoted
from ..table.columns import as_categorical
from ..table.table import Table
from .scores import Scores

MOST_SUBGROUPS = 50


def subgroups(scores: Scores, table: Table, column: str) -> dict[str | None, Scores]:
    """By level, with the rows that lack one last, under None. `table` holds the rows scored."""
    values = table.column(column).take(scores.cases.rows)
    if (distinct := values.nunique()) > MOST_SUBGROUPS:
        raise InputError(
            f"{quoted(column)} has {distinct:,} different values; subgroups need {MOST_SUBGROUPS} or fewer. "
            "Cut it into bands first."
        )
    levels = as_categorical(values).cat
    codes = levels.codes.to_numpy()
    parts = {
        level: scores.where(codes == code) for code, level in [*enumerate(levels.categories), (-1, None)]
    }
    return {level: _as_part_of(scores, part) for level, part in parts.items() if len(part.cases)}


def subgroup_name(level: str | None) -> str:
    return "(missing)" if level is None else level


def subgroup_figures(scores: Scores, cutoff: float) -> dict[str, float]:
    mean = float(np.average(scores.probability, weights=scores.population_weight))
    return scores.figures(cutoff) | scores.event_rate().named("event_rate") | {"mean_probability": mean}


def _as_part_of(whole: Scores, part: Scores) -> Scores:
    """A prevalence is that of the whole population; each subgroup's follows from the same class weights."""
    if not whole.reweighted:
        return part
    totals = part.cases.class_totals * whole.class_weights
    return replace(part, prevalence=float(totals[1] / np.sum(totals)))
