"""Tests for the faults that data often have. Each would rather miss one than cry wolf."""

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..jobs import checkpoint
from ..table.columns import as_numbers, kind_of
from ..table.profile import MOST_LEVELS

_NINES = (99, 999, 9999, 99999, 999999, 9999999)
_SENTINELS = (*_NINES, *(-nines for nines in _NINES), -1, -9, 88, 98, 777, 888, 997, 998, 9998, 99.9, 999.9)
_GIVEAWAY_AUC = 0.99


def zeros_stand_apart(values: Floats, counts: Ints) -> bool:
    """Whether 0 lies far below a measurement's other values. `values` are its distinct ones, sorted."""
    if len(values) < 15 or values[0] != 0:
        return False
    usual_step = np.median(np.diff(values[1:12]))
    # A great pile of zeros is suspect across a smaller gap than a few are.
    least_gap = (0.08 if counts[0] >= 0.1 * counts.sum() else 0.25) * np.median(values[1:])
    return bool(values[1] >= max(5 * usual_step, least_gap))


def zeros_are_baselines(values: pd.Series, groups: pd.Series, group_count: int) -> bool:
    """Whether nearly every person has one 0, as in the time since a first visit."""
    zeros = groups[values.to_numpy() == 0].value_counts()
    return bool((zeros == 1).sum() >= 0.9 * group_count)


def sentinels(values: Floats, counts: Ints) -> list[float]:
    """Codes such as 999 or -1 that lie clear of all the other values."""
    coded = np.isin(values, _SENTINELS)
    rest = values[~coded]
    if len(rest) < 2:
        return []
    found = []
    for value, count in zip(values[coded].tolist(), counts[coded], strict=True):
        gap, nearest = (value - rest[-1], rest[-6:]) if value > rest[-1] else (rest[0] - value, rest[:6])
        piled_up = count >= 3 and gap > 4 * np.diff(nearest).max()
        lone_negative = value < 0 <= rest[0] and len(rest) >= 15 and count >= 3
        if gap > rest[-1] - rest[0] or piled_up or lone_negative:
            found.append(value)
    return found


def looks_like_codes(values: Floats, counts: Ints) -> bool:
    """A few one-digit whole numbers, unless they tail off from 0 as counts of something do."""
    if not 3 <= len(values) <= 7 or counts.sum() < 10 * len(values) or not np.isin(values, range(10)).all():
        return False
    peak = int(counts.argmax())
    rises = np.diff(counts[peak:]) > 2 * np.sqrt(counts[peak:-1])
    tails_off = peak <= 1 and not rises.any() and counts[-1] < counts[peak] / 5
    return not (values[0] == 0 and values[1] == 1 and tails_off)


def gives_away(column: pd.Series, events: Flags) -> str:
    """How a column alone tells the classes apart all but perfectly; empty if it does not."""
    missing = column.isna().to_numpy()
    if missing.any() and _separates(missing.astype(float), events):
        return "whether it is missing"
    events = events[~missing]
    if kind_of(column) != "categorical":
        return "its value" if _separates(as_numbers(column)[~missing], events) else ""
    codes = column.cat.codes.to_numpy(np.intp)[~missing]
    rows = np.bincount(codes)
    # With few rows to a level, any column would pass.
    if np.count_nonzero(rows) > min(MOST_LEVELS, events.sum() / 3, (~events).sum() / 3):
        return ""
    return "its level" if _separates((np.bincount(codes, events) / rows.clip(1))[codes], events) else ""


def _separates(scores: Floats, events: Flags) -> bool:
    yes, no = np.sort(scores[events]), np.sort(scores[~events])
    if min(len(yes), len(no)) < 10:
        return False
    below = np.searchsorted(no, yes, "left").sum() + np.searchsorted(no, yes, "right").sum()
    auc = below / (2 * len(yes) * len(no))
    return bool(max(auc, 1 - auc) >= _GIVEAWAY_AUC)


def is_pasted_twice(frame: pd.DataFrame) -> bool:
    """Whether most repeats copy a run of rows in order, which different people never do by chance."""
    kinds = pd.factorize(pd.util.hash_pandas_object(frame, index=False))[0]
    repeats = pd.Index(kinds).duplicated()
    follows = repeats[1:] & repeats[:-1] & (np.diff(kinds) == 1)
    return bool(follows.sum() >= max(2, repeats.sum() / 2))


def unlikely_duplicates(frame: pd.DataFrame) -> int:
    """How many rows repeat an earlier one, if that is far more than chance would give."""
    kinds, agree = np.zeros(len(frame), np.int64), 1.0  # rows of one kind are alike so far
    for _, column in frame.items():
        checkpoint()
        codes, values = pd.factorize(column, use_na_sentinel=False)
        kinds, distinct = pd.factorize(kinds * len(values) + codes)
        if not (repeats := len(frame) - len(distinct)):
            return 0
        agree *= ((np.bincount(codes) / len(frame)) ** 2).sum()
    return repeats if repeats > 100 * agree * len(frame) ** 2 / 2 else 0
