"""A first look at each column, and the guesses that follow from it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .columns import Kind, as_categorical, kind_of, levels_of
from .outcome import coded_event
from .split import ColumnSplit, training_marks
from .table import Table

MOST_LEVELS = 50

_ID_NAME = re.compile(
    r"(?i:^(record|row|row[ ._]?names?|index|obs|case|no|nr|number|key|subject|patient|#)\.?$)"
    r"|(?i:(^|[\W_])(id|uuid|identifier)($|[\W_]))|[a-z](ID|Id)$"
)
_OUTCOME_NAME = re.compile(
    r"(?i)(^|[\W_])(y|outcome|target|label|class|response|event|result|status|diagnosis|churn|default"
    r"|survived|died|death|admit|admitted|approved|passed|converted|conversion|fraud|spam)($|[\W_])"
)


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    missing: int
    distinct: int
    unsuited: str  # why "all predictors" leaves it out; empty when it is a fair predictor
    two_levels: tuple[str, ...]  # its values, when it has exactly two


def profile_columns(table: Table) -> dict[str, Profile]:
    return {name: _profile(name, table.column(name)) for name in table.columns}


def _profile(name: str, column: pd.Series) -> Profile:
    present = column.dropna()
    distinct = present.nunique()
    return Profile(
        name,
        kind_of(column),
        len(column) - len(present),
        distinct,
        _unsuited(name, present, distinct),
        tuple(levels_of(present)) if distinct == 2 else (),
    )


def _unsuited(name: str, present: pd.Series, distinct: int) -> str:
    if distinct < 2:
        return "never varies" if distinct else "is empty"
    kind = kind_of(present)
    if kind == "date":
        return "holds dates"
    named_as_id = bool(_ID_NAME.search(name))
    if kind == "numeric":
        values = present.to_numpy()
        if (values != np.round(values)).any():
            return ""
        counts_rows = distinct >= 20 and values[0] in (0, 1) and (np.diff(values) == 1).all()
        is_id = named_as_id and distinct > min(MOST_LEVELS, len(values) / 2)
        return "looks like an ID" if counts_rows or is_id else ""
    if distinct <= min(MOST_LEVELS, max(len(present) / 2, 4)) and not (named_as_id and distinct > 20):
        return ""
    words = as_categorical(present).cat.categories[:200].str.count(" ").to_numpy().mean() + 1
    if words >= 3:
        return "looks like free text"
    return "looks like an ID" if named_as_id or distinct > 0.9 * len(present) else f"has {distinct:,} levels"


def guess_split(profiles: dict[str, Profile]) -> ColumnSplit | None:
    marked = (p.name for p in profiles.values() if len(training_marks(list(p.two_levels))) == 1)
    return next((ColumnSplit(name) for name in marked), None)


def guess_outcome(profiles: dict[str, Profile]) -> str | None:
    """Among two-valued columns: one named like an outcome, else the last or first column."""
    columns = [p for p in profiles.values() if not training_marks(list(p.two_levels))]
    variables = [p for p in columns if not p.unsuited]

    def likelihood(profile: Profile) -> tuple[bool, ...]:
        last, coded = profile is variables[-1], coded_event(list(profile.two_levels)) is not None
        by_name = bool(_OUTCOME_NAME.search(profile.name))
        return (
            last and (coded or by_name),
            by_name,
            profile is variables[0] and coded,
            last,
            profile is variables[0],
            coded,
        )

    candidates = [p for p in variables if p.two_levels]
    return max(candidates, key=likelihood).name if candidates else None
