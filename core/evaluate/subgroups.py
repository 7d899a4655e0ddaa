"""A model's scores within each level of a column, such as site or sex."""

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
    parts = {level: scores.part(codes == code) for code, level in [*enumerate(levels.categories), (-1, None)]}
    return {level: part for level, part in parts.items() if len(part.cases)}


def subgroup_name(level: str | None) -> str:
    return "(missing)" if level is None else level


def subgroup_figures(scores: Scores, cutoff: float) -> dict[str, float]:
    mean = float(np.average(scores.probability, weights=scores.population_weight))
    return scores.figures(cutoff) | scores.event_rate().named("event_rate") | {"mean_probability": mean}
