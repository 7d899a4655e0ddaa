"""Which row of a second table has each row's key. Keys match as they are written, and a blank never does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Flags, Ints
from ..errors import InputError, listed, quoted
from ..jobs import checkpoint
from .columns import as_categorical, kind_of, level_name

Keys = Sequence[pd.Series]  # one column for each part of the key


def matching_rows(ours: Keys, theirs: Keys, loose: bool = False) -> Ints:
    """For each of our rows, the place of the row of theirs with its key, or -1. Refuses a repeated key.

    `loose` ignores leading zeros and capitals.
    """
    wanted, offered, size = _codes(ours, theirs, loose)
    if len(repeated := np.flatnonzero(np.bincount(offered + 1, minlength=1)[1:] > 1)):
        raise _repeated(theirs, offered, repeated)
    places = np.full(size + 1, -1)
    places[offered] = np.arange(len(offered))
    places[-1] = -1
    return np.asarray(places[wanted])


def near_misses(ours: Keys, theirs: Keys, places: Ints) -> tuple[Ints, Ints]:
    """The unmatched rows that differ from a row of theirs only in leading zeros or capitals, and that row."""
    rows = np.flatnonzero(places < 0)
    if not len(rows) or all(kind_of(key) != "categorical" for key in (*ours, *theirs)):
        return rows[:0], rows[:0]
    wanted, offered, size = _codes([_used(key.iloc[rows]) for key in ours], theirs, loose=True)
    found = np.full(size + 1, -1)
    found[offered] = np.arange(len(offered))
    near = (wanted >= 0) & (found[wanted] >= 0)
    return rows[near], found[wanted[near]]


def has_key(keys: Keys) -> Flags:
    return np.asarray(np.logical_and.reduce([key.notna().to_numpy() for key in keys]))


def key_at(keys: Keys, row: int) -> str:
    """In quotation marks."""
    return " with ".join(quoted(level_name(key.iloc[row])[:40]) for key in keys)


def _codes(ours: Keys, theirs: Keys, loose: bool) -> tuple[Ints, Ints, int]:
    """A number below the size for each key of theirs, on both sides; -1 for any other, and for a blank."""
    wanted, offered, size = _column_codes(ours[0], theirs[0], loose)
    for our, their in zip(ours[1:], theirs[1:], strict=True):
        more_wanted, more_offered, more = _column_codes(our, their, loose)
        wanted, offered, size = _value_codes(
            _paired(wanted, more_wanted, more), _paired(offered, more_offered, more)
        )
    return wanted, offered, size


def _paired(first: Ints, second: Ints, size: int) -> pd.Index:
    # Exact as floats, since a table has far fewer than 2**26 rows.
    return pd.Index(np.where((first < 0) | (second < 0), np.nan, first * float(size) + second))


def _column_codes(ours: pd.Series, theirs: pd.Series, loose: bool) -> tuple[Ints, Ints, int]:
    checkpoint()
    if kind_of(ours) == kind_of(theirs) != "categorical":
        return _value_codes(pd.Index(ours), pd.Index(theirs))
    our, their = as_categorical(ours).cat, as_categorical(theirs).cat
    texts, known = (pa.array(one.categories, pa.large_string()) for one in (our, their))
    offered = their.codes.to_numpy(np.intp)
    if loose:
        texts, known = (pc.utf8_ltrim(pc.utf8_lower(one), "0") for one in (texts, known))
        offered = _places(known, known)[offered]
    return _places(texts, known)[our.codes.to_numpy()], offered, len(known)


def _places(texts: pa.Array, known: pa.Array) -> Ints:
    """With a last one for the code of a blank."""
    return np.append(np.asarray(pc.index_in(texts, known).fill_null(-1), np.intp), -1)


def _value_codes(ours: pd.Index, theirs: pd.Index) -> tuple[Ints, Ints, int]:
    if theirs.is_unique and not theirs.hasnans:  # the test builds the table that the look-up then uses
        return theirs.get_indexer(ours), np.arange(len(theirs)), len(theirs)
    offered, values = theirs.factorize()
    return pd.Index(values).get_indexer(ours), offered, len(values)


def _used(key: pd.Series) -> pd.Series:
    return key.cat.remove_unused_categories() if kind_of(key) == "categorical" else key


def _repeated(theirs: Keys, offered: Ints, repeated: Ints) -> InputError:
    rows = np.flatnonzero(offered == offered[np.isin(offered, repeated).argmax()])
    spellings = listed(dict.fromkeys(key_at(theirs, row) for row in rows[:50].tolist()), last="or")
    others = f", and {len(repeated) - 1:,} more keys repeat" if len(repeated) > 2 else ""
    others = ", and one more key repeats" if len(repeated) == 2 else others
    return InputError(
        f"{len(rows):,} of its rows have the key {spellings}{others}. A join never adds rows, so leave one "
        "row for each key in that file, or match on more columns."
    )
