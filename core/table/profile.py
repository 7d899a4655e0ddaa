"""A first look at each column, and the guesses that follow from it."""

import re
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Floats
from .columns import Kind, is_number, kind_of, levels_of, used_levels
from .loops import by_column
from .outcome import coded_event
from .split import ColumnSplit, training_marks
from .table import Table

MOST_LEVELS = 50
_FEW_IDS = 20
ID_LIKE = "looks like an ID"

# Listed, since "paid", "lipid" and "children_no" end as IDs do.
_IDENTIFIED = (
    "patient|pat|pt|subject|subj|participant|person|respondent|resp|customer|cust|client|user|account|acct"
    "|member|employee|emp|student|pupil|household|hh|record|case|study|sample|serial|loan|policy|invoice"
    "|passenger|transaction|application|applicant|encounter|hospital|chart|animal|cluster"
)
_ID_NAME = re.compile(
    r"(?i:^(record|row|row[ ._]?names?|index|obs|case|no|nr|number|key|subject|subj|patient|participant"
    r"|respondent|customer|client|[psue]id|usubjid|seqn|idno|idnum|idcode|#)\.?$)"
    rf"|(?i:^({_IDENTIFIED})[\W_]?(id|no|nr|nbr|num|number|code|key|ref|#)\.?$)"
    r"|(?i:(^|[\W_])(id|uuid|guid|identifier|mrn|ssn)($|[\W_]))|[a-z](ID|Id)$"
)
_OUTCOME_NAME = re.compile(
    r"(?i)(^|[\W_])(y|outcome|target|label|class|response|event|result|status|diagnosis|churn|default"
    r"|survived|died|death|admit|admitted|approved|passed|converted|conversion|fraud|spam|case)($|[\W_])"
)
_PREDICTOR_NAME = re.compile(r"(?i)sex|gender|male|female|group|arm|treatment")


@dataclass(frozen=True)
class ColumnProfile:
    """What one column holds, and whether it could be a predictor."""

    name: str
    kind: Kind
    missing: int
    distinct: int
    unsuited: str  # why "all predictors" leaves it out; empty when it is a fair predictor
    two_levels: tuple[str, ...]  # its values, when it has exactly two
    is_count: bool = False  # holds only whole numbers from 0 up


_IDS: WeakKeyDictionary[Table, list[ColumnProfile]] = WeakKeyDictionary()


def profile_columns(table: Table) -> dict[str, ColumnProfile]:
    profiles = by_column(lambda name: _profile(name, table.column(name)), table.columns, len(table))
    return {profile.name: profile for profile in profiles}


def id_columns(table: Table) -> list[ColumnProfile]:
    """Those named like an ID or counting the rows, found without a pass over the other columns."""
    if table not in _IDS:
        starts = table.frame.head(3).to_dict("list")
        likely = (n for n in table.columns if _ID_NAME.search(n) or starts[n] in ([0, 1, 2], [1, 2, 3]))
        profiles = (_profile(name, table.column(name)) for name in likely)
        _IDS[table] = [profile for profile in profiles if profile.unsuited == ID_LIKE]
    return _IDS[table]


def _profile(name: str, column: pd.Series) -> ColumnProfile:
    kind, missing = kind_of(column), int(column.isna().sum())
    values = _distinct_values(column)
    two_levels = tuple(levels_of(pd.Series(values, dtype=column.dtype))) if len(values) == 2 else ()
    if len(values) < 2:
        unsuited = "never varies" if len(values) else "is empty"
    elif kind == "date":
        unsuited = "holds dates"
    elif kind == "numeric":
        unsuited = _unsuited_numbers(name, column, values, len(column) - missing)
    else:
        unsuited = _unsuited_levels(name, pd.Index(values), len(column) - missing)
    is_count = kind == "numeric" and bool(((values >= 0) & (values == np.round(values))).all())
    return ColumnProfile(name, kind, missing, len(values), unsuited, two_levels, is_count)


def _distinct_values(column: pd.Series) -> Any:
    if kind_of(column) == "categorical":
        return used_levels(column)
    # Sorting is several times faster than hashing when most values differ.
    ordered = np.sort(column.dropna().to_numpy())
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def _unsuited_numbers(name: str, column: pd.Series, values: Floats, rows: int) -> str:
    if (values != np.round(values)).any():
        return ""
    if _ID_NAME.search(name) and len(values) > min(_FEW_IDS, rows / 2):
        return ID_LIKE
    cells = column.to_numpy()
    return ID_LIKE if len(values) >= _FEW_IDS and cells[0] in (0, 1) and (np.diff(cells) == 1).all() else ""


def _unsuited_levels(name: str, levels: pd.Index, rows: int) -> str:
    named_as_id = bool(_ID_NAME.search(name))
    if len(levels) <= min(MOST_LEVELS, max(rows / 2, 4)) and not (named_as_id and len(levels) > _FEW_IDS):
        return ""
    some = [str(level) for level in levels[:: max(len(levels) // 200, 1)]]
    if np.mean([level.count(" ") for level in some]) >= 2:
        return "looks like free text"
    if not named_as_id and np.mean([is_number(level) for level in some]) > 0.8:
        return "holds numbers as categories"
    return ID_LIKE if named_as_id or len(levels) > 0.9 * rows else f"has {len(levels):,} levels"


def group_columns(profiles: dict[str, ColumnProfile], rows: int) -> list[str]:
    """Those whose values recur: IDs first, then categories, each with the most values first."""
    found = [p for p in profiles.values() if 1 < p.distinct < rows]
    found.sort(key=lambda p: (p.unsuited != ID_LIKE, p.kind != "categorical", -p.distinct))
    return [p.name for p in found]


def guess_split(profiles: dict[str, ColumnProfile]) -> ColumnSplit | None:
    """The split by the first column whose two values mark training and test rows."""
    marked = (p.name for p in profiles.values() if len(training_marks(list(p.two_levels))) == 1)
    return next((ColumnSplit(name) for name in marked), None)


def guess_outcome(profiles: dict[str, ColumnProfile]) -> str | None:
    """Among two-valued columns: one named like an outcome, else the last or first column."""
    columns = [p for p in profiles.values() if not training_marks(list(p.two_levels))]
    variables = [p for p in columns if not p.unsuited]

    def likelihood(profile: ColumnProfile) -> tuple[bool, ...]:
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

    # A two-valued column that has neither the name nor the place of an outcome is most often a predictor.
    candidates = [
        p
        for p in variables
        if p.two_levels
        and not _PREDICTOR_NAME.fullmatch(p.name)
        and (p is variables[0] or p is variables[-1] or _OUTCOME_NAME.search(p.name))
    ]
    return max(candidates, key=likelihood).name if candidates else None
