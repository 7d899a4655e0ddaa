"""Joining a second table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from core.table.combining import asked_join, with_addition
from core.table.table import Table

from . import tables
from .measuring import Row, in_turn, timed, within

_ROWS = 1_000_000


def unique_key() -> Iterator[Row]:
    numbers = pd.Series(np.random.default_rng(0).choice(10**9, _ROWS, replace=False))
    yield _joining("Joining 1,000,000 rows on a unique number", numbers)
    yield _joining("The same on a text ID", "C" + numbers.astype(str))


def _joining(work: str, keys: pd.Series) -> Row:
    """One row in twenty has no match. Our time includes the search for repeated keys and near misses."""
    ours = tables.numeric(_ROWS, 5).assign(id=keys)
    theirs = (
        tables.numeric(_ROWS, 5, 1).add_prefix("their_").assign(id=keys).sample(frac=0.95, random_state=1)
    )
    first, second = Table.from_frame(ours), Table.from_frame(theirs)

    def join() -> Table:
        table = replace(first)  # or the result would be remembered
        return with_addition(table, asked_join(table, second, ["id"], None))

    contestants = {"ours": timed(join), "`merge`": timed(lambda: ours.merge(theirs, "left", "id"))}
    return within(work, in_turn(contestants, 7), "`merge`", 2)
