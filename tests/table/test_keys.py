"""Matching keys, against a dictionary."""

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.table.columns import level_name
from core.table.keys import matching_rows, near_misses

POOLS = [
    [0.0, 1.0, 7.0, 70.0, 2.5, np.nan],
    ["7", "007", "70", "a1", "A1", "0", "2.5", None],
    [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-02 10:00"), pd.NaT],
    ["2020-01-01", "x", None],
]


def column(random, pool, rows):
    values = pd.Series(pool).take(random.integers(len(pool), size=rows)).reset_index(drop=True)
    return values.astype("category") if values.dtype == "str" else values


def spelled(keys, loose):
    def part(value):
        return level_name(value).lower().lstrip("0") if loose else level_name(value)

    return [None if any(map(pd.isna, row)) else tuple(map(part, row)) for row in zip(*keys, strict=True)]


@pytest.mark.parametrize("loose", [False, True])
def test_random_keys_match_as_in_a_dictionary(loose):
    random, refused, matched = np.random.default_rng(15), 0, 0
    for _ in range(150):
        pools = 2 * random.integers(2, size=(random.integers(1, 4), 1)) + random.integers(2, size=(1, 2))
        ours, theirs = (
            [column(random, POOLS[at], rows) for at in side]
            for side, rows in zip(pools.T, (30, random.integers(1, 6)), strict=True)
        )
        known = [key for key in spelled(theirs, loose) if key]
        if len(set(known)) < len(known):
            refused += 1
            with pytest.raises(InputError, match="never adds rows"):
                matching_rows(ours, theirs, loose)
            continue
        places = {key: at for at, key in enumerate(spelled(theirs, loose)) if key}
        found = matching_rows(ours, theirs, loose)
        assert found.tolist() == [places.get(key, -1) for key in spelled(ours, loose)]
        matched += (found >= 0).any()
        nearly = set(filter(None, spelled(theirs, True)))
        near = [at for at, key in enumerate(spelled(ours, True)) if key in nearly and found[at] < 0]
        assert near_misses(ours, theirs, found)[0].tolist() == near
    assert refused > 10
    assert matched > 30
